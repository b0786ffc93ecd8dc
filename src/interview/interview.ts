import { intro, log } from "@clack/prompts";
import type { Answers } from "../answers/schema.ts";
import { findPi } from "../pi/locate.ts";
import { type PiModel, reachableModels } from "../pi/models.ts";
import { type Catalog, type Module, presetModules, withNeeds } from "../render/modules.ts";
import { printable } from "../report/style.ts";
import { QUESTIONS } from "./questions.ts";

/** The project that is asked about, the modules on offer, and the Pi that --pi names. */
export interface Setting {
  root: string;
  catalog: Catalog;
  pi?: string;
}

/** The whole interview for a new harness. `detected` holds the defaults, and the modules if flags named them. */
export function interview(detected: Answers, setting: Setting): Promise<Answers> {
  const { catalog } = setting;
  intro("create-harness");
  const { stack, commands } = detected;
  const found = [
    stack &&
      `Found a ${stack.language} project${stack.packageManager ? ` (${stack.packageManager})` : ""}`,
    commands?.test && `Test: ${commands.test}`,
    commands?.lint && `Lint: ${commands.lint}`,
  ].filter((line) => typeof line === "string");
  if (found.length > 0) log.info(found.map(printable).join("\n"));

  // Until the modules are chosen, ask only what even the smallest preset needs.
  const keysFor = ({ modules }: Answers) => [
    "name",
    ...questionsOf(withNeeds(catalog, modules ?? presetModules(catalog, "minimal"))),
    ...(modules ? [] : ["modules"]),
  ];
  return askAll(detected, keysFor, setting);
}

export const questionsOf = (modules: Module[]): string[] =>
  modules.flatMap((module) => module.questions);

/** Asks each key once. `keysFor` is asked again after every answer, since one answer can bring more questions. */
export async function askAll(
  start: Answers,
  keysFor: (answers: Answers) => string[],
  { root, catalog, pi }: Setting,
): Promise<Answers> {
  // Pi takes a second to start, so it is asked for its models while the user answers the first questions.
  const finished = new AbortController();
  const command = keysFor(start).includes("routing") ? findPi(pi) : undefined;
  const models: Promise<PiModel[]> = command
    ? reachableModels(command, finished.signal)
    : Promise.resolve([]);

  let answers = start;
  const asked = new Set<string>();
  const next = () => keysFor(answers).find((key) => !asked.has(key));
  try {
    for (let key = next(); key; key = next()) {
      asked.add(key);
      answers = {
        ...answers,
        ...(await QUESTIONS[key]?.(answers, { root, catalog, models: () => models })),
      };
    }
    return answers;
  } finally {
    finished.abort();
  }
}
