// Keeps the model's own writing out of .harness/, and a candidate's inside its worktree.

import { firstCovered } from "../../guard/judge/judge.ts";
import { activityOf, type ToolCall } from "../../guard/judge/tools.ts";
import { isChange } from "../../guard/rules/activity.ts";
import { quote } from "../../guard/rules/glob.ts";
import { placeAt } from "../project/place.ts";
import { projectRoot } from "../shared/lineage.ts";
import { CANDIDATE_VARIABLE, type CandidateLocation } from "./location.ts";

const SHARED_BY_WORKTREES =
  /^git (stash(?! (list|show))|push|update-ref|worktree(?! list)|(branch|tag|checkout|switch)\b.* (-[dDfmMBC]|--delete|--force))( |$)/;

/** Gives the reason to block a call, if there is one. */
export function trespass(call: ToolCall, cwd: string): string | undefined {
  const place = placeAt(cwd, projectRoot(cwd));
  const { effects, texts } = activityOf(call, place);
  const changes = effects.filter(isChange);
  const store = `${place.root}/.harness`;
  const candidate: CandidateLocation | null = JSON.parse(process.env[CANDIDATE_VARIABLE] ?? "null");
  if (!candidate) {
    return (
      firstCovered([quote(store)], changes, place) && "only archive_artifact writes to .harness/."
    );
  }
  if (texts.some(({ text }) => SHARED_BY_WORKTREES.test(text))) {
    return "your worktree shares its stash and branches with the user's. Do without this git command.";
  }
  const [top, away, own] = [quote(candidate.top), quote(candidate.away), quote(candidate.worktree)];
  // The guard's rules cover the project and this worktree, so the others' may not be read either.
  const reads = effects.filter(({ action }) => action === "read" || action === "search");
  const outside =
    firstCovered([top, away, `!${own}`, `${own}/.git`], changes, place) ??
    firstCovered([`${away}/*/candidate-*`, `!${own}`], reads, place);
  return (
    outside &&
    `you are one of several candidates, and may change only your own worktree, ${candidate.worktree}.`
  );
}
