import { isDeepStrictEqual } from "node:util";
import { attempt } from "../../shared/disk.ts";
import { editYaml, yamlValue } from "../../shared/input/yaml-value.ts";
import { asRecord } from "../../shared/narrow.ts";
import { ANSWERS } from "../../shared/paths.ts";
import { withKey, withoutKey } from "../answers/layout.ts";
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
  const had = new Set(Object.keys(raw));
  for (const key of Object.keys({ ...before, ...changes })) {
    if (isDeepStrictEqual(changes[key], asRecord(before)[key])) continue;
    if (key in changes) raw[key] = changes[key];
    else delete raw[key];
  }
  const comeOrGo = [...new Set([...had, ...Object.keys(raw)])].filter(
    (key) => had.has(key) !== key in raw,
  );
  return editYaml(
    comeOrGo.reduce((now, key) => laidOut(now, key, raw[key]), text),
    raw,
  );
}

/** Where the user's own layout gives the lines another meaning, the key is left to `editYaml`. */
function laidOut(text: string, key: string, value: unknown): string {
  const edited = value === undefined ? withoutKey(text, key) : withKey(text, key, value);
  const { [key]: _, ...others } = asRecord(yamlValue(text));
  const wanted = value === undefined ? others : { ...others, [key]: value };
  return isDeepStrictEqual(
    attempt(() => yamlValue(edited)),
    wanted,
  )
    ? edited
    : text;
}
