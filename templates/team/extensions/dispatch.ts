// Hands work to child agents: the dispatch tool, and /lead, /verify and /chain. Each run is recorded in .harness/.
// Reads personas, chains and the leads' expertise from .pi/agents/, and the model roles from .pi/settings.json.
// Limits on depth, concurrency, time, turns, cost and output are in ../lib/limits.ts. Delete this file to turn it off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { agents, findAgent } from "../lib/agents.ts";
import { tell } from "../lib/command.ts";
import { setUpChild } from "../lib/in-child.ts";
import { runJob } from "../lib/job.ts";
import { assignment, projectRoot } from "../lib/lineage.ts";
import { runChild } from "../lib/runner.ts";
import { chain, chainNames, lead, leadNames, verify } from "../lib/team-commands.ts";

const COMMANDS = [
  { name: "lead", description: "Give a job to a lead: <name>[,<name>] <job>", run: lead, choices: leadNames },
  { name: "verify", description: "Have the work, or one claim, checked by a read-only agent", run: verify },
  { name: "chain", description: "Run a chain of agents: <name> <input>", run: chain, choices: chainNames },
];

export default function (pi: ExtensionAPI) {
  if (assignment) setUpChild(pi, assignment);

  pi.registerTool({
    name: "dispatch",
    label: "Dispatch",
    description:
      "Gives a task to an agent with a fresh context and returns its answer. Calls in one turn run side by side.",
    parameters: Type.Object({
      task: Type.String({ pattern: "\\S", description: "All that it needs to know: it cannot see this conversation" }),
      agent: Type.Optional(Type.String({ description: "Default: worker" })),
    }),
    async execute(_id, { task, agent }, signal, onUpdate, ctx) {
      const persona = findAgent(projectRoot(ctx.cwd), agent || "worker");
      const onProgress = (text: string) => onUpdate?.({ content: [{ type: "text", text }], details: {} });
      return runJob(pi, ctx, { kind: "dispatch", request: task, signal, onProgress }, async (job) => {
        const { ok, text, node, verdict } = await runChild(job, persona, task);
        return { ok, text, isError: !ok && !verdict, details: { run: job.run.id, node } };
      }).then(({ text, isError, details }) => ({ content: [{ type: "text", text }], isError, details }));
    },
  });

  pi.on("before_agent_start", ({ systemPromptOptions }, ctx) => {
    if (!pi.getActiveTools().includes("dispatch")) return;
    // A lead that sent a lead would leave it no depth for workers.
    const offered = agents(projectRoot(ctx.cwd)).filter(({ value }) => value && !(assignment && value.expertise));
    const lines = offered.map(({ name, value }) => `- ${name}: ${value?.description}`);
    systemPromptOptions.sections.agents = `Agents for dispatch:\n${lines.join("\n")}`;
  });

  for (const { name, description, run, choices } of COMMANDS) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: (typed) =>
        (choices?.(projectRoot(process.cwd())) ?? [])
          .filter((choice) => choice.startsWith(typed))
          .map((choice) => ({ value: `${choice} `, label: choice })),
      async handler(args, ctx) {
        try {
          await run(pi, ctx, args);
        } catch (error) {
          tell(ctx, (error as Error).message, "error");
          if (!ctx.hasUI) process.exitCode = 1;
        }
      },
    });
  }
}
