// Globs and braces as the shell reads them. In a pattern, a backslash makes the next character plain.
import { child, entries, isFolder, lstat, resolve, walk } from "../../shared/disk.ts";

const TOKEN = /\\.|\*\*\/|\*\*|[*?]|\[[!^]?(?:\[:\w+:\]|[^\]])+\]|./gs;
const WILDCARDS: Record<string, string> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
};
const MAX_BRACE_WORDS = 5000;

export const quote = (text: string): string => text.replace(/[\\*?[\]{},~]/g, "\\$&");
export const unquote = (pattern: string): string =>
  pattern.includes("\\") ? pattern.replace(/\\(.)/gs, "$1") : pattern;
export const isGlob = (pattern: string): boolean =>
  /[*?[]/.test(pattern) && /[*?]|\[.+\]/.test(pattern.replace(/\\./gs, "_"));
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The source of a regular expression. With `crossing`, a `*` also matches `/`, as in `find -path`. */
export function globSource(pattern: string, crossing = false): string {
  return pattern.replace(TOKEN, (token) => {
    if (crossing && token === "*") return ".*";
    if (token.length < 3 || !token.startsWith("["))
      return WILDCARDS[token] ?? escapeRegExp(unquote(token));
    // A named class, or a range that JavaScript refuses, is taken as any character.
    const odd =
      token.includes("[:") ||
      [...token.matchAll(/(.)-([^\]])/g)].some(([, from = "", to = ""]) => from > to);
    return odd ? "[^/]" : token.replace(/^\[!/, "[^").replace(/\\\]$/, "\\\\]");
  });
}

export const globRegExp = (pattern: string, flags = ""): RegExp =>
  new RegExp(`^${globSource(pattern, true)}$`, `s${flags}`);

/** `a.{b,c}` gives `a.b` and `a.c`; `{1..3}` counts. */
export function expandBraces(pattern: string): string[] {
  if (!pattern.includes("{")) return [pattern];
  const words = new Set([pattern]);
  for (const word of words) {
    const group = /\{([^{},]*,[^{}]*|\d+\.\.\d+|[a-z]\.\.[a-z])\}/i.exec(
      word.replace(/\\./gs, "__"),
    );
    if (!group) continue;
    if (words.size > MAX_BRACE_WORDS) throw new Error("its braces make too many words");
    const end = group.index + group[0].length;
    words.delete(word);
    for (const choice of choices(word.slice(group.index + 1, end - 1))) {
      words.add(word.slice(0, group.index) + choice + word.slice(end));
    }
  }
  return [...words];
}

function choices(group: string): string[] {
  if (group.includes(",")) return group.split(/(?<!\\),/);
  const [from = "", to = ""] = group.split("..");
  const numeric = /\d/.test(from);
  const [a = 0, b = 0] = [from, to].map((end) => (numeric ? Number(end) : end.charCodeAt(0)));
  const steps = Array.from(
    { length: Math.min(Math.abs(b - a) + 1, 100) },
    (_, step) => Math.min(a, b) + step,
  );
  const width = from.startsWith("0") ? from.length : 0;
  return steps.map((step) =>
    numeric ? `${step}`.padStart(width, "0") : String.fromCharCode(step),
  );
}

/** The files that a pattern names, written as the pattern wrote them. */
export function expandGlob(pattern: string, cwd: string, hidden = false, flags = ""): string[] {
  let found = [""];
  const segments = pattern.split("/");
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (!isGlob(segment)) {
      found = found.map((prefix) => prefix + unquote(segment) + slash);
      continue;
    }
    const names = (prefix: string): string[] => {
      const folder = resolve(cwd, prefix);
      if (!isFolder(folder)) return segment === "**" && slash ? [""] : [];
      if (segment === "**" && slash) {
        const below = [...walk([folder]).found].filter(([, entry]) => entry.isDirectory());
        const paths = below.map(([file]) => `${file.slice(child(folder, "").length)}/`);
        return ["", ...paths.filter((name) => hidden || !/(^|\/)\./.test(name))];
      }
      const regex = globRegExp(segment, flags);
      const shown = (name: string) => hidden || segment.startsWith(".") || !name.startsWith(".");
      const matches = entries(folder).filter(({ name }) => shown(name) && regex.test(name));
      return matches.map(({ name }) => name + slash);
    };
    found = found.flatMap((prefix) => names(prefix).map((name) => prefix + name));
  }
  return found.filter((file) => lstat(resolve(cwd, file) + (file.endsWith("/") ? "/" : "")));
}
