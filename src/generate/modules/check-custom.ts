// Validates the answers under `custom`. Otherwise a typo there would silently fall back to the default.

import { suggest } from "../../shared/input/suggest.ts";
import type { Problem } from "../../shared/input/yaml.ts";
import { isRecord, valueAt } from "../../shared/narrow.ts";
import type { Answers } from "../answers/schema.ts";
import type { Catalog, Module } from "./catalog.ts";
import type { OwnQuestion } from "./manifest.ts";
import { customKeys, ownQuestions } from "./manifest-values.ts";

export function customProblems(answers: Answers, { modules }: Catalog): Problem[] {
  return modules.flatMap((module) => [
    ...unknownKeys(answers, module),
    ...[...ownQuestions(module)].flatMap(([key, question]) => {
      const message = whyWrong(valueAt(answers, key.split(".")), question);
      return message && key.startsWith("custom.") ? { path: key.split("."), message } : [];
    }),
  ]);
}

function unknownKeys({ custom = {} }: Answers, module: Module): Problem[] {
  const [given, known] = [custom[module.name], customKeys(module)];
  if (given === undefined || !known) return [];
  const path = ["custom", module.name];
  if (!isRecord(given))
    return [{ path, message: `must be a set of key: value lines, such as ${known[0]}: ….` }];
  return Object.keys(given)
    .filter((key) => !known.includes(key))
    .map((key) => ({ path: [...path, key], message: `is not a key. ${suggest(key, known)}` }));
}

function whyWrong(answer: unknown, { choices, default: usual }: OwnQuestion): string | undefined {
  if (answer === undefined) return undefined;
  if (typeof usual === "boolean")
    return typeof answer === "boolean" ? undefined : "must be true or false.";
  if (typeof answer === "object") return "must be text. Put it in quotes.";
  if (choices && !choices.includes(String(answer)))
    return `cannot be ${JSON.stringify(answer)}. ${suggest(String(answer), choices)}`;
  return undefined;
}
