// Turns the views and actions of extensions/<name>-tools.ts into a slash command and tools.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import { once } from "../../shared/once.ts";
import { projectToolName } from "../../shared/tool-name.ts";
import { cancellable, completions, show, tell } from "../shared/command.ts";
import { runShell, type ShellResult } from "../shared/shell.ts";
import { reply } from "../shared/tools.ts";

export interface Action {
  name: string;
  description: string;
  parameters?: Record<string, "string" | "integer" | "number" | "boolean">;
  run: string;
  /** Refuses a value that starts with `-`. The guard does not see what an option would make the program do. */
  noOptions?: boolean;
}

interface ProjectTools {
  name: string;
  views: Record<string, string>;
  actions: Action[];
  timeoutSeconds: number;
}

type Run = (command: string, ctx: ExtensionContext, signal?: AbortSignal) => Promise<ShellResult>;

const placeholderArguments = once(() => import("../engine/placeholder-arguments.ts"));

export function registerProjectTools(
  pi: ExtensionAPI,
  { name, views, actions, timeoutSeconds }: ProjectTools,
): void {
  const run: Run = async (command, { cwd }, signal) => {
    const settings = pi.getSettings();
    const result = await runShell(command, { cwd, signal, timeoutSeconds, settings });
    return { ...result, output: result.output || "[no output]" };
  };
  registerViewCommand(pi, name, views, run);
  if (Object.keys(views).length > 0) registerViewTool(pi, name, views, run);
  for (const action of actions) registerAction(pi, action, run);
}

function registerViewCommand(
  pi: ExtensionAPI,
  name: string,
  views: Record<string, string>,
  run: Run,
): void {
  const names = Object.keys(views);
  const usage = names.length
    ? `Usage: /${name} ${names.join("|")}`
    : `There are no views yet. Add one to VIEWS in .pi/extensions/${name}-tools.ts, then /reload.`;

  // Pi would draw the output as Markdown, which loses its columns.
  pi.registerMessageRenderer(name, (message) => new Text(String(message.content), 1, 0));
  pi.registerCommand(name, {
    description: "Show one of the project's views",
    getArgumentCompletions: (typed) => completions(names, typed, (view) => views[view]),
    async handler(args, ctx) {
      const wanted = args.trim();
      if (!wanted) return tell(ctx, usage);
      const view = names.find((known) => known.toLowerCase() === wanted.toLowerCase());
      if (!view) return tell(ctx, `${wanted} is not a view. ${usage}`, "warning");
      await cancellable(pi, ctx, `/${name} ${view}`, async (signal) => {
        const { output } = await run(String(views[view]), ctx, signal);
        show(pi, ctx, name, `$ ${views[view]}\n${output}`);
      });
    },
  });
}

function registerViewTool(
  pi: ExtensionAPI,
  name: string,
  views: Record<string, string>,
  run: Run,
): void {
  const list = Object.entries(views).map(([view, command]) => `${view}: ${command}`);
  pi.registerTool({
    name: projectToolName(name, "view"),
    label: `${name} view`,
    description: `Runs one of these, by name:\n${list.join("\n")}`,
    parameters: Type.Object({ view: Type.String({ enum: Object.keys(views) }) }),
    annotations: { readOnlyHint: true },
    async execute(_id, { view }, signal, _onUpdate, ctx) {
      const viewCommand = String(views[view]);
      // From these details, `done` knows of a check that has passed.
      return { ...toToolResult(await run(viewCommand, ctx, signal)), details: { viewCommand } };
    },
  });
}

function registerAction(pi: ExtensionAPI, action: Action, run: Run): void {
  const types = {
    string: Type.String,
    integer: Type.Integer,
    number: Type.Number,
    boolean: Type.Boolean,
  };
  const parameters = Object.entries(action.parameters ?? {});
  pi.registerTool({
    name: action.name,
    label: action.name,
    description: `${action.description}\nRuns: ${action.run}`,
    parameters: Type.Object(
      Object.fromEntries(parameters.map(([name, type]) => [name, types[type]()])),
    ),
    async execute(_id, args, signal, _onUpdate, ctx) {
      const { fillPlaceholders } = await placeholderArguments();
      const values = Object.fromEntries(parameters.map(([name]) => [name, String(args[name])]));
      const option =
        action.noOptions && Object.values(values).find((value) => value.startsWith("-"));
      if (option) throw new Error(`${option} is an option. Give a name or a path, or use bash.`);
      return toToolResult(await run(fillPlaceholders(action.run, values), ctx, signal));
    },
  });
}

function toToolResult({ ok, output }: ShellResult) {
  if (!ok) throw new Error(output);
  return reply(output);
}
