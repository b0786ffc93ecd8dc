// Acts on a ruling: asks the user where it needs a yes, and records the outcome in the session.

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Ruling } from "../../guard/judge/judge.ts";
import { NOBODY_TO_ASK } from "../project/phrases.ts";
import { allowancesOf } from "./allowances.ts";

/** The words of the dialog's three choices. */
export type Answers = Record<"once" | "session" | "no", string>;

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

/** Gives the reason to refuse the call, if there is one. */
export async function seekApproval(
  pi: ExtensionAPI,
  event: ToolCallEvent,
  ruling: Ruling,
  answers: Answers,
  ctx: ExtensionContext,
): Promise<string | undefined> {
  const { decision, reason, excused } = ruling;
  if (decision === "allow") {
    if (excused) record(pi, { ...excused, answer: "session" }, event);
    return;
  }
  const answer = decision === "ask" ? await ask(event, ruling, answers, ctx) : undefined;
  record(pi, { decision, reason, answer }, event);
  if (answer === "nobody") return `${reason}. ${NOBODY_TO_ASK}`;
  if (answer === "no") return `${reason}. The user was asked and said no`;
  return answer ? undefined : reason;
}

async function ask(
  { toolName, input }: ToolCallEvent,
  { reason, harms }: Ruling,
  answers: Answers,
  ctx: ExtensionContext,
): Promise<keyof Answers | "nobody"> {
  if (!ctx.hasUI || process.env.HARNESS_CHILD) return "nobody";
  const question = `The guard asks: ${reason}.\n\n${toolName}: ${clipped(subjectOf(toolName, input))}`;
  const choice = await ctx.ui.select(question, Object.values(answers), { signal: ctx.signal });
  if (choice !== answers.session) return choice === answers.once ? "once" : "no";
  for (const harm of harms) allowancesOf(ctx).harms.add(harm);
  return "session";
}

function subjectOf(toolName: string, input: object): string {
  const { command, path } = input as Record<string, unknown>;
  const known = ["bash", "powershell"].includes(toolName)
    ? command
    : ["write", "edit"].includes(toolName) && path;
  return typeof known === "string" ? known : JSON.stringify(input);
}

/** Fit for a dialog: short, and with no control characters that could redraw it. */
function clipped(text: string): string {
  const shown = text.split("\n").slice(0, 12).join("\n").slice(0, 800);
  return shown.replace(/[^\P{Cc}\n\t]/gu, "?") + (shown.length < text.length ? " …" : "");
}
