// Hands work to child agents: the dispatch tool, and /lead, /verify and /chain. Each run is recorded in .harness/.
// Reads personas, chains and the leads' expertise from .pi/agents/, and the model roles from .pi/settings.json.
// Limits on depth, concurrency, time, turns, cost and output are in ../lib/limits.ts. Delete this file to turn it off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { reportingErrors } from "../lib/command.ts";
import { once } from "../lib/once.ts";

const COMMANDS = [
  ["lead", "Give a job to a lead: <name>[,<name>] <job>"],
  ["verify", "Have the work, or one claim, checked by a read-only agent"],
  ["chain", "Run a chain of agents: <name> <input>"],
] as const;

// In turn, since the second imports the first.
const agents = once(() => import("../lib/agents.ts"));
const team = once(() => agents().then(() => import("../lib/team.ts")));

export default async function (pi: ExtensionAPI) {
  if (process.env.HARNESS_CHILD) await (await import("../lib/in-child.ts")).setUpChild(pi);

  pi.registerTool({
    name: "dispatch",
    label: "Dispatch",
    description:
      "Gives a task to an agent with a fresh context and returns its answer. Calls in one turn run side by side.",
    parameters: Type.Object({
      task: Type.String({
        pattern: "\\S",
        description: "All that it needs to know: it cannot see this conversation",
      }),
      agent: Type.Optional(Type.String({ description: "Default: worker" })),
    }),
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

  pi.on("before_agent_start", async ({ systemPromptOptions }, ctx) => {
    if (!pi.getActiveTools().includes("dispatch")) return;
    systemPromptOptions.sections.agents = `Agents for dispatch:\n${(await agents()).roster(ctx.cwd)}`;
  });

  for (const [name, description] of COMMANDS) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: async (typed) => (await team()).complete(name, typed),
      handler: reportingErrors(async (args, ctx) => (await team()).COMMANDS[name](pi, ctx, args)),
    });
  }
}
