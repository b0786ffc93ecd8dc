import { isDeepStrictEqual } from "node:util";
import { editYaml, yamlValue } from "../merge/yaml.ts";
import { ANSWERS } from "../paths.ts";
import type { Catalog } from "../render/modules.ts";
import { parseAnswers } from "./check.ts";
import type { AnswerFields, Answers } from "./schema.ts";

/** Changes some keys of the answers file. The user's comments, and every other line, stay as they are. */
export function editAnswers(
  text: string,
  catalog: Catalog,
  change: (answers: Answers) => AnswerFields,
): string {
  const before = parseAnswers(text, ANSWERS, catalog);
  const changes = JSON.parse(JSON.stringify({ ...before, ...change(before) }));
  const raw = Object(yamlValue(text));
  for (const key of Object.keys({ ...before, ...changes })) {
    if (isDeepStrictEqual(changes[key], Object(before)[key])) continue;
    if (key in changes) raw[key] = changes[key];
    else delete raw[key];
  }
  return editYaml(text, raw);
}
