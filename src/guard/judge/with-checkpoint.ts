// Corrects a ruling by what a checkpoint holds: what it wholly covers need not ask, and a loss that it lacks must.

import type { Outlook } from "../checkpoints/checkpoints.ts";
import { whyLeftOut } from "../checkpoints/describe.ts";
import { foreseenLosses, unkeptTarget } from "../checkpoints/reach.ts";
import type { Allowed, Place } from "../rules/activity.ts";
import { shortPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules-format.ts";
import { judgeCall, type Ruling } from "./judge.ts";
import type { ToolCall } from "./tools.ts";

/** `look` is called only for a call that is seen to destroy something. It gives undefined if it cannot look. */
export async function judgeWithCheckpoint(
  call: ToolCall,
  rules: Rules,
  place: Place,
  look: (ruling: Ruling) => Promise<Outlook | undefined>,
  allowed?: Allowed,
): Promise<Ruling> {
  let ruling = judgeCall(call, rules, place, allowed);
  if (ruling.decision === "block" || foreseenLosses(ruling.activity).length === 0) return ruling;
  const outlook = await look(ruling);
  if (!outlook) return ruling;
  const { ownFolders } = outlook;
  if (ownFolders.length > 0) {
    const { harms = new Set<string>(), paths = [] } = allowed ?? {};
    ruling = judgeCall(call, rules, place, { harms, paths, ownFolders });
  }

  const unkept = unkeptTarget(ruling.activity, outlook.leftOut, outlook.project);
  const harm = `ask unkept ${unkept?.file}`;
  if (!unkept?.node.left || allowed?.harms.has(harm)) return ruling;
  const why = whyLeftOut(unkept.node.left, rules.undo);
  const reason = `${shortPath(unkept.file, place)} is ${why}, so undo cannot give it back`;
  return {
    ...ruling,
    decision: "ask",
    reason: ruling.decision === "ask" ? `${reason}; ${ruling.reason}` : reason,
    harms: [...ruling.harms, harm],
  };
}
