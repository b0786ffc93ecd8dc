// Judges a guard's rules, as strictly as the guard that reads them.

import { tooLargeToParse } from "../../guard/rules/limits.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { attempt } from "../../shared/disk.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { asRecord } from "../../shared/narrow.ts";
import type { Judgement } from "../judgement.ts";
import { broken, built, design, lineWith, placeholderIn, refused, unknown } from "../judgement.ts";
import { parseData } from "./data.ts";
import { type Harness, readerOf } from "./harness.ts";
import { isBuiltOn, type Program, parsesYaml, uses } from "./program.ts";

export function readRules(file: string, text: string, harness: Harness): Judgement {
  const guard = readerOf(file, harness);
  const isOurs = guard ? isBuiltOn(guard, "guard-session") : harness.records.lock.has(file);
  const oversize = isOurs && tooLargeToParse(text);
  if (oversize) return refused(oversize, oversize.line);
  const { value, fault } = parseData(file, text);
  if (isOurs) {
    const { mistake } = parseRules(text, () => value);
    if (fault) return fault;
    if (mistake) return refused(mistake, mistake.line);
    return placeholderIn(text) ?? built("Its keys and patterns are valid.");
  }

  if (fault && (!guard || file.endsWith(".json") || parsesYaml(guard))) return fault;
  if (!guard) {
    return harness.hasOtherCode
      ? unknown(
          "rules-not-read",
          "No extension of this project reads it.",
          "Check that a package or a global extension does.",
        )
      : design(
          "rules-not-read",
          "No extension reads it, and no code of this project names it, so these rules guard nothing.",
          "Add a guard: `npx create-harness add guard`.",
        );
  }
  const isEmpty = (rules: unknown) =>
    rules === null || (Array.isArray(rules) && rules.length === 0);
  if (!fault && sectionsOf(value).every(isEmpty))
    return design("no-content", "It holds no rules.", "List what the guard must protect.");
  return (
    misspeltKey(text, guard) ??
    badPattern(value, text, guard) ??
    placeholderIn(text) ??
    built(`${guard.entry} reads it.`)
  );
}

const sectionsOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : Object.values(asRecord(value));

/** A key that the guard never mentions, one slip away from a key that it does and that the file lacks. */
function misspeltKey(text: string, guard: Program): Judgement | undefined {
  const known = new Set(
    guard.sources.flatMap(({ names, strings, patterns }) =>
      [...names, ...strings, ...patterns].flatMap((part) => part.match(/[\w-]+/g) ?? []),
    ),
  );
  const keys = [...text.matchAll(/^([A-Za-z][\w-]{5,}):/gm)].map(([, key = ""]) => key);
  const unused = [...known].filter((word) => !keys.includes(word));
  for (const key of keys.filter((key) => !known.has(key))) {
    const meant = nearest(key, unused, key.length > 9 ? 2 : 1);
    if (meant)
      return broken(
        "invalid-value",
        `${guard.entry} never reads the key ${key}.`,
        `Did you mean ${meant}?`,
        lineWith(text, `${key}:`),
      );
  }
  return undefined;
}

function badPattern(value: unknown, text: string, guard: Program): Judgement | undefined {
  const patterns = sectionsOf(value)
    .flat()
    .map((rule) => asRecord(rule).pattern)
    .filter((pattern) => typeof pattern === "string");
  const bad = patterns.find(
    (pattern) => !attempt(() => new RegExp(pattern.replace(/^\(\?i\)/, ""))),
  );
  if (bad === undefined || !uses(guard, /^RegExp$/)) return undefined;
  return broken(
    "invalid-value",
    "A pattern is not a valid regular expression.",
    "Fix the pattern.",
    lineWith(text, bad),
  );
}
