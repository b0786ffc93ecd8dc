// The named tasks of a folder, from each kind of file that can hold them.
import { asRecord, asTexts } from "../../../shared/narrow.ts";
import type { Directory } from "../directory.ts";
import { callsOf, type TaskFile, taskTable } from "../stacks/stack.ts";
import { STACKS } from "../stacks.ts";
import { justRecipes, makeRecipes } from "./recipes.ts";
import type { Caller } from "./steps.ts";

export interface Task extends Caller {
  name: string;
  lines(): string[];
  source: string;
}

/** By the program that runs them. */
export const TASK_FILES = new Map<string, TaskFile>([
  [
    "make",
    {
      names: /^(GNUm|[Mm])akefile$/,
      read: makeRecipes,
      environment: /(^|:)\s*export\b|^\.EXPORT_ALL/m,
    },
  ],
  [
    "just",
    { names: /^\.?justfile$/i, read: justRecipes, environment: /^(export|set (dotenv|export))/m },
  ],
  [
    "task",
    {
      names: /^taskfile(\.dist)?\.ya?ml$/i,
      read: taskTable("tasks", taskfileLines),
      environment: /^\s*(dot)?env:/m,
    },
  ],
  [
    "mise",
    { names: /^\.?mise\.toml$/, read: taskTable("tasks", miseLines), environment: /^\[?env\b/m },
  ],
  ...STACKS.flatMap(({ taskFiles = {} }) => Object.entries(taskFiles)),
]);

export function readTasks(dir: Directory, runner: string): Task[] {
  const kind = TASK_FILES.get(runner);
  if (!kind) return [];
  const key = runner === "npm" || runner === "composer" ? "scripts." : "";
  return dir.names(kind.names).flatMap((file) => {
    const setsEnvironment = kind.environment?.test(dir.text(file));
    return [...kind.read(dir, file)].map(([name, lines]) => ({
      name,
      lines,
      source: `${dir.path(file)} ${key}${name}`,
      passesArguments: kind.passesArguments,
      setsEnvironment,
    }));
  });
}

function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

function taskfileLines(task: unknown): string[] {
  const { cmds, cmd, deps, dir, watch } = asRecord(task);
  const needs = listOf(deps).map((one) => asRecord(one).task ?? one);
  const own = listOf(cmds ?? cmd ?? task).flatMap((one) => [
    ...asTexts(asRecord(one).cmd ?? one).map((line) => (dir ? `cd ${dir}; ${line}` : line)),
    ...callsOf("task", asRecord(one).task),
  ]);
  return [...callsOf("task", needs), ...own, ...(watch ? ["watch"] : [])];
}

function miseLines(task: unknown): string[] {
  const { run, depends, dir } = asRecord(task);
  const own = asTexts(run ?? task).map((line) => (dir ? `cd ${dir}; ${line}` : line));
  return [...callsOf("mise run", depends), ...own];
}
