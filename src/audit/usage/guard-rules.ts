// Which rule a stored decision of the guard was about. The label comes from the rules file, never from the session.

import { GROUPS } from "../../guard/rules/activity.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { PATH_KEYS } from "../../guard/rules/rules-format.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";

/** What the guard holds to whatever its rules say, by the words of its reason. */
const BUILT_IN: [label: string, words: string][] = [
  ["a folder that is not in disposablePaths", "(not in disposablePaths)"],
  [".pi/ is always guarded", "(.pi/ is always guarded)"],
  ["a change to the harness", "which is part of the harness"],
  ["the home folder is always guarded", "(the home folder is always guarded)"],
];

/** Gives a function from a decision's reason to the rules that it names. */
export function rulesNamedBy(rulesText: string): (reason: string) => string[] {
  const rules = parseRules(rulesText, yamlValue, { lenient: true });
  const known: [label: string, words: string][] = [
    ...PATH_KEYS.flatMap((key) =>
      rules[key].map((glob): [string, string] => [`${key}: ${glob}`, `(${key}: ${glob})`]),
    ),
    ...GROUPS.map((group): [string, string] => [`askBefore: ${group}`, `(askBefore: ${group})`]),
    ...rules.bashToolPatterns.map(({ reason }): [string, string] => [
      `bashToolPatterns: ${reason}`,
      `${reason} (bashToolPatterns)`,
    ]),
    ...BUILT_IN,
  ];
  return (reason) => {
    const labels = known.filter(([, words]) => reason.includes(words)).map(([label]) => label);
    if (labels.length > 0) return [...new Set(labels)];
    const key = [...PATH_KEYS, "bashToolPatterns"].find((name) => reason.includes(`(${name}`));
    return [key ? `${key}: a rule that the file does not have now` : OTHER];
  };
}

export const OTHER = "other";
