// Holds a call's texts against `bashToolPatterns`.
import type { Activity } from "../rules/activity.ts";
import type { Pattern } from "../rules/rules-format.ts";
import { interruptible, SHORT_TEXT } from "../shell/deadline.ts";

/** Those of the default rules, which cannot run away on a short text. */
export const OWN_PATTERNS = new Set(
  [
    /\bDROP\s+(?!NOT NULL|DEFAULT|CONSTRAINT)\w/,
    /\bDELETE\s+(\w+\s+)?FROM\b/,
    /\bTRUNCATE\s+[\w"`]/,
    /^(curl|wget)\b.*\| (sudo (-\S+ )*)?(ba|z|da)?sh\b/,
    /^(create-)?harness (remove\b|.* --force)/,
  ].map(({ source }) => source),
);

export function patternMatches(patterns: Pattern[], texts: Activity["texts"]) {
  const mayTakeLong =
    texts.some(({ text }) => text.length > SHORT_TEXT) ||
    (texts.length > 0 && patterns.some(({ regex }) => !OWN_PATTERNS.has(regex.source)));
  return interruptible(mayTakeLong, () =>
    patterns.flatMap((pattern) => {
      const { regex, anyCase, onlySql } = pattern;
      return texts
        .filter(({ kind, text }) =>
          kind === "sql" ? anyCase.test(text) : !onlySql && regex.test(text),
        )
        .map((found) => ({ ...pattern, ...found }));
    }),
  );
}
