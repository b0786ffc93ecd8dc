import { log } from "@clack/prompts";
import type { Answers } from "../../generate/answers/schema.ts";
import { lacksTest } from "../../generate/detect/detect.ts";
import type { Found } from "../../generate/detect/found.ts";
import {
  type Catalog,
  type Module,
  presetModules,
  withNeeds,
} from "../../generate/modules/catalog.ts";
import type { OwnQuestion } from "../../generate/modules/manifest.ts";
import { answerKey, ownQuestions } from "../../generate/modules/manifest-values.ts";
import { openDisk } from "../../generate/plan/disk.ts";
import { personalToEdit } from "../../generate/plan/personal-settings.ts";
import { reachableModels } from "../../pi/available-models.ts";
import { findPi } from "../../pi/locate.ts";
import { foundText } from "../report/found.ts";
import { begin } from "./ask.ts";
import { askOwn } from "./own-question.ts";
import { QUESTIONS } from "./questions.ts";
import type { Replies } from "./replies.ts";

/** The project that is asked about, the modules on offer, and the Pi that --pi names. */
export interface Setting {
  root: string;
  catalog: Catalog;
  pi?: string;
  /** Where the detected answers came from. */
  found?: Found[];
}

/** The whole interview for a new harness. `detected` holds the defaults, and the modules if flags named them. */
export function interview(detected: Answers, setting: Setting): Promise<Answers & Replies> {
  const { catalog, found = [] } = setting;
  begin();
  // The guard's question shows its own.
  const shown = found.filter(({ key }) => !key.startsWith("guard."));
  if (shown.length > 0) log.info(foundText(shown));

  // Until the modules are chosen, ask only what even the smallest preset needs.
  const keysFor = ({ modules }: Answers) => [
    "name",
    ...(lacksTest(detected, catalog) ? ["commands"] : []),
    ...questionsOf(withNeeds(catalog, modules ?? presetModules(catalog, "minimal"))),
    ...(modules ? [] : ["modules"]),
  ];
  return askAll(detected, keysFor, setting);
}

/** The keys that these modules ask about. */
export const questionsOf = (modules: Module[]): string[] =>
  modules.flatMap(({ name, questions }) =>
    questions.map((one) => (typeof one === "string" ? one : answerKey(name, one))),
  );

/** The question for a key, if it is a module's own. */
export const ownQuestion = ({ modules }: Catalog, key: string): OwnQuestion | undefined =>
  modules.flatMap((module) => ownQuestions(module).get(key) ?? []).at(-1);

/** Asks each key once. `keysFor` is asked again after every answer, since one answer can bring more questions. */
export async function askAll(
  start: Answers,
  keysFor: (answers: Answers) => string[],
  { root, catalog, pi, found = [] }: Setting,
): Promise<Answers & Replies> {
  // Pi takes a second to start, so it is asked for its models while the user answers the first questions.
  const finished = new AbortController();
  const asksModels = keysFor(start).includes("routing");
  // A file that the models cannot be saved in stops the interview now, not after its last question.
  if (asksModels) personalToEdit(openDisk(root));
  const command = asksModels ? findPi(pi) : undefined;
  const models = command ? reachableModels(command, finished.signal) : [];
  const context = { root, catalog, found, models };

  let answers = start;
  const asked = new Set<string>();
  const next = () => keysFor(answers).find((key) => !asked.has(key));
  try {
    for (let key = next(); key; key = next()) {
      asked.add(key);
      const own = ownQuestion(catalog, key);
      const replies = own
        ? await askOwn(own, key, answers)
        : await QUESTIONS[key]?.(answers, context);
      answers = { ...answers, ...replies };
    }
    return answers;
  } finally {
    finished.abort();
  }
}
