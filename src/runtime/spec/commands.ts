// /spec
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { cancellable, tell } from "../shared/command.ts";
import { tailAgents } from "./agents.ts";
import { distill } from "./distill.ts";
import { evaluate } from "./evaluate.ts";
import { BLOCK, SIGN } from "./gate.ts";
import { formatMemo, readMemory } from "./memory.ts";
import { choose, watch } from "./pager.ts";
import type { Session } from "./session.ts";
import { currentSpec, formatSpec } from "./store.ts";

type Command = (session: Session, ctx: ExtensionContext) => unknown;

const TABLE: Record<string, Command> = {
  status(session, ctx) {
    const stored = currentSpec(session.root);
    tell(ctx, [session.summary(), stored && formatSpec(stored.spec)].filter(Boolean).join("\n\n"));
  },

  async approve(session, ctx) {
    const stored = currentSpec(session.root);
    if (!stored) throw new Error("There is no spec yet. Ask the model to draft one.");
    // The model could start `pi -p` itself, so typing the command is not enough.
    if (!ctx.hasUI) throw new Error("Signing needs a person at a dialog.");
    if ((await choose(ctx, "Sign this spec?", formatSpec(stored.spec), [BLOCK, SIGN])) === SIGN)
      await session.sign(stored, "user");
    tell(ctx, session.summary());
  },

  "gate on": (session, ctx) => setGate(session, ctx, true),
  "gate off": (session, ctx) => setGate(session, ctx, false),

  async evaluate(session, ctx) {
    const text = await cancellable(session.pi, ctx, "/spec evaluate", (signal) =>
      evaluate(session, ctx, { signal }),
    );
    if (!ctx.hasUI) tell(ctx, text);
  },

  memory: ({ root }, ctx) =>
    watch(
      ctx,
      "The memory, newest first",
      () => readMemory(root).reverse().map(formatMemo).join("\n") || "It is empty.",
    ),
  distill,
  agents: ({ root }, ctx) => watch(ctx, "Child agents, live", () => tailAgents(root)),
};

export const COMMANDS = Object.keys(TABLE);

function setGate(session: Session, ctx: ExtensionContext, gate: boolean): void {
  session.save({ gate });
  if (!gate) session.remember("flag", "gate-off", "The user turned the gate off.");
  tell(ctx, session.summary());
}

export async function runCommand(
  session: Session,
  ctx: ExtensionContext,
  args: string,
): Promise<void> {
  const name = args.trim().toLowerCase().replace(/\s+/g, " ") || "status";
  if (!COMMANDS.includes(name)) throw new Error(`Use /spec ${COMMANDS.join("|")}.`);
  await TABLE[name]?.(session, ctx);
}
