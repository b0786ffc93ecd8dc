// The named tasks of a folder, from each kind of file that can hold them.
import { asMap, asTexts } from "../manifest.ts";
import type { Place } from "../stacks/stack.ts";
import { justRecipes, makeRecipes, type Recipes } from "./makefile.ts";

export interface Task {
  name: string;
  /** Shell text. Each entry starts in the task's folder. */
  lines: string[];
  source: string;
}

interface TaskFile {
  names: RegExp;
  read(place: Place, file: string): Recipes;
}

const PYPROJECT = /^pyproject\.toml$/;

/** By the program that runs them. `npm` stands for pnpm, yarn and bun too. */
const TASK_FILES = {
  make: { names: /^(GNUm|[Mm])akefile$/, read: makeRecipes },
  just: { names: /^\.?justfile$/i, read: justRecipes },
  task: { names: /^taskfile(\.dist)?\.ya?ml$/i, read: table("tasks", taskfileLines) },
  mise: { names: /^\.?mise\.toml$/, read: table("tasks", miseLines) },
  npm: { names: /^package\.json$/, read: table("scripts", asTexts) },
  deno: { names: /^deno\.jsonc?$/, read: table("tasks", denoLines) },
  composer: { names: /^composer\.json$/, read: table("scripts", composerLines) },
  pdm: { names: PYPROJECT, read: table("tool.pdm.scripts", pythonLines("pdm run")) },
  poe: { names: PYPROJECT, read: table("tool.poe.tasks", pythonLines("poe")) },
  hatch: { names: PYPROJECT, read: hatchScripts },
  tox: { names: /^(tox\.(ini|toml)|pyproject\.toml)$/, read: toxEnvironments },
  nox: { names: /^noxfile\.py$/, read: noxSessions },
} satisfies Record<string, TaskFile>;

export type Runner = keyof typeof TASK_FILES;

export function readTasks(place: Place, runner: Runner): Task[] {
  const { names, read } = TASK_FILES[runner];
  return place.names(names).flatMap((file) =>
    [...read(place, file)].map(([name, lines]) => ({
      name,
      lines,
      source: `${place.path(file)} ${runner === "npm" || runner === "composer" ? "scripts." : ""}${name}`,
    })),
  );
}

function table(key: string, linesOf: (task: unknown) => string[]): TaskFile["read"] {
  return (place, file) => {
    const tasks = Object.entries(asMap(place.manifest(file)(key)));
    const open = tasks.filter(([, task]) => !asMap(task).internal);
    return new Map(open.map(([name, task]) => [name, linesOf(task)]));
  };
}

function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

function calls(runner: string, names: unknown): string[] {
  return asTexts(names).map((name) => `${runner} ${name}`);
}

function taskfileLines(task: unknown): string[] {
  const { cmds, cmd, deps, dir, watch } = asMap(task);
  const needs = listOf(deps).map((one) => asMap(one).task ?? one);
  const own = listOf(cmds ?? cmd ?? task).flatMap((one) => [
    ...asTexts(asMap(one).cmd ?? one).map((line) => (dir ? `cd ${dir}; ${line}` : line)),
    ...calls("task", asMap(one).task),
  ]);
  return [...calls("task", needs), ...own, ...(watch ? ["watch"] : [])];
}

function miseLines(task: unknown): string[] {
  const { run, depends, dir } = asMap(task);
  const own = asTexts(run ?? task).map((line) => (dir ? `cd ${dir}; ${line}` : line));
  return [...calls("mise run", depends), ...own];
}

function denoLines(task: unknown): string[] {
  const { command, dependencies } = asMap(task);
  return [...calls("deno task", dependencies), ...asTexts(command ?? task)];
}

function composerLines(task: unknown): string[] {
  return asTexts(task).map((line) =>
    line.replace(/^@(?=php |composer )/, "").replace(/^@/, "composer "),
  );
}

function pythonLines(runner: string): (task: unknown) => string[] {
  return (task) => {
    const { cmd, shell, composite, sequence } = asMap(task);
    const others = composite ?? sequence ?? (Array.isArray(task) ? task : undefined);
    return others ? calls(runner, others) : [asTexts(cmd ?? shell ?? task).join(" ")];
  };
}

function hatchScripts(place: Place, file: string): Recipes {
  const recipes: Recipes = new Map();
  for (const [environment, settings] of Object.entries(
    asMap(place.manifest(file)("tool.hatch.envs")),
  )) {
    const prefix = environment === "default" ? "" : `${environment}:`;
    for (const [name, lines] of Object.entries(asMap(asMap(settings).scripts)))
      recipes.set(
        prefix + name,
        asTexts(lines).map((line) => `hatch run ${prefix}${line}`),
      );
  }
  return recipes;
}

/** The environment that all others start from is named "". */
function toxEnvironments(place: Place, file: string): Recipes {
  const recipes: Recipes = new Map();
  if (file === "tox.ini") {
    for (const section of place.text(file).split(/^(?=\[)/m)) {
      const header = /^\[testenv:?(.*)\]/.exec(section);
      const commands = /^commands *=(.*(?:\n[ \t].*)*)/m.exec(section)?.[1];
      if (header && commands) recipes.set(header[1] ?? "", [commands]);
    }
    return recipes;
  }
  const get = place.manifest(file);
  const prefix = file === "tox.toml" ? "" : "tool.tox.";
  const environments = { "": get(`${prefix}env_run_base`), ...asMap(get(`${prefix}env`)) };
  for (const [name, settings] of Object.entries(environments)) {
    const { commands } = asMap(settings);
    if (Array.isArray(commands))
      recipes.set(
        name,
        commands.map((words) => asTexts(words).join(" ")),
      );
  }
  return recipes;
}

/** A session's commands are the texts in its `session.run(…)` calls. */
function noxSessions(place: Place, file: string): Recipes {
  const sessions = place.text(file).split(/^def /m).slice(1);
  const lineOf = (call: string) =>
    [...call.matchAll(/["'](.*?)["']/g)].map((one) => one[1]).join(" ");
  return new Map(
    sessions.map((text) => [
      text.replace(/\([\s\S]*/, ""),
      (text.match(/\.run\([^)]*/g) ?? []).map(lineOf),
    ]),
  );
}
