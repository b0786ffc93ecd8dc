import manifest from "../../../package.json" with { type: "json" };
import { isRecord } from "../../shared/narrow.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { type Catalog, type Module, withNeeds } from "./catalog.ts";
import { ownQuestions } from "./manifest-values.ts";

export type Values = Answers & { has: Record<string, boolean> };

/** What templates see: the answers over the modules' defaults, `has.<module>`, and this release's version. */
export function templateValues(answers: Answers, modules: Module[]): Values {
  const has = Object.fromEntries(modules.map((module) => [module.name, true]));
  const release = { version: manifest.version };
  const layers = [
    ...modules.flatMap((module) => [module.defaults, ...defaultAnswers(module)]),
    answers,
    { has, release },
  ];
  return layers.reduce<unknown>((lower, upper) => over(lower, upper), {
    name: "project",
  }) as Values;
}

/** The same, for the modules that the answers choose. */
export const withDefaults = (answers: Answers, catalog: Catalog): Values =>
  templateValues(answers, withNeeds(catalog, answers.modules));

const defaultAnswers = (module: Module): unknown[] =>
  [...ownQuestions(module)].map(([key, question]) =>
    nested(key, question.default ?? question.choices?.[0]),
  );

/** `a.b` and 1 give `{ a: { b: 1 } }`. An absent value gives nothing. */
const nested = (key: string, value: unknown): unknown =>
  value === undefined
    ? {}
    : key.split(".").reduceRight<unknown>((inner, name) => ({ [name]: inner }), value);

/** The answers with one more. */
export const withAnswer = <T extends AnswerFields>(answers: T, key: string, value: unknown): T =>
  over(answers, nested(key, value)) as T;

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((entry) => typeof entry === "string");

/** Maps merge by key and lists of text add up, so a project's conventions join its team's. All else is replaced. */
function over(lower: unknown, upper: unknown, addsUp = true): unknown {
  if (addsUp && isTexts(lower) && isTexts(upper)) return [...new Set([...lower, ...upper])];
  if (!isRecord(lower) || !isRecord(upper)) return upper ?? lower;
  return Object.fromEntries(
    Object.keys({ ...lower, ...upper }).map((key) => [
      key,
      // A list of models is an order of choice, so the project's replaces the team's.
      over(lower[key], upper[key], addsUp && key !== "routing"),
    ]),
  );
}
