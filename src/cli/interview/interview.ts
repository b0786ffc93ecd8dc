import { log } from "@clack/prompts";
import type { Answers, Routing } from "../../generate/answers/schema.ts";
import { lacksTest } from "../../generate/detect/detect.ts";
import type { Found } from "../../generate/detect/found.ts";
import type { ProjectFiles } from "../../generate/detect/project-files.ts";
import type { Imported } from "../../generate/import/import.ts";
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
import { isWorthLearning } from "../offers.ts";
import { foundText, isForGuard } from "../report/found.ts";
import { begin } from "./ask.ts";
import { isDoneWorthAsking } from "./done.ts";
import { offerImport } from "./import.ts";
import { offerLearn } from "./learn.ts";
import { askOwn } from "./own-question.ts";
import { type Context, QUESTIONS } from "./questions.ts";
import type { Replies } from "./replies.ts";

/** The project that is asked about, the modules on offer, and the Pi that --pi names. */
export interface Setting {
  root: string;
  catalog: Catalog;
  pi?: string;
  /** Where the detected answers came from. */
  found?: Found[];
}

export interface Interviewed {
  answers: Answers;
  personal?: Routing;
  imported?: Imported;
  /** Whether `learn` is to run once the harness is written. Absent: it was not offered. */
  learns?: boolean;
}

/** The whole interview for a new harness. `detected` holds the defaults, and the modules if flags named them. */
export function interview(
  detected: Answers,
  setting: Setting,
  files: ProjectFiles,
  { dryRun = false },
): Promise<Interviewed> {
  const { root, catalog, found = [] } = setting;
  begin();
  // These have questions that show them.
  const shown = found.filter((one) => !isForGuard(one) && one.key !== "conventions");
  if (shown.length > 0) log.info(foundText(shown));

  // Until the modules are chosen, ask only what even the smallest preset needs.
  const keysFor = (answers: Answers) => [
    "name",
    ...(lacksTest(detected, catalog) ? ["commands"] : []),
    ...questionsOf(withNeeds(catalog, answers.modules ?? presetModules(catalog, "minimal"))),
    ...(answers.modules ? [] : ["modules"]),
    ...(answers.modules && isDoneWorthAsking(answers, setting) ? ["done"] : []),
  ];
  // A dry run spends nothing.
  const mayLearn = (answers: Answers) => !dryRun && isWorthLearning(files, answers);
  const needsModels = keysFor(detected).includes("routing") || mayLearn(detected);
  return withModels(setting, needsModels, async (models) => {
    const { personal, ...replies } = await askEach(detected, keysFor, setting, models);
    const imported = await offerImport(root, replies, catalog);
    const answers = { ...replies, ...imported?.answers };
    const canLearn = mayLearn(answers) && (await models).length > 0;
    return { answers, personal, imported, learns: canLearn ? await offerLearn() : undefined };
  });
}

/** The keys that these modules ask about. */
export const questionsOf = (modules: Module[]): string[] =>
  modules.flatMap(({ name, questions }) =>
    questions.map((one) => (typeof one === "string" ? one : answerKey(name, one))),
  );

/** The question for a key, if it is a module's own. */
export const ownQuestion = ({ modules }: Catalog, key: string): OwnQuestion | undefined =>
  modules.flatMap((module) => ownQuestions(module).get(key) ?? []).at(-1);

export const askAll = (
  start: Answers,
  keys: string[],
  setting: Setting,
): Promise<Answers & Replies> =>
  withModels(setting, keys.includes("routing"), (models) =>
    askEach(start, () => keys, setting, models),
  );

/** Pi takes a second to start, so it is asked for its models while the user answers the first questions. */
async function withModels<T>(
  { pi }: Setting,
  areNeeded: boolean,
  work: (models: Context["models"]) => Promise<T>,
): Promise<T> {
  const finished = new AbortController();
  const command = areNeeded ? findPi(pi) : undefined;
  try {
    return await work(command ? reachableModels(command, finished.signal) : []);
  } finally {
    finished.abort();
  }
}

/** Asks each key once. `keysFor` is asked again after every answer, since one answer can bring more questions. */
async function askEach(
  start: Answers,
  keysFor: (answers: Answers) => string[],
  { root, catalog, found = [] }: Setting,
  models: Context["models"],
): Promise<Answers & Replies> {
  // A file that the models cannot be saved in stops the interview now, not after its last question.
  if (keysFor(start).includes("routing")) personalToEdit(openDisk(root));
  const context = { root, catalog, found, models };

  let answers = start;
  const asked = new Set<string>();
  const next = () => keysFor(answers).find((key) => !asked.has(key));
  for (let key = next(); key; key = next()) {
    asked.add(key);
    const own = ownQuestion(catalog, key);
    const replies = own
      ? await askOwn(own, key, answers)
      : await QUESTIONS[key]?.(answers, context);
    answers = { ...answers, ...replies };
  }
  return answers;
}
