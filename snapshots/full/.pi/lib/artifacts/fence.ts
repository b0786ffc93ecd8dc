// Keeps the model's own writing out of .harness/, and a candidate's inside its worktree.
import { within } from "../guard/disk.ts";
import { quote } from "../guard/glob.ts";
import { activityOf, firstCovered, isChange, placeAt, type ToolCall } from "../guard/index.ts";
import { projectRoot } from "../lineage.ts";

/** Gives the reason to block a call, if there is one. */
export function trespass(call: ToolCall, cwd: string): string | undefined {
  const place = placeAt(cwd, projectRoot(cwd));
  const changes = activityOf(call, place).effects.filter(isChange);
  const store = `${place.root}/.harness`;
  if (!within(place.cwd, store)) {
    return firstCovered([quote(store)], changes, place) && "only archive_artifact writes to .harness/.";
  }
  const outside = firstCovered([quote(place.root), `!${quote(place.cwd)}`], changes, place);
  return outside && `you are one of several candidates, and may change only your own worktree, ${place.cwd}.`;
}
