// Which rule a stored decision of the guard was about. The label comes from the rules file, never from the session.

import { GROUPS, HABITS } from "../../guard/rules/activity.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { PATH_KEYS } from "../../guard/rules/rules-format.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";

/** What the guard holds to whatever its rules say, by the words of its reason. */
const BUILT_IN = {
  "a folder that is not in disposablePaths": "(not in disposablePaths)",
  ".pi/ is always guarded": "(.pi/ is always guarded)",
  "a change to the harness": "which is part of the harness",
  "the home folder is always guarded": "(the home folder is always guarded)",
};

/** Gives a function from a decision's reason to the rules that it names. */
export function rulesNamedBy(rulesText: string): (reason: string) => string[] {
  const rules = parseRules(rulesText, yamlValue, { lenient: true });
  const known = new Map<string, string>();
  const listed = PATH_KEYS.flatMap((key) => rules[key].map((glob) => `${key}: ${glob}`));
  for (const label of [...listed, ...[...GROUPS, ...HABITS].map((group) => `askBefore: ${group}`)])
    known.set(label, `(${label})`);
  for (const { reason } of rules.bashToolPatterns)
    known.set(`bashToolPatterns: ${reason}`, `${reason} (bashToolPatterns)`);
  return (reason) => {
    const named = [...known, ...Object.entries(BUILT_IN)].filter(([, words]) =>
      reason.includes(words),
    );
    if (named.length > 0) return named.map(([label]) => label);
    const key = [...PATH_KEYS, "bashToolPatterns"].find((name) => reason.includes(`(${name}`));
    return [key ? `${key}: a rule that the file does not have now` : OTHER];
  };
}

export const OTHER = "other";
