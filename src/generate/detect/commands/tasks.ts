// The named tasks of a folder, from each kind of file that can hold them.
import { asRecord, asTexts } from "../../../shared/narrow.ts";
import type { Directory } from "../directory.ts";
import { callsOf, type TaskFile, taskTable } from "../stacks/stack.ts";
import { STACKS } from "../stacks.ts";
import { justRecipes, makeRecipes } from "./recipes.ts";

export interface Task {
  name: string;
  lines(): string[];
  source: string;
}

/** By the program that runs them. */
export const TASK_FILES = new Map<string, TaskFile>([
  ["make", { names: /^(GNUm|[Mm])akefile$/, read: makeRecipes }],
  ["just", { names: /^\.?justfile$/i, read: justRecipes }],
  ["task", { names: /^taskfile(\.dist)?\.ya?ml$/i, read: taskTable("tasks", taskfileLines) }],
  ["mise", { names: /^\.?mise\.toml$/, read: taskTable("tasks", miseLines) }],
  ...STACKS.flatMap(({ taskFiles = {} }) => Object.entries(taskFiles)),
]);

export function readTasks(dir: Directory, runner: string): Task[] {
  const kind = TASK_FILES.get(runner);
  if (!kind) return [];
  const key = runner === "npm" || runner === "composer" ? "scripts." : "";
  return dir.names(kind.names).flatMap((file) =>
    [...kind.read(dir, file)].map(([name, lines]) => ({
      name,
      lines,
      source: `${dir.path(file)} ${key}${name}`,
    })),
  );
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
