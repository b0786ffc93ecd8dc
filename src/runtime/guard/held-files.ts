// What the user and the model are told of the no-delete files that the net holds during a call.

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Calls } from "../../guard/judge/calls.ts";
import { RESTORED } from "../project/phrases.ts";
import { record } from "./approval.ts";
import type { GuardStatus } from "./status.ts";

/** `missed` are the files that could not be held. */
export function reportHold(
  calls: Calls,
  missed: string[],
  status: GuardStatus,
  ctx: ExtensionContext,
): void {
  const warning = `The guard cannot link ${missed.join(", ")}, so it cannot put back a delete unasked.`;
  if (missed.length > 0 && status.isNew(warning)) ctx.ui.notify(warning, "warning");
  for (const notice of calls.netNotices()) ctx.ui.notify(notice, "warning");
}

/** Gives what to tell the model, if a file was put back. */
export function restoreHeldFiles(
  pi: ExtensionAPI,
  calls: Calls,
  event: ToolResultEvent,
  ctx: ExtensionContext,
): string | undefined {
  const reason = calls.restore(event.toolCallId);
  for (const notice of calls.netNotices()) ctx.ui.notify(notice, "warning");
  if (!reason) return;
  ctx.ui.notify(`${reason} If you deleted it yourself, do so again between calls.`, "warning");
  record(pi, { decision: "restore", reason }, event);
  // Nothing on disk says who deleted a file. So the call does not fail, and the model is not blamed.
  return `${reason} ${RESTORED} If this call did not do that, someone else did: carry on.`;
}
