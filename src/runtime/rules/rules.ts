// Reads and checks damage-control-rules.yaml. Rules with a mistake are never dropped silently: they carry a `problem`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../shared/narrow.ts";
import { yamlSlip } from "../shared/yaml-slip.ts";
import { GROUPS, type Group } from "./activity.ts";

export const RULES_FILE = ".pi/damage-control-rules.yaml";

const PATH_KEYS = [
  "zeroAccessPaths",
  "readOnlyPaths",
  "addOnlyPaths",
  "noDeletePaths",
  "disposablePaths",
] as const;
const KEYS = ["askBefore", "bashToolPatterns", ...PATH_KEYS, "proseTools", "undo"];
const PATTERN_KEYS = ["pattern", "reason", "ask", "only"];

const DEFAULT_UNDO = { days: 14, megabytes: 100, totalMegabytes: 1000 };
export type UndoLimits = typeof DEFAULT_UNDO;

export interface Pattern {
  regex: RegExp;
  /** The same for SQL, where letter case means nothing. */
  anyCase: RegExp;
  reason: string;
  ask: boolean;
  onlySql: boolean;
}

export interface Rules extends Record<(typeof PATH_KEYS)[number], string[]> {
  askBefore: Group[];
  bashToolPatterns: Pattern[];
  /** Tools in whose arguments the guard looks for no path or command, besides those that it comes with. */
  proseTools?: string[];
  undo: UndoLimits;
  /** The file, the line and the fix. While there is one, every change is blocked. */
  problem?: string;
  /** The same in parts, if it lies in the file's text. */
  mistake?: RulesMistake;
}

export interface RulesMistake {
  line: number;
  reason: string;
  fix?: string;
}

type ParseYaml = (text: string) => unknown;
type Complain = (near: string, reason: string, fix?: string, underKey?: string) => void;

/** Gives a function that returns the rules as they are on disk now. */
export function rulesReader(root: string, parseYaml: ParseYaml, file = RULES_FILE): () => Rules {
  let last: { text: string; rules: Rules } | undefined;
  let closed: string[] = [];
  const current = (): Rules => {
    try {
      const text = readFileSync(join(root, file), "utf8");
      if (last?.text !== text) last = { text, rules: parseRules(text, parseYaml) };
      return last.rules;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const state = code === "ENOENT" ? "is missing" : `cannot be read (${code})`;
      const problem = `${RULES_FILE} ${state}. Restore it from git, or with \`npx create-harness add guard\`.`;
      return broken({ problem });
    }
  };
  return () => {
    const rules = current();
    // A typo must not open what was closed a moment ago.
    if (rules.problem) return { ...rules, zeroAccessPaths: [...rules.zeroAccessPaths, ...closed] };
    closed = rules.zeroAccessPaths;
    return rules;
  };
}

/** With `lenient`, rules that have a `problem` still hold all that could be read. */
export function parseRules(text: string, parseYaml: ParseYaml, { lenient = false } = {}): Rules {
  // YAML takes these for an alias and a tag, and its own error has no line.
  const unquoted = text
    .split("\n")
    .findIndex((line) => /^\s*-\s+(!(?!!)|\*(?![\w-]+\s*$))/.test(line));
  if (unquoted >= 0)
    return broken(
      described({ line: unquoted + 1, reason: "Put a path that starts with * or ! in quotes." }),
    );
  let data: unknown;
  try {
    data = parseYaml(text);
  } catch (error) {
    const slip = yamlSlip(text);
    if (slip) return broken(described(slip));
    const [message = ""] = String(error instanceof Error ? error.message : error).split(/:?\n/);
    const line = Number(/line (\d+)/.exec(message)?.[1] ?? 1);
    return broken(described({ line, reason: `${message}.`, fix: "Fix the YAML there." }));
  }
  if (!isRecord(data) || Object.keys(data).length === 0) {
    const fix = `Give it at least one of ${KEYS.join(", ")}.`;
    return broken(described({ line: 1, reason: "It holds no rules.", fix }));
  }

  let mistake: RulesMistake | undefined;
  const complain: Complain = (near, reason, fix, underKey) => {
    const from = underKey ? lineOf(text, underKey) : 1;
    mistake ??= { line: lineOf(text, near, from), reason, fix };
  };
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
  rules.askBefore = list("askBefore").flatMap((entry) => toGroup(entry, complain) ?? []);
  rules.bashToolPatterns = list("bashToolPatterns").flatMap(
    (entry) => toPattern(entry, complain) ?? [],
  );
  if (data.proseTools !== undefined) rules.proseTools = list("proseTools").map(String);
  rules.undo = toUndoLimits(data.undo ?? {}, complain);
  if (!mistake) return rules;
  return lenient
    ? { ...rules, ...described(mistake) }
    : broken(described(mistake), rules.zeroAccessPaths);
}

function described(mistake: RulesMistake): Pick<Rules, "problem" | "mistake"> {
  const { line, reason, fix = "" } = mistake;
  return { mistake, problem: `${RULES_FILE}:${line}  ${reason} ${fix}`.trim() };
}

function toGroup(entry: unknown, complain: Complain): Group | undefined {
  const group = GROUPS.find((name) => name === `${entry}`.toLowerCase());
  const name = typeof entry === "string" ? entry : JSON.stringify(entry);
  if (!group)
    complain(
      name,
      `${name} is not a group of askBefore.`,
      `Use one of ${GROUPS.join(", ")}.`,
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
  if (only && `${only}`.toLowerCase() !== "sql")
    complain(`only: ${only}`, "only must be sql, or be left out.");
  try {
    // Many rules files were written for Python, which sets the flag inside the pattern.
    const source = pattern.replace(/^\(\?i\)/, "");
    const regex = new RegExp(source, source === pattern ? "" : "i");
    return {
      regex,
      anyCase: new RegExp(source, "im"),
      reason: `${reason}`,
      ask: ask === true,
      onlySql: !!only,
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

/** Pi's YAML parser keeps no positions, so this finds the first line that holds the text, and not as a word's end. */
function lineOf(text: string, near: string, from = 1): number {
  const holds = (line: string) =>
    line.includes(near) && !/\w/.test(line[line.indexOf(near) - 1] ?? "");
  return (
    text
      .split("\n")
      .findIndex((line, at) => at + 1 >= from && !line.trim().startsWith("#") && holds(line)) + 1 ||
    from
  );
}

function broken(why: Pick<Rules, "problem" | "mistake">, closed: string[] = []): Rules {
  return { ...noRules(), zeroAccessPaths: [".env", ".env.*", "!.env.example", ...closed], ...why };
}

function noRules(): Rules {
  return {
    askBefore: [],
    bashToolPatterns: [],
    zeroAccessPaths: [],
    readOnlyPaths: [],
    addOnlyPaths: [],
    noDeletePaths: [],
    disposablePaths: [],
    undo: DEFAULT_UNDO,
  };
}
