import { PI_COMMANDS, PI_TOOLS } from "../../pi/names.ts";
import { projectToolName } from "../../shared/tool-name.ts";
import { actionsOf } from "../answers/actions.ts";
import type { Answers } from "../answers/schema.ts";
import { type Catalog, withNeeds } from "./catalog.ts";
import { templateValues } from "./values.ts";

/** Name to who has it. Modules that are not installed count too, so that adding one later cannot collide. */
export type Taken = Map<string, string>;

function reserved(catalog: Catalog, kind: "commands" | "tools", byPi: string[]): Taken {
  const ours = catalog.modules.flatMap((module) =>
    module[kind].map((name) => [name, `the ${module.name} module`] as const),
  );
  return new Map([...byPi.map((name) => [name, "Pi"] as const), ...ours]);
}

export const reservedCommands = (catalog: Catalog): Taken =>
  reserved(catalog, "commands", PI_COMMANDS);
export const reservedTools = (catalog: Catalog): Taken => reserved(catalog, "tools", PI_TOOLS);

/** The names that a project cannot have, since `/<name>` is its command. */
export function reservedProjectNames(catalog: Catalog, answers: Answers): Taken {
  const { prompts = [] } = templateValues(answers, catalog.modules);
  return new Map([
    ...reservedCommands(catalog),
    ...prompts.map(({ name }) => [name, "a prompt"] as const),
  ]);
}

export const viewTool = (project: string): string => projectToolName(project, "view");

/** The tools that a harness with these answers registers. */
export function toolsOf(answers: Answers, catalog: Catalog): string[] {
  const modules = withNeeds(catalog, answers.modules);
  const values = templateValues(answers, modules);
  const own = values.has.tools
    ? [viewTool(values.name ?? ""), ...actionsOf(values).map((action) => action.name)]
    : [];
  return [...modules.flatMap((module) => module.tools), ...own];
}
