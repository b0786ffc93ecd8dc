// Keeps the model's own writing out of .harness/, and a candidate's inside its worktree.

import { activityOf, firstCovered, isChange, placeAt, type ToolCall } from "../guard/index.ts";
import { within } from "../rules/disk.ts";
import { quote } from "../rules/glob.ts";
import { projectRoot } from "../shared/lineage.ts";

const SHARED_BY_WORKTREES =
  /^git (stash(?! (list|show))|push|update-ref|worktree(?! list)|(branch|tag|checkout|switch)\b.* (-[dDfmMBC]|--delete|--force))( |$)/;

/** Gives the reason to block a call, if there is one. */
export function trespass(call: ToolCall, cwd: string): string | undefined {
  const place = placeAt(cwd, projectRoot(cwd));
  const { effects, texts } = activityOf(call, place);
  const changes = effects.filter(isChange);
  const store = `${place.root}/.harness`;
  if (!within(place.cwd, store)) {
    return (
      firstCovered([quote(store)], changes, place) && "only archive_artifact writes to .harness/."
    );
  }
  if (texts.some(({ text }) => SHARED_BY_WORKTREES.test(text))) {
    return "your worktree shares its stash and branches with the user's. Do without this git command.";
  }
  const outside = firstCovered([quote(place.root), `!${quote(place.cwd)}`], changes, place);
  return (
    outside &&
    `you are one of several candidates, and may change only your own worktree, ${place.cwd}.`
  );
}
