// What a rules file holds, once it is read.
import type { Group, Habit } from "./activity.ts";

export const RULES_FILE = ".pi/damage-control-rules.yaml";

export const PATH_KEYS = [
  "zeroAccessPaths",
  "readOnlyPaths",
  "addOnlyPaths",
  "noDeletePaths",
  "disposablePaths",
] as const;
export type PathKey = (typeof PATH_KEYS)[number];
export type PathLists = Record<PathKey, string[]>;

export const DEFAULT_UNDO = { days: 14, megabytes: 100, totalMegabytes: 1000 };
export type UndoLimits = typeof DEFAULT_UNDO;

export interface Pattern {
  regex: RegExp;
  /** The same for SQL, where letter case means nothing. */
  anyCase: RegExp;
  reason: string;
  ask: boolean;
  onlySql: boolean;
  /** It holds for a command as the model types it, and not inside the project's scripts. */
  onlyTyped: boolean;
}

export interface Rules extends PathLists {
  askBefore: Group[];
  /** Those that the file lists under `askBefore`. */
  habits: Habit[];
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

export type ParseYaml = (text: string) => unknown;

export const isExceptionLine = (glob: string): boolean => glob.startsWith("!");

/** Patterns with the same key stop the same calls in the same way. */
export const patternKey = ({ regex, ask, onlySql, onlyTyped }: Pattern): string =>
  `${regex} ${ask} ${onlySql} ${onlyTyped}`;

export const pathLists = (listOf: (key: PathKey) => string[]): PathLists =>
  Object.fromEntries(PATH_KEYS.map((key) => [key, listOf(key)])) as PathLists;

export function noRules(): Rules {
  return {
    askBefore: [],
    habits: [],
    bashToolPatterns: [],
    ...pathLists(() => []),
    undo: DEFAULT_UNDO,
  };
}

export const problemIn = (file: string, { line, reason, fix = "" }: RulesMistake): string =>
  `${file}:${line}  ${reason} ${fix}`.trim();

/** Pi's YAML parser keeps no positions, so this finds the first line that holds the text, and not as a word's end. */
export function lineOf(text: string, near: string, from = 1): number {
  const holds = (line: string) =>
    line.includes(near) && !/\w/.test(line[line.indexOf(near) - 1] ?? "");
  return (
    text
      .split("\n")
      .findIndex((line, at) => at + 1 >= from && !line.trim().startsWith("#") && holds(line)) + 1 ||
    from
  );
}
