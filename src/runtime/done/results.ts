// The last result of each check, and whether it still holds for the files as they are now.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { matchPath } from "../../guard/rules/paths.ts";
import { real, resolve } from "../../shared/disk.ts";
import { placeAt } from "../project/place.ts";
import { realProjectRoot } from "../shared/lineage.ts";
import { type Baseline, changedSince, takeBaseline } from "./baseline.ts";
import type { Sign } from "./signature.ts";

/** A shell command. With `paths`, which are globs as the guard's rules have them, only a change there calls for it. */
export type Check = string | { run: string; paths?: string[] };

export interface Failure {
  output: string;
  signs: Sign[];
  /** `known`: all of it was set aside earlier in the session. `partly`: some of it was. */
  novelty: "new" | "partly" | "known";
  /** Of one that is partly known, the lines that are new. */
  fresh: string[];
}

export interface Result {
  name: string;
  command: string;
  paths?: string[];
  /** The files when it last ran, or before the session's first change. Absent: it is due, whatever they are. */
  files?: Promise<Baseline>;
  outcome?: "passed" | Failure;
}

export type Failed = Result & { outcome: Failure };

export const hasFailed = (result: Result): result is Failed => typeof result.outcome === "object";

export const filesNow = (ctx: ExtensionContext): Promise<Baseline> =>
  takeBaseline(realProjectRoot(ctx.cwd));

/** The session's own file changes by itself. */
export async function filesChanged(since: Promise<Baseline>, ctx: ExtensionContext) {
  const session = real(resolve(ctx.sessionManager.getSessionFile() ?? "/"));
  return (await changedSince(await since)).filter((file) => file !== session);
}

/** The checks that a change has called for since they last ran. */
export async function dueAmong(results: Result[], ctx: ExtensionContext): Promise<Result[]> {
  const place = placeAt(realProjectRoot(ctx.cwd));
  const looks = new Map<Promise<Baseline>, string[]>();
  const due: Result[] = [];
  for (const result of results) {
    const { files } = result;
    // The fix may lie outside its paths, as a new migration does.
    const paths = hasFailed(result) ? undefined : result.paths;
    const changed = files && (looks.get(files) ?? (await filesChanged(files, ctx)));
    if (changed) looks.set(files, changed);
    if (!changed || changed.some((file) => !paths || matchPath(paths, file, place)))
      due.push(result);
  }
  return due;
}

export const namesOf = (results: Result[]): string => results.map(({ name }) => name).join(", ");
