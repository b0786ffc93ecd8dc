// Matches a call's commands, SQL and inline code against `bashToolPatterns`.
import type { Text } from "../rules/activity.ts";
import type { Pattern } from "../rules/rules-format.ts";
import { interruptible, SHORT_TEXT } from "../shell/deadline.ts";

/** The default rules' patterns, which cannot backtrack for long on a short text. */
export const OWN_PATTERNS = new Set(
  [
    /\bDROP\s+(?!NOT NULL|DEFAULT|CONSTRAINT)\w/,
    /\bDELETE\s+(\w+\s+)?FROM\b/,
    /\bTRUNCATE\s+[\w"`]/,
    /^(curl|wget)\b.*\| (sudo (-\S+ )*)?(ba|z|da)?sh\b/,
    /^(create-)?harness (remove\b|.* --force)/,
  ].map(({ source }) => source),
);

export function patternMatches(patterns: Pattern[], texts: Text[]) {
  const mayTakeLong =
    texts.some(({ text }) => text.length > SHORT_TEXT) ||
    (texts.length > 0 && patterns.some(({ regex }) => !OWN_PATTERNS.has(regex.source)));
  return interruptible(mayTakeLong, () =>
    patterns.flatMap((pattern) =>
      texts.filter((text) => matches(pattern, text)).map((found) => ({ ...pattern, ...found })),
    ),
  );
}

function matches({ regex, anyCase, onlySql, onlyTyped }: Pattern, found: Text): boolean {
  const { kind, text, script, indirect } = found;
  if (!onlyTyped) return kind === "sql" ? anyCase.test(text) : !onlySql && regex.test(text);
  const matched = kind === "command" && !script ? regex.exec(text)?.[0] : undefined;
  // "Never run pytest" often goes on "use `uv run pytest`". "Never run rails db:reset" means it however rails is started.
  return matched !== undefined && (!indirect || matched.trim().includes(" "));
}
