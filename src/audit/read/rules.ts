// Judges a guard's rules, as strictly as the guard that reads them.

import { nearest } from "../../input/suggest.ts";
import { attempt } from "../../runtime/rules/disk.ts";
import { parseRules } from "../../runtime/rules/rules.ts";
import { type Harness, readerOf } from "./harness.ts";
import { type Program, parsesYaml, runsOurs, uses } from "./program.ts";
import {
  broken,
  built,
  design,
  lineWith,
  placeholderIn,
  refused,
  unknown,
  type Verdict,
} from "./verdict.ts";
import { parseData } from "./yaml.ts";

export function readRules(file: string, text: string, harness: Harness): Verdict {
  const guard = readerOf(file, harness);
  const { value, fault } = parseData(file, text);
  if (guard ? runsOurs(guard, "guard/rules") : harness.records.lock.has(file)) {
    const [, line, message] =
      /^\S+:(\d+) {2}(.*)/s.exec(parseRules(text, () => value).problem ?? "") ?? [];
    return (
      fault ??
      (message
        ? refused(message, Number(line))
        : (placeholderIn(text) ?? built("Its keys and patterns are valid.")))
    );
  }

  if (fault && (!guard || file.endsWith(".json") || parsesYaml(guard))) return fault;
  if (!guard) {
    const mayBeRead =
      harness.packages.length > 0 || harness.files.shape(`${harness.global.folder}/extensions`);
    return mayBeRead
      ? unknown(
          "No extension of this project reads it.",
          "Check that a package or a global extension does.",
        )
      : design(
          "No extension reads it, so nothing is guarded.",
          "Add a guard: `npx create-harness add guard`.",
        );
  }
  if (
    !fault &&
    Object.values(Object(value)).every((rules) => rules === null || Object(rules).length === 0)
  ) {
    return design("It holds no rules.", "List what the guard must protect.");
  }
  return (
    misspeltKey(text, guard) ??
    badPattern(value, text, guard) ??
    placeholderIn(text) ??
    built(`${guard.entry} reads it.`)
  );
}

/** A key that the guard never mentions, one slip away from a key that it does and that the file lacks. */
function misspeltKey(text: string, guard: Program): Verdict | undefined {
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
        `${guard.entry} never reads the key ${key}.`,
        `Did you mean ${meant}?`,
        lineWith(text, `${key}:`),
      );
  }
  return undefined;
}

function badPattern(value: unknown, text: string, guard: Program): Verdict | undefined {
  const patterns = Object.values(Object(value))
    .flat()
    .map((rule) => Object(rule).pattern)
    .filter((pattern) => typeof pattern === "string");
  const bad = patterns.find(
    (pattern) => !attempt(() => new RegExp(pattern.replace(/^\(\?i\)/, ""))),
  );
  if (bad === undefined || !uses(guard, /^RegExp$/)) return undefined;
  return broken(
    "A pattern is not a valid regular expression.",
    "Fix the pattern.",
    lineWith(text, bad),
  );
}
