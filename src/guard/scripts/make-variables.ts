// Expands make's variables and functions. What only a run could tell becomes UNKNOWN.
import path from "node:path";
import { resolve } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";

export interface MakeScope {
  folder: string;
  /** A variable's text, not yet expanded. */
  lookUp(name: string): string;
  wildcard(pattern: string): string;
}

const DEEPEST_EXPANSION = 20;
const LONGEST_EXPANSION = 100_000;

export const makeWords = (text: string): string[] => text.match(/\S+/g) ?? [];
/** Text that expands to itself. */
export const makeLiteral = (text: string): string => text.split("$").join("$$");

/** What `%` stands for, if the word fits the pattern. */
export function patternStem(pattern: string, word: string): string | undefined {
  const [start = "", end] = pattern.split("%");
  if (end === undefined) return pattern === word ? "" : undefined;
  const fits =
    word.length >= start.length + end.length && word.startsWith(start) && word.endsWith(end);
  return fits ? word.slice(start.length, word.length - end.length) : undefined;
}

const eachWord = (text: string | undefined, change: (word: string) => string) =>
  makeWords(text ?? "")
    .map(change)
    .filter(Boolean)
    .join(" ");
const fitsAny = (patterns: string, word: string) =>
  makeWords(patterns).some((pattern) => patternStem(pattern, word) !== undefined);

function substitutePattern([from = "", to = "", text]: string[]): string {
  return eachWord(text, (word) => {
    const stem = patternStem(from.trim(), word);
    return stem === undefined ? word : to.trim().replace("%", () => stem);
  });
}

const MAKE_FUNCTIONS: Record<string, (args: string[], scope: MakeScope) => string> = {
  subst: ([from = "", to = "", text = ""]) => text.split(from).join(to),
  patsubst: substitutePattern,
  addprefix: ([prefix = "", text]) => eachWord(text, (word) => prefix.trim() + word),
  addsuffix: ([suffix = "", text]) => eachWord(text, (word) => word + suffix.trim()),
  filter: ([patterns = "", text]) =>
    eachWord(text, (word) => (fitsAny(patterns, word) ? word : "")),
  "filter-out": ([patterns = "", text]) =>
    eachWord(text, (word) => (fitsAny(patterns, word) ? "" : word)),
  findstring: ([part = "", text = ""]) => (text.includes(part) ? part : ""),
  strip: ([text]) => eachWord(text, String),
  sort: ([text = ""]) => [...new Set(makeWords(text))].sort().join(" "),
  firstword: ([text = ""]) => makeWords(text)[0] ?? "",
  lastword: ([text = ""]) => makeWords(text).at(-1) ?? "",
  dir: ([text]) => eachWord(text, (word) => `${path.posix.dirname(`${word}x`)}/`),
  notdir: ([text]) => eachWord(text, (word) => word.replace(/.*\//, "")),
  basename: ([text]) => eachWord(text, (word) => word.replace(/\.[^./]*$/, "")),
  abspath: ([text], { folder }) => eachWord(text, (word) => resolve(folder, word)),
  realpath: ([text], { folder }) => eachWord(text, (word) => resolve(folder, word)),
  wildcard: ([text], scope) => eachWord(text, scope.wildcard),
  shell: ([command = ""], { folder }) => (command.trim() === "pwd" ? folder : UNKNOWN),
  if: ([condition = "", yes = "", no = ""]) => (condition.trim() ? yes : no),
  or: (args) => args.find((arg) => arg.trim()) ?? "",
  and: (args) => (args.every((arg) => arg.trim()) ? (args.at(-1) ?? "") : ""),
};

export function expandMake(text: string, scope: MakeScope, depth = 0): string {
  if (!text.includes("$")) return text;
  if (depth > DEEPEST_EXPANSION) throw new Error("a variable refers to itself");
  let result = "";
  let at = 0;
  for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
    const next = text[dollar + 1] ?? "$";
    const isLong = next === "(" || next === "{";
    const end = isLong ? closingBracket(text, dollar + 1) : dollar + 1;
    const inside = isLong ? text.slice(dollar + 2, end) : next;
    result += text.slice(at, dollar) + (next === "$" ? "$" : reference(inside, scope, depth + 1));
    if (result.length > LONGEST_EXPANSION) return UNKNOWN;
    at = end + 1;
  }
  return result + text.slice(at);
}

function reference(inside: string, scope: MakeScope, depth: number): string {
  const expand = (text: string, where = scope) => expandMake(text, where, depth);
  const [, name, rest = ""] = /^([a-z-]+)\s+(.*)/s.exec(inside) ?? [];
  if (!name) {
    const [variable = "", from, to = ""] = expand(inside).split(/:(.*?)=/s);
    const value = variable.includes(UNKNOWN) ? UNKNOWN : expand(scope.lookUp(variable));
    if (from === undefined) return value;
    return substitutePattern(
      from.includes("%") ? [from, to, value] : [`%${from}`, `%${to}`, value],
    );
  }
  if (/^(info|warning|error|eval)$/.test(name)) return "";
  const args = splitOutsideBrackets(rest, ",");
  const [first = "", list = "", body = ""] = args;
  if (name === "foreach")
    return eachWord(expand(list), (word) =>
      expand(body, withValues(scope, { [first.trim()]: word })),
    );
  const values = args.map((arg) => expand(arg));
  if (name === "call")
    return expand(
      scope.lookUp(values[0]?.trim() ?? ""),
      withValues(scope, Object.fromEntries(values.entries())),
    );
  const isKnown = !values.some((value) => value.includes(UNKNOWN));
  return (isKnown ? MAKE_FUNCTIONS[name]?.(values, scope) : undefined) ?? UNKNOWN;
}

export function withValues(scope: MakeScope, values: Record<string, string>): MakeScope {
  const lookUp = (name: string) =>
    Object.hasOwn(values, name) ? makeLiteral(values[name] ?? "") : scope.lookUp(name);
  return { ...scope, lookUp };
}

function closingBracket(text: string, start: number): number {
  const [open, close] = text[start] === "(" ? "()" : "{}";
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && --depth === 0) return at;
  }
  return text.length;
}

export function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "(" || text[at] === "{") at = closingBracket(text, at);
    else if (text[at] === separator) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)];
}
