// Acts on a ruling: asks the user where it needs a yes, and records the outcome in the session.

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Ruling } from "../../guard/judge/judge.ts";
import { NOBODY_TO_ASK, SAID_NO } from "../project/phrases.ts";
import type { Ask, Reply } from "../shared/guard-link.ts";
import { type Answers, askUser } from "./dialog.ts";

export interface Refusal {
  reason: string;
  /** The one thing that the model should do next. Absent: look for no other way. */
  advice?: string;
}

export function record(
  pi: ExtensionAPI,
  outcome: object,
  call?: ToolCallEvent | ToolResultEvent,
): void {
  pi.appendEntry("guard", {
    version: 1,
    toolCallId: call?.toolCallId,
    tool: call?.toolName,
    ...outcome,
  });
}

/** Gives the refusal, if there is one. */
export async function seekApproval(
  pi: ExtensionAPI,
  event: ToolCallEvent,
  ruling: Ruling,
  answers: Answers,
  ctx: ExtensionContext,
): Promise<Refusal | undefined> {
  const { decision, advice, harms, excused } = ruling;
  if (decision === "allow") {
    if (excused) record(pi, { ...excused, answer: "session" }, event);
    return;
  }
  const reason = advice ? ruling.reason.replace(`. ${advice}`, "") : ruling.reason;
  const ask = { reason, harms, call: `${event.toolName}: ${subjectOf(event)}` };
  const reply = decision === "ask" ? await askUser(ask, answers, ctx, ctx.signal) : undefined;
  record(pi, { decision, reason, ...reply }, event);
  if (!reply) return { reason, advice };
  if (reply.answer === "nobody") return { reason: `${reason}. ${NOBODY_TO_ASK}`, advice };
  // The rule's advice would be a way round the user's no.
  if (reply.answer === "no")
    return { reason: `${reason}. ${SAID_NO}`, advice: reply.why && `They said: ${reply.why}` };
}

/** A child keeps no session, so the user's has the yes. A refusal is in the child's log. */
export async function approveForChild(
  pi: ExtensionAPI,
  ask: Ask,
  answers: Answers,
  ctx: ExtensionContext,
  signal: AbortSignal,
): Promise<Reply> {
  const reply = await askUser(ask, answers, ctx, signal);
  if (reply.answer === "once" || reply.answer === "session")
    record(pi, { decision: "ask", reason: ask.reason, ...reply, agents: ask.child?.agents });
  return reply;
}

function subjectOf({ toolName, input }: ToolCallEvent): string {
  const { command, path } = input as Record<string, unknown>;
  const known = ["bash", "powershell"].includes(toolName)
    ? command
    : ["write", "edit"].includes(toolName) && path;
  return typeof known === "string" ? known : JSON.stringify(input);
}
