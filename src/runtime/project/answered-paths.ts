// The paths under `guard:` in the answers, which hold before `update` has brought them into the rules file.

import { failedClosed } from "../../guard/rules/fail-closed.ts";
import { tooLargeToParse, withinLimits } from "../../guard/rules/limits.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import {
  isExceptionLine,
  lineOf,
  PATH_KEYS,
  type ParseYaml,
  type PathLists,
  pathLists,
  problemIn,
  type Rules,
} from "../../guard/rules/rules-format.ts";
import { pathsInLines, pathsInValue } from "../../guard/rules/salvage.ts";
import type { FileState } from "../../guard/rules/watched-file.ts";
import { attempt } from "../../shared/disk.ts";
import { asRecord, isRecord } from "../../shared/narrow.ts";
import { ANSWERS } from "../../shared/paths.ts";

/** The rules file's entry in the lock: its key, and the lines that are indented further. */
const LOCKED_RULES = /^( +)["']?\.pi\/damage-control-rules\.yaml["']?:\r?\n((?:(?:\1 .*)?\r?\n)*)/m;

const parsedIfQuick = (text: string, parseYaml: ParseYaml): unknown =>
  tooLargeToParse(text) ? undefined : attempt(() => parseYaml(text));

/** Answers that do not parse open nothing: they keep the paths of the `earlier` ones, and have no exceptions. */
export function answeredPaths(
  { text, fault }: FileState,
  parseYaml: ParseYaml,
  earlier?: PathLists,
): PathLists {
  if (fault === "missing") return pathLists(() => []);
  const data = parsedIfQuick(text, parseYaml);
  const { guard } = asRecord(data);
  const isParsed = isRecord(guard);
  const found = isParsed ? pathsInValue(guard) : pathsInLines(text.replaceAll("\0", ""));
  return pathLists((key) => {
    if (key === "disposablePaths") return [];
    if (isParsed) return found[key];
    const before = data ? [] : (earlier?.[key] ?? []);
    return [...new Set([...before, ...found[key]])].filter((glob) => !isExceptionLine(glob));
  });
}

/** The rules as `update` last rendered them, before the user's edits. */
export function lockedRules(lock: string, parseYaml: ParseYaml): Rules | undefined {
  const entry = LOCKED_RULES.exec(lock)?.[2] ?? "";
  const { text } = asRecord(parsedIfQuick(entry, parseYaml));
  return typeof text === "string" ? parseRules(text, parseYaml, { lenient: true }) : undefined;
}

/** The answered paths that these rules lack. */
export function lackedBy(rules: Rules | undefined, answered: PathLists): PathLists {
  return pathLists((key) => {
    const present = new Set(rules?.[key]);
    return answered[key].filter((glob) => !present.has(glob));
  });
}

export const hasPaths = (lists: PathLists): boolean =>
  PATH_KEYS.some((key) => lists[key].length > 0);

/** The rules with these paths at the end of their lists, where `update` would put them. */
export function withAnswered(rules: Rules, added: PathLists, answersText: string): Rules {
  const joined = pathLists((key) => [
    ...rules[key],
    ...added[key].filter((glob) => !rules.problem || !isExceptionLine(glob)),
  ]);
  const { lists, excess } = withinLimits(joined, rules.bashToolPatterns.length);
  if (!excess || rules.problem) return { ...rules, ...lists };
  const line = lineOf(answersText, excess.glob, lineOf(answersText, "guard:"));
  const problem = problemIn(ANSWERS, { ...excess, line });
  return failedClosed({ ...rules, ...lists, problem }, rules);
}
