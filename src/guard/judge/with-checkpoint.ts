// Adjusts a ruling to the checkpoint. Deleting the session's own folders need not ask, and a loss that undo cannot put back must.

import type { Preview } from "../checkpoints/checkpoints.ts";
import { whyLeftOut } from "../checkpoints/describe.ts";
import { predictedLosses, unkeptTarget } from "../checkpoints/reach.ts";
import type { Allowed, Place } from "../rules/activity.ts";
import { shortPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules-format.ts";
import { judgeCall, type Ruling } from "./judge.ts";
import type { ToolCall } from "./tools.ts";

/** `getPreview` is called only for a call that is seen to destroy something. It gives undefined if no snapshot can be taken. */
export async function judgeWithCheckpoint(
  call: ToolCall,
  rules: Rules,
  place: Place,
  getPreview: (ruling: Ruling) => Promise<Preview | undefined>,
  allowed?: Allowed,
): Promise<Ruling> {
  let ruling = judgeCall(call, rules, place, allowed);
  if (ruling.decision === "block" || predictedLosses(ruling.activity).length === 0) return ruling;
  const preview = await getPreview(ruling);
  if (!preview) return ruling;
  const { ownFolders } = preview;
  if (ownFolders.length > 0) {
    const { harms = new Set<string>(), paths = [] } = allowed ?? {};
    ruling = judgeCall(call, rules, place, { harms, paths, ownFolders });
  }

  const unkept = unkeptTarget(ruling.activity, preview.leftOut, preview.project);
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
