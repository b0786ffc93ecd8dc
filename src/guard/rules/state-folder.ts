// Where checkpoints are kept: outside every project, so that they outlive one.

import path from "node:path";
import { child, entries, isAbsolutePath, real, resolve, within } from "../../shared/disk.ts";
import type { Place } from "./activity.ts";
import { checkoutOf } from "./checkout.ts";
import { quote } from "./glob.ts";
import { pathHash } from "./paths.ts";
import type { Rules } from "./rules-format.ts";

export function checkpointsFolder({ env, home }: Place): string {
  const given = env.XDG_STATE_HOME;
  const state = given && isAbsolutePath(given) ? real(resolve(given)) : child(home, ".local/state");
  return real(child(state, "create-harness/checkpoints"));
}

/** The folder that is checkpointed: the whole repository, since git's commands reach all of it. */
export function projectFolder(place: Place): string {
  const own = within(place.cwd, place.root) ? place.root : place.cwd;
  const top = checkoutOf(own)?.top;
  return top && !within(place.home, top) ? top : own;
}

export function storeFolderOf(project: string, place: Place): string {
  const name = path.basename(project).replace(/\W+/g, "-").slice(0, 40);
  return child(checkpointsFolder(place), `${name}-${pathHash(project)}`);
}

/** Whether some Pi has begun a call here that is not yet accounted for. It is quick enough for Pi's start. */
export const hasOpenCalls = (place: Place): boolean =>
  entries(child(storeFolderOf(projectFolder(place), place), "running")).length > 0;

const closedLists = new WeakMap<string[], string[]>();

/** Checkpoints hold closed files, so they are closed whatever the rules say. */
export function withCheckpointsClosed(rules: Rules, place: Place): Rules {
  const glob = quote(checkpointsFolder(place));
  // Compiled globs are cached by their list.
  let closed = closedLists.get(rules.zeroAccessPaths);
  if (closed?.at(-1) !== glob) closed = [...rules.zeroAccessPaths, glob];
  closedLists.set(rules.zeroAccessPaths, closed);
  return { ...rules, zeroAccessPaths: closed };
}
