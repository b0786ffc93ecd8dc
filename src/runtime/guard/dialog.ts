// Puts a call to the user. A child passes it to its parent, so every ask ends up in the user's own Pi.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { serialQueue } from "../../shared/serial-queue.ts";
import { GUARD_ASKS } from "../project/phrases.ts";
import { keepingEscape } from "../shared/command.ts";
import type { Ask, Reply } from "../shared/guard-link.ts";
import { askParent } from "../shared/parent-link.ts";
import { allowancesOf } from "./allowances.ts";

/** The words of the dialog's choices. */
export type Answers = Record<"once" | "session" | "no", string> & { why?: string };

const NOBODY: Reply = { answer: "nobody" };

/** Pi would lay a second dialog over the first, just as the user answers that. */
const inTurn = serialQueue();

export async function askUser(
  ask: Ask,
  answers: Answers,
  ctx: ExtensionContext,
  signal: AbortSignal | undefined,
): Promise<Reply> {
  const { HARNESS_CHILD, HARNESS_PGE_UNATTENDED } = process.env;
  if (HARNESS_CHILD) {
    const reply = await askParent(ctx.ui, "ask", JSON.stringify(ask), signal);
    return reply ? JSON.parse(reply) : NOBODY;
  }
  if (!ctx.hasUI || HARNESS_PGE_UNATTENDED) return NOBODY;
  const { harms, childrensHarms } = allowancesOf(ctx);
  return inTurn(async () => {
    if (ask.child && ask.harms.every((harm) => childrensHarms.has(harm)))
      return { answer: "session" };
    const reply = await keepingEscape(() => showDialog(ask, answers, ctx, signal));
    for (const harm of reply.answer === "session" ? ask.harms : []) {
      harms.add(harm);
      if (ask.child) childrensHarms.add(harm);
    }
    return reply;
  });
}

async function showDialog(
  { reason, call, child }: Ask,
  { once, session, no, why = "No, and say why" }: Answers,
  { ui }: ExtensionContext,
  signal: AbortSignal | undefined,
): Promise<Reply> {
  const who = child ? ` for ${child.agents.join(" > ")}` : "";
  const question = `${GUARD_ASKS}${who}: ${reason}.`;
  const details = clipped(call) + (child ? `\n\nIts task: ${child.task}` : "");
  // `harness pge` on a terminal sets this to nothing, and can put only a yes or no to the user.
  if (process.env.HARNESS_PGE_UNATTENDED === "")
    return { answer: (await ui.confirm(question, details, { signal })) ? "once" : "no" };
  const choice = await ui.select(`${question}\n\n${details}`, [once, session, no, why], { signal });
  if (choice === once) return { answer: "once" };
  if (choice === session) return { answer: "session" };
  const typed = choice === why ? await ui.input("Why not, or what instead?", "", { signal }) : "";
  return { answer: "no", why: typed?.trim() || undefined };
}

/** Fit for a dialog: short, and with no control characters that could redraw it. */
function clipped(text: string): string {
  const shown = text.split("\n").slice(0, 12).join("\n").slice(0, 800);
  return shown.replace(/[^\P{Cc}\n\t]/gu, "?") + (shown.length < text.length ? " …" : "");
}
