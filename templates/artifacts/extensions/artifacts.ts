// Keeps what a run made under .harness/<run_id>/, and closes that folder to the model's other ways of writing.
// /best-of <n> <task> has n workers try a task in git worktrees, and applies the one that .pi/agents/judge.md picks.
// Delete this file to turn both off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { once, projectRoot, refuseBlank, reply, reportingErrors } from "../lib/harness-shared.ts";

const MOST_CANDIDATES = 8;
const FORGETTABLE = ["tests", "docs", "changelog", "migration"];

const artifacts = once(() => import("../lib/harness-artifacts.ts"));

const text = (description: string) => Type.String({ description });
const asJson = (value: object) => ({ ...reply(JSON.stringify(value)), details: value });

export default function (pi: ExtensionAPI) {
  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const reason = (await artifacts()).trespass({ toolName, input: { ...input } }, ctx.cwd);
    if (reason) return { block: true, reason: `Blocked by the run store: ${reason}` };
  });

  pi.registerTool({
    name: "start_run",
    label: "Start run",
    description: "Starts a run to archive artifacts in, and gives its run_id.",
    parameters: Type.Object({ request: text("What the run is for") }),
    prepareArguments: refuseBlank("request"),
    execute: async (_id, { request }, _signal, _onUpdate, ctx) =>
      asJson((await artifacts()).start(projectRoot(ctx.cwd), request)),
  });

  pi.registerTool({
    name: "archive_artifact",
    label: "Archive artifact",
    description: "Saves a file in a run. The run-artifacts skill gives the layout.",
    parameters: Type.Object({
      run_id: text("From start_run, or latest"),
      stage_id: text("Such as spec, code, tests or docs"),
      kind: text("Such as diff, report or changelog"),
      relative_path: text("From the run's folder, such as spec/attempt-1.md"),
      bytes: Type.String({ description: "The file's text" }),
      taxonomy_section: Type.Optional(Type.String()),
      force_overwrite: Type.Optional(
        Type.Boolean({ description: "Replace a file that a person has edited" }),
      ),
    }),
    prepareArguments: refuseBlank("run_id", "stage_id", "kind", "relative_path"),
    execute: async (_id, artifact, _signal, _onUpdate, ctx) =>
      asJson(await (await artifacts()).archive(projectRoot(ctx.cwd), artifact)),
  });

  pi.registerTool({
    name: "finish_run",
    label: "Finish run",
    description: "Ends a run, and reports whether what is easily forgotten is there.",
    parameters: Type.Object({
      run_id: text("From start_run, or latest"),
      summary: text("What was done"),
      not_applicable: Type.Optional(Type.Array(Type.String({ enum: FORGETTABLE }))),
    }),
    executionMode: "sequential",
    prepareArguments: refuseBlank("run_id", "summary"),
    execute: async (_id, ending, _signal, _onUpdate, ctx) =>
      asJson(await (await artifacts()).finish(projectRoot(ctx.cwd), ending)),
  });

  pi.registerCommand("best-of", {
    description: "Have several workers try a task, and apply the best: <n> <task>",
    handler: reportingErrors(async (args, ctx) =>
      (await artifacts()).bestOf(pi, ctx, args, MOST_CANDIDATES),
    ),
  });
}
