// Checks the text of a rules file. Rules with a mistake are never dropped silently: they carry a `problem`.
import { isRecord } from "../../shared/narrow.ts";
import { lineAt, yamlSlip } from "../../shared/yaml-slip.ts";
import { GROUPS, HABITS } from "./activity.ts";
import { EVERYTHING, failedClosed, tightest } from "./fail-closed.ts";
import { MOST_GLOBS, TOO_MANY_GLOBS, tooLargeToParse, withinLimits } from "./limits.ts";
import {
  DEFAULT_UNDO,
  lineOf,
  noRules,
  PATH_KEYS,
  type ParseYaml,
  type Pattern,
  pathLists,
  problemIn,
  RULES_FILE,
  type Rules,
  type RulesMistake,
  type UndoLimits,
} from "./rules-format.ts";
import { pathsInLines, pathsInValue } from "./salvage.ts";

const KEYS = ["askBefore", "bashToolPatterns", ...PATH_KEYS, "proseTools", "undo"];
const PATTERN_KEYS = ["pattern", "reason", "ask", "only"];

/** YAML's own error for these names no line, or no cause. */
const KNOWN_SLIPS: [RegExp, string][] = [
  [/^(<{7}|>{7}) /m, "This is the marker of a merge conflict. Settle the conflict."],
  [/^[ \t]*-[ \t]+(!(?!!)|\*(?![\w-]+\s*$))/m, "Put a path that starts with * or ! in quotes."],
];

type Complain = (near: string, reason: string, fix?: string, underKey?: string) => void;

/** Rules that have a `problem` hold all that could be made out. Unless `lenient`, they close the default paths too. */
export function parseRules(text: string, parseYaml: ParseYaml, { lenient = false } = {}): Rules {
  const rules = rulesIn(text, parseYaml);
  return rules.problem && !lenient ? failedClosed(rules) : rules;
}

function rulesIn(text: string, parseYaml: ParseYaml): Rules {
  const oversize = tooLargeToParse(text);
  if (oversize) return illegible(oversize);
  if (text.includes("\0"))
    return illegible({ line: 1, reason: "It is not UTF-8 text.", fix: "Save it as UTF-8." });
  const { data = {}, slip } = dataIn(text, parseYaml);
  let mistake = slip;
  const complain: Complain = (near, reason, fix, underKey) => {
    mistake ??= { line: lineOf(text, near, underKey ? lineOf(text, underKey) : 1), reason, fix };
  };
  const rules = checked(data, complain);

  const salvaged = mistake
    ? [pathsInValue(data, "zeroAccessPaths"), pathsInLines(text, "zeroAccessPaths")]
    : [];
  const found = pathLists((key) => tightest(rules[key], ...salvaged.map((lists) => lists[key])));
  const { lists, excess } = withinLimits(found, rules.bashToolPatterns.length);
  if (excess) complain(excess.glob, excess.reason, excess.fix, excess.key);
  return { ...rules, ...lists, ...(mistake && described(mistake)) };
}

/** For a file of which nothing can be made out. It may close any path. */
export const illegible = (mistake: RulesMistake): Rules => ({
  ...noRules(),
  zeroAccessPaths: EVERYTHING,
  ...described(mistake),
});

const described = (mistake: RulesMistake) => ({ mistake, problem: problemIn(RULES_FILE, mistake) });

function dataIn(
  text: string,
  parseYaml: ParseYaml,
): { data?: Record<string, unknown>; slip?: RulesMistake } {
  for (const [pattern, reason] of KNOWN_SLIPS) {
    const offset = pattern.exec(text)?.index;
    if (offset !== undefined) return { slip: { line: lineAt(text, offset), reason } };
  }
  try {
    const data = parseYaml(text);
    // This throws for an alias that holds itself.
    JSON.stringify(data);
    if (isRecord(data) && Object.keys(data).length > 0) return { data };
    const fix = `Give it at least one of ${KEYS.join(", ")}.`;
    return { slip: { line: 1, reason: "It holds no rules.", fix } };
  } catch (error) {
    const [message = ""] = String(error instanceof Error ? error.message : error).split(/:?\n/);
    const line = Number(/line (\d+)/.exec(message)?.[1] ?? 1);
    return { slip: yamlSlip(text) ?? { line, reason: `${message}.`, fix: "Fix the YAML there." } };
  }
}

function checked(data: Record<string, unknown>, complain: Complain): Rules {
  checkKeys(data, KEYS, complain);
  const list = (key: string): unknown[] => {
    const value = data[key] ?? [];
    if (Array.isArray(value)) return value;
    complain(key, `${key} must be a list.`, 'Start each entry with "- " on a line of its own.');
    return [];
  };

  const rules = noRules();
  for (const key of PATH_KEYS) {
    for (const entry of list(key)) {
      if (typeof entry === "number" || (typeof entry === "string" && entry.trim()))
        rules[key].push(`${entry}`.trim());
      else complain(key, `An entry of ${key} is not a path.`, "Put it in quotes, or remove it.");
    }
  }
  const groups = list("askBefore").map((entry) => toGroup(entry, complain));
  rules.askBefore = groups.flatMap((name) => GROUPS.filter((group) => group === name));
  rules.habits = HABITS.filter((habit) => groups.includes(habit));
  const patterns = list("bashToolPatterns");
  if (patterns.length > MOST_GLOBS)
    complain("bashToolPatterns", TOO_MANY_GLOBS.reason, TOO_MANY_GLOBS.fix);
  rules.bashToolPatterns = patterns
    .slice(0, MOST_GLOBS)
    .flatMap((entry) => toPattern(entry, complain) ?? []);
  if (data.proseTools !== undefined) rules.proseTools = list("proseTools").map(String);
  rules.undo = toUndoLimits(data.undo ?? {}, complain);
  return rules;
}

function toGroup(entry: unknown, complain: Complain): string | undefined {
  const known = [...GROUPS, ...HABITS];
  const group = known.find((name) => name === `${entry}`.toLowerCase());
  const name = typeof entry === "string" ? entry : JSON.stringify(entry);
  if (!group)
    complain(
      name,
      `${name} is not a group of askBefore.`,
      `Use one of ${known.join(", ")}.`,
      "askBefore",
    );
  return group;
}

function toPattern(entry: unknown, complain: Complain): Pattern | undefined {
  if (isRecord(entry)) checkKeys(entry, PATTERN_KEYS, complain);
  if (!isRecord(entry) || typeof entry.pattern !== "string" || !entry.pattern) {
    complain(
      typeof entry === "string" ? entry : "bashToolPatterns",
      "Write each as { pattern: '…', reason: … }.",
    );
    return;
  }
  const { pattern, reason = "it matches a forbidden pattern", ask = false, only } = entry;
  if (typeof ask !== "boolean") complain(`ask: ${ask}`, "ask must be true or false.");
  const scope = `${only}`.toLowerCase();
  if (only && scope !== "sql" && scope !== "typed")
    complain(`only: ${only}`, "only must be sql or typed, or be left out.");
  try {
    // Many rules files were written for Python, which sets the flag inside the pattern.
    const source = pattern.replace(/^\(\?i\)/, "");
    const regex = new RegExp(source, source === pattern ? "" : "i");
    return {
      regex,
      anyCase: new RegExp(source, "im"),
      reason: `${reason}`,
      ask: ask === true,
      onlySql: scope === "sql",
      onlyTyped: scope === "typed",
    };
  } catch (error) {
    complain(pattern, `${(error as Error).message}.`, "Fix the pattern.");
  }
}

function toUndoLimits(value: unknown, complain: Complain): UndoLimits {
  const isLimit = (limit: unknown) => typeof limit === "number" && limit > 0;
  if (isRecord(value) && Object.values(value).every(isLimit)) {
    checkKeys(value, Object.keys(DEFAULT_UNDO), complain);
    return { ...DEFAULT_UNDO, ...value };
  }
  complain("undo:", "undo takes numbers above 0, such as { days: 14, megabytes: 100 }.");
  return DEFAULT_UNDO;
}

function checkKeys(map: object, known: string[], complain: Complain): void {
  for (const key of Object.keys(map)) {
    if (!known.includes(key))
      complain(`${key}:`, `${key} is not a key.`, `Use one of ${known.join(", ")}.`);
  }
}
