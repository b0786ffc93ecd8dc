// Handlebars helpers. A user's text goes into code, YAML or JSON only through the helper for that syntax.
import { stringify } from "yaml";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { readable, shade } from "./color.ts";

/** JSON leaves these raw, but editors, YAML and JavaScript comments take some as line ends or hide them. */
const INVISIBLE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

const json = (value: unknown): string =>
  JSON.stringify(value).replace(
    INVISIBLE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** One line, plain where YAML allows it. For block context: after `key: ` or `- `. */
function yaml(value: unknown): string {
  const quoted = json(value);
  const plain =
    typeof value === "string" &&
    quoted === `"${value}"` &&
    stringify(value, { lineWidth: 0 }) === `${value}\n`;
  return plain ? value : quoted;
}

/** `git push *` as a regular expression. A last ` *` also stands for no more words. */
function commandPattern(command: string): string {
  const [, words = "", more] = /^(.*?)( \*)?$/s.exec(command.trim().replace(/\s+/g, " ")) ?? [];
  return `^${words.split("*").map(escapeRegExp).join(".*")}${more ? "(?![\\w-])" : "$"}`;
}

/** A Markdown code span on one line, whatever the text holds. */
export function code(text: string): string {
  const line = /[\p{Cc}\u2028\u2029]/u.test(text.trim()) ? json(text) : text.trim();
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return longest ? `${fence} ${line} ${fence}` : fence + line + fence;
}

const MOST_LISTED = 6;

/** `a`, `b` and `c`. A long list ends with how many more there are. */
export function codes(texts: string[]): string {
  const spans = [...new Set(texts)].map(code);
  if (spans.length > MOST_LISTED + 1)
    spans.splice(
      MOST_LISTED,
      Infinity,
      `${spans.length - MOST_LISTED} more that the guard's rules list`,
    );
  const last = spans.pop() ?? "";
  return spans.length > 0 ? `${spans.join(", ")} and ${last}` : last;
}

/** Guarded paths, with each of their exceptions: to leave one out would forbid what the guard allows. */
export function codesExcept(paths: string[], exceptions: string[]): string {
  return (
    codes(paths) + (exceptions.length > 0 ? ` (except ${exceptions.map(code).join(", ")})` : "")
  );
}

/** A command that only runs in one folder says so. */
export function codeIn(command: string): string {
  const [, folder] = /^\(cd ([\w./@-]+) && [^()]*\)$/.exec(command) ?? [];
  return code(command) + (folder ? ` (only ${code(`${folder}/`)})` : "");
}

const lastParagraph = (text: string): string => text.split("\n\n").at(-1) ?? "";

export const helpers = {
  code,
  codes,
  codesExcept,
  codeIn,
  lastParagraph,
  allButLastParagraph: (text: string): string =>
    text.slice(0, text.length - lastParagraph(text).length),
  /** Adds sentences to the end of the first paragraph. */
  withNote: (text: string, note: string): string =>
    note ? text.replace(/\n\n|$/, (end) => ` ${note}${end}`) : text,
  commandPattern,
  matches: (pattern: string, text: string): boolean => new RegExp(pattern).test(text),
  json,
  ts: json,
  yaml,
  readable,
  shade,
  concat: (...parts: unknown[]): string => parts.slice(0, -1).join(""),
  join: (...lists: unknown[]): unknown[] => lists.slice(0, -1).flat().filter(Boolean),
  /** Of a list, or of one value that stands for a list of one. */
  head: (list: unknown): unknown => [list].flat()[0],
  tail: (list: unknown): unknown[] => [list].flat().slice(1),
  eq: (a: unknown, b: unknown): boolean => a === b,
  or: (...values: unknown[]): unknown => values.slice(0, -1).find((value) => !isEmpty(value)),
  and: (...values: unknown[]): boolean => !values.slice(0, -1).some(isEmpty),
  add: (a: number, b: number): number => a + b,
  subtract: (a: number, b: number): number => a - b,
  percent: (share: number, of: number): number => Math.floor((share * of) / 100),
  before: (separator: string, text: string): string => text.slice(0, text.indexOf(separator)),
  after: (separator: string, text: string): string =>
    text.slice(text.indexOf(separator) + separator.length),
};

export function isEmpty(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}
