// Hands work to child agents: the dispatch tool, and /lead, /verify and /chain. Each run is recorded in .harness/.
// Reads personas, chains and the leads' expertise from .pi/agents/, and the model roles from .pi/settings.json
// and your own .pi/harness.local.yaml. Delete this file to turn it off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import {
  once,
  personalCeiling,
  refuseBlank,
  reportingErrors,
  setLimits,
  setSection,
  startOnStrong,
  warnOfOldPi,
} from "../lib/harness-shared.ts";

// What stops a runaway child agent. A persona can set its own, such as `limits: { turns: 20, dollars: 0.5 }`.
const CHILD_LIMITS = {
  minutes: 30,
  /** Calls to the model. */
  turns: 100,
  /** With what its own children spend. */
  dollars: 5,
  /** Characters of its answer that are handed on. The whole answer stays in the run's folder. */
  output: 20_000,
};

/** 2 lets a lead send workers, and no worker send anyone. */
const MAX_DEPTH = 2;

/** Agents at work at once, at all depths together. A lead that waits for its workers is not one. */
const MAX_CONCURRENT = 8;

const COMMANDS = [
  ["lead", "Give a job to a lead: <name>[,<name>] <job>"],
  ["verify", "Have the work, one claim, or a branch (--base <ref>) checked by a read-only agent"],
  ["chain", "Run a chain of agents: <name> <input>"],
] as const;

const team = once(() => import("../lib/harness-team.ts"));

export default async function (pi: ExtensionAPI) {
  warnOfOldPi(pi);
  setLimits({ child: CHILD_LIMITS, depth: MAX_DEPTH, concurrent: MAX_CONCURRENT });
  if (process.env.HARNESS_CHILD) (await team()).setUpChild(pi);

  pi.registerTool({
    name: "dispatch",
    label: "Dispatch",
    description:
      "Gives a task to an agent with a fresh context and returns its answer. Calls in one turn run side by side.",
    parameters: Type.Object({
      task: Type.String({
        description: "All that it needs to know: it cannot see this conversation",
      }),
      agent: Type.Optional(Type.String({ description: "Default: worker" })),
    }),
    prepareArguments: refuseBlank("task"),
    async execute(_id, { task, agent }, signal, onUpdate, ctx) {
      const onProgress = (text: string) =>
        onUpdate?.({ content: [{ type: "text", text }], details: {} });
      const { dispatch } = await team();
      const { ok, text, verdict, run, node } = await dispatch(pi, ctx, agent || "worker", task, {
        signal,
        onProgress,
      });
      // A verdict of FAIL is an answer, not an error.
      return {
        content: [{ type: "text", text }],
        isError: !ok && !verdict,
        details: { version: 1, run, node },
      };
    },
  });

  pi.on("before_agent_start", async (event, ctx) => {
    if (!pi.getActiveTools().includes("dispatch")) return;
    const roster = (await team()).roster(ctx.cwd);
    return setSection(pi, event, ctx, "agents", `Agents for dispatch:\n${roster}`);
  });

  pi.on("session_start", (event, ctx) => startOnStrong(pi, event, ctx));
  pi.on("turn_end", async (event, ctx) =>
    personalCeiling(ctx) ? (await team()).keepUnderCeiling(pi, event, ctx) : undefined,
  );

  for (const [name, description] of COMMANDS) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: async (typed) => (await team()).complete(name, typed),
      handler: reportingErrors(async (args, ctx) => (await team()).COMMANDS[name](pi, ctx, args)),
    });
  }
}
