import { isDeepStrictEqual } from "node:util";
import { editYaml, yamlValue } from "../../shared/input/yaml-value.ts";
import { asRecord } from "../../shared/narrow.ts";
import { ANSWERS } from "../../shared/paths.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import { requireAnswers } from "../answers/stored.ts";
import type { Catalog } from "./catalog.ts";
import { parseAnswers } from "./check-answers.ts";

/** Changes some keys of the answers file. The user's comments, and every other line, stay as they are. */
export function editAnswers(
  current: string | undefined,
  catalog: Catalog,
  change: (answers: Answers) => AnswerFields,
): string {
  const text = requireAnswers(current);
  const before = parseAnswers(text, ANSWERS, catalog);
  const changes = JSON.parse(JSON.stringify({ ...before, ...change(before) }));
  const raw = asRecord(yamlValue(text));
  for (const key of Object.keys({ ...before, ...changes })) {
    if (isDeepStrictEqual(changes[key], asRecord(before)[key])) continue;
    if (key in changes) raw[key] = changes[key];
    else delete raw[key];
  }
  return editYaml(text, raw);
}
