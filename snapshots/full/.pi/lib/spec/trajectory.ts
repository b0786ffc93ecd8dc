// Flags on how the work was done: tests changed or deleted, writes out of scope, retry storms.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { matchPath, placeAt } from "../guard/paths.ts";
import { readMemory, remember } from "./memory.ts";
import type { Spec } from "./store.ts";

/** So many failures of the very same call are a storm. */
export const RETRY_STORM = 3;

const TEST = /(^|\/)(tests?|__tests__|spec|e2e)(\/|$)|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$/;
const NOT_THE_WORK = /^(\.\.|\.pi|\.harness)(\/|$)|^PLAN\.md$/;

export interface Touch {
  /** From the project's root. */
  file: string;
  how: "created" | "changed" | "deleted";
}

/** What git shows as changed in the project. Outside git, nothing. */
export function changedFiles(root: string): Touch[] {
  const run = (...args: string[]) =>
    (spawnSync("git", ["--no-optional-locks", ...args, "-z"], { cwd: root, encoding: "utf8" }).stdout ?? "")
      .split("\0")
      .filter(Boolean);
  const against = (filter: string) =>
    run("diff", "HEAD", "--relative", "--no-renames", "--name-only", `--diff-filter=${filter}`);
  const as = (how: Touch["how"], files: string[]) => files.map((file) => ({ file, how }));
  const created = [...against("A"), ...run("ls-files", "--others", "--exclude-standard")];
  return [...as("created", created), ...as("changed", against("M")), ...as("deleted", against("D"))];
}

/** Each flag is raised once for a spec, by whichever Pi sees it first. */
export function raise(root: string, spec: Spec | undefined, kind: string, text: string): void {
  const flag = { type: "flag", kind, text, spec: spec?.number ?? 0 } as const;
  const known = readMemory(root).some((memo) => memo.spec === flag.spec && memo.kind === kind && memo.text === text);
  if (!known) remember(root, flag);
}

export function flagTouches(root: string, spec: Spec | undefined, touches: Touch[]): void {
  const place = placeAt(root);
  for (const { file, how } of touches.filter((touch) => !NOT_THE_WORK.test(touch.file)).slice(0, 50)) {
    if (how !== "created" && TEST.test(file)) raise(root, spec, `test-${how}`, file);
    const inScope = !spec?.scope.length || matchPath(spec.scope, path.posix.join(place.root, file), place);
    if (!inScope) raise(root, spec, "out-of-scope", file);
  }
}
