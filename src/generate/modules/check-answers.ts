// What the schema cannot see: answers that are fine alone and wrong together.

import { placeholderProblem } from "../../runtime/engine/placeholder-arguments.ts";
import { nearest, suggest } from "../../shared/input/suggest.ts";
import { type Problem, parseYaml } from "../../shared/input/yaml.ts";
import { ANSWERS } from "../../shared/paths.ts";
import { choreParameters } from "../answers/actions.ts";
import { checksOf, USUAL_COMMANDS } from "../answers/checks.ts";
import { type Answers, answersSchema } from "../answers/schema.ts";
import { readAnswersText, requireAnswers } from "../answers/stored.ts";
import type { Catalog } from "./catalog.ts";
import { customProblems } from "./check-custom.ts";
import { guardSize } from "./check-guard.ts";
import {
  reservedCommands,
  reservedProjectNames,
  reservedTools,
  type Taken,
  viewTool,
} from "./names.ts";

export function parseAnswers(text: string, file: string, catalog: Catalog): Answers {
  return parseYaml(text, file, answersSchema, (answers) =>
    CHECKS.flatMap((check) => check(answers, catalog)),
  );
}

/** Undefined if the project has none. */
export function readAnswers(root: string, catalog: Catalog): Answers | undefined {
  const text = readAnswersText(root);
  return text === undefined ? undefined : parseAnswers(text, ANSWERS, catalog);
}

export const requiredAnswers = (root: string, catalog: Catalog): Answers =>
  parseAnswers(requireAnswers(readAnswersText(root)), ANSWERS, catalog);

const CHECKS: ((answers: Answers, catalog: Catalog) => Problem[])[] = [
  unknownModules,
  collisions,
  ceiling,
  actions,
  chores,
  commandNames,
  doneChecks,
  guardSize,
  customProblems,
];

function unknownModules({ modules = [] }: Answers, catalog: Catalog): Problem[] {
  const known = catalog.modules.map((module) => module.name);
  const dropped = catalog.pinned
    ? " If the team's repository has dropped it, take it out of this list."
    : "";
  return modules.flatMap((name, index) => {
    const message = `${name} is not a module. ${suggest(name, known)}${dropped}`;
    return known.includes(name) ? [] : { path: ["modules", index], message };
  });
}

function collisions(answers: Answers, catalog: Catalog): Problem[] {
  const tools = reservedTools(catalog).set(viewTool(answers.name ?? ""), "the tool for views");
  const problems = [
    ...repeats(["prompts"], answers.prompts, reservedCommands(catalog)),
    ...repeats(["tools", "actions"], answers.tools?.actions, tools),
    ...repeats(["skills"], answers.skills),
    ...repeats(["chains"], answers.chains),
    ...repeats(["leads"], answers.leads),
  ];
  const holder = reservedProjectNames(catalog, answers).get(answers.name ?? "");
  const message = `would be the command /${answers.name}, which is taken by ${holder}. Choose another name.`;
  return holder ? [{ path: ["name"], message }, ...problems] : problems;
}

function repeats(
  list: string[],
  entries: { name: string }[] = [],
  taken: Taken = new Map(),
): Problem[] {
  return entries.flatMap(({ name }, index) => {
    const holder = taken.get(name);
    taken.set(name, "an earlier entry");
    return holder
      ? {
          path: [...list, index, "name"],
          message: `${name} is taken by ${holder}. Choose another name.`,
        }
      : [];
  });
}

function ceiling({ routing }: Answers): Problem[] {
  const { contextCeiling, contextWindow } = routing?.local ?? {};
  if (!contextCeiling || (contextWindow && contextCeiling < contextWindow)) return [];
  const message = contextWindow
    ? `must be below contextWindow (${contextWindow}). Lower it.`
    : "needs contextWindow beside it. `pi --list-models` shows the model's window.";
  return [{ path: ["routing", "local", "contextCeiling"], message }];
}

function commandNames({ commands = {} }: Answers): Problem[] {
  const seen = [...USUAL_COMMANDS];
  return Object.keys(commands).flatMap((name) => {
    if (USUAL_COMMANDS.includes(name)) return [];
    const twin = seen.find((other) => other.toLowerCase() === name.toLowerCase());
    seen.push(name);
    const message = twin
      ? `differs from ${twin} only in letter case. Did you mean ${twin}?`
      : !/^[\p{L}\d][\p{L}\d:._ -]{0,47}$/u.test(name) &&
        "must be up to 48 letters and digits, joined by - _ . or :, such as test:unit.";
    return message ? { path: ["commands", name], message } : [];
  });
}

function doneChecks(answers: Answers, catalog: Catalog): Problem[] {
  const chosen = catalog.modules.filter(({ name }) => answers.modules?.includes(name) ?? true);
  const known = Object.keys(
    Object.assign({}, ...chosen.map(({ defaults }) => defaults?.commands), answers.commands),
  ).map((name) => name.toLowerCase());
  const checks = checksOf(answers);
  return checks.flatMap(({ name, paths = [] }, index): Problem | [] => {
    const path = ["done", "checks", index];
    if (!known.includes(name)) {
      const meant = !USUAL_COMMANDS.includes(name) && nearest(name, known, 2);
      const fix = meant ? `Did you mean ${meant}?` : "Add it there, or remove it here.";
      return { path, message: `${name} is not in commands. ${fix}` };
    }
    // A plain name twice has always meant once.
    const twins = checks.filter((other) => other.name === name);
    if (twins[0] !== checks[index] && twins.some((twin) => twin.paths))
      return { path, message: `${name} is here twice. Keep one, with all its paths.` };
    if (paths.length > 0 && paths.every((glob) => glob.startsWith("!")))
      return {
        path,
        message: `${name} has only exceptions, so it would never run. Put "**" first.`,
      };
    return [];
  });
}

function actions({ tools }: Answers): Problem[] {
  return (tools?.actions ?? []).flatMap(({ run, parameters = {} }, index) => {
    const names = Object.keys(parameters);
    const unused = names.find((name) => !run.includes(`{${name}}`));
    const message = unused
      ? `never uses the parameter ${unused}. Write {${unused}} where its value goes.`
      : placeholderProblem(run, names);
    return message ? { path: ["tools", "actions", index, "run"], message } : [];
  });
}

function chores(answers: Answers): Problem[] {
  return Object.entries(answers.chores ?? {}).flatMap(([chore, run = ""]) => {
    const message = placeholderProblem(run, choreParameters(run));
    return message ? { path: ["chores", chore], message } : [];
  });
}
