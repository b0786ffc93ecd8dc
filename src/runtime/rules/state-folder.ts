// Where checkpoints are kept: outside every project, so that they outlive one.
import { child, isAbsolutePath, real, resolve } from "../shared/disk.ts";
import type { Place } from "./activity.ts";
import { quote } from "./glob.ts";
import type { Rules } from "./rules.ts";

export function checkpointsFolder({ env, home }: Place): string {
  const given = env.XDG_STATE_HOME;
  const state = given && isAbsolutePath(given) ? real(resolve(given)) : child(home, ".local/state");
  return real(child(state, "create-harness/checkpoints"));
}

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
