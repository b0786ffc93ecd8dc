// The recipes of a Makefile or a justfile, by the guard's parsers. A prerequisite becomes a line that calls it.
import path from "node:path";
import { UNKNOWN } from "../../../guard/rules/activity.ts";
import {
  evaluateJust,
  expandJustBody,
  justScope,
  parseJustfile,
} from "../../../guard/scripts/justfile.ts";
import {
  expandRecipe,
  Makefile,
  type MakeInputs,
  splitMakeLines,
} from "../../../guard/scripts/makefile.ts";
import { resolve } from "../../../shared/disk.ts";
import type { Directory } from "../directory.ts";
import type { Tasks } from "../stacks/stack.ts";

/** The environment counts as empty, so that every teammate detects the same. */
export function makeRecipes(dir: Directory, file: string): Tasks {
  const folder = resolve(dir.files.root, dir.folder);
  const inputs: MakeInputs = {
    lines: (absolute) => splitMakeLines(dir.text(path.posix.relative(folder, absolute))),
    environment: () => undefined,
  };
  const makefile = new Makefile({ folder, files: [file], goals: [], overrides: {} }, inputs);
  const scope = makefile.scope((_, ask) => ask(inputs));
  const linesOf = (target: string) =>
    (makefile.rules.get(target) ?? []).flatMap((rule) => [
      ...rule.prerequisites
        .filter((name) => makefile.rules.has(name))
        .map((name) => `make ${name}`),
      ...expandRecipe(target, rule, makefile.targetScope(target, scope)).lines,
    ]);
  // `$(CURDIR)` is absolute, and a step's folder is relative.
  const relative = (line: string) => asShell(line.replaceAll(folder, "."));
  return new Map(
    [...makefile.rules.keys()].map((name) => [name, () => linesOf(name).map(relative)]),
  );
}

export function justRecipes(dir: Directory, file: string): Tasks {
  const justfile = parseJustfile(dir.text(file));
  const tasks: Tasks = new Map();
  for (const { name, attributes, parameters, dependencies, body } of justfile.recipes) {
    const needsValue = parameters.some(({ fallback, mayBeEmpty }) => !fallback && !mayBeEmpty);
    // A recipe for Windows has a twin of the same name for the other systems.
    if (needsValue || attributes.includes("[windows]")) continue;
    tasks.set(name, () => {
      const values = new Map<string, string>();
      const call = (called: string) => (called === "just_executable" ? "just" : UNKNOWN);
      const scope = justScope(values, justfile, call);
      for (const one of parameters) values.set(one.name, evaluateJust(one.fallback ?? "", scope));
      const lines = expandJustBody(body, scope).map((line) => asShell(line.replace(/^[@-]+/, "")));
      const own = lines[0]?.startsWith("#!") ? [lines.join("\n")] : lines;
      return [...dependencies.map(([needed]) => `just ${needed}`), ...own];
    });
  }
  return tasks;
}

/** Leaves out what only a run could tell. If that is the whole line, it still runs something. */
const asShell = (line: string): string =>
  line.trim() === UNKNOWN ? "$UNKNOWN" : line.replaceAll(UNKNOWN, "");
