// Claude Code's `$…` placeholders, for Pi. Pi fills a prompt's in its own way, and fills none in a skill.
import { escapeRegExp } from "../../guard/rules/glob.ts";
import { asTexts } from "../../shared/narrow.ts";
import type { Markdown } from "./originals.ts";

/** Pi has no escape for `$`. But argument 0 is never set, so this expands to its default: a `$` that is not expanded again. */
const DOLLAR = `\${0:-$}`;
const FILLED_BY_PI = /\$(?=ARGUMENTS|@|\d|\{(?:\d+|ARGUMENTS|@):-|\{@:\d+(?::\d+)?\})/g;

interface Placeholder {
  /** As it is written. */
  token: string;
  /** From 0. None stands for all the arguments. */
  index?: number;
  isNamed: boolean;
}

/** The text between placeholders, with its escapes undone, and the placeholders. */
function parts({ keys, body }: Markdown): (string | Placeholder)[] {
  const names = asTexts(keys.arguments).flatMap((text) => text.match(/[^\s,]+/g) ?? []);
  const words = ["\\d+", ...names.toSorted((a, b) => b.length - a.length).map(escapeRegExp)];
  const pattern = new RegExp(
    `((?:(?<!\\\\)\\\\)?\\$(?:ARGUMENTS(?:\\[\\d+\\])?|(?:${words.join("|")})(?!\\w)))`,
  );
  return body.split(pattern).map((token, at) => {
    if (at % 2 === 0) return token;
    if (token.startsWith("\\")) return token.slice(1);
    const digits = /^\$(?:ARGUMENTS\[)?(\d+)\]?$/.exec(token)?.[1];
    if (digits) return { token, index: Number(digits), isNamed: false };
    const index = names.indexOf(token.slice(1));
    return index < 0 ? { token, isNamed: false } : { token, index, isNamed: true };
  });
}

const placeholders = (original: Markdown): Placeholder[] =>
  parts(original).filter((part) => typeof part !== "string");

/** Text that Pi sends as it is, though it stands in a prompt. */
export const literal = (text: string): string => text.replace(FILLED_BY_PI, () => DOLLAR);

/** A prompt's body that gives the model what Claude Code would. `folder` is the original's. */
export function promptBody(original: Markdown, folder: string): string {
  const text = parts(original).map((part) => {
    if (typeof part === "string") return literal(part);
    if (part.index === undefined) return part.token;
    // With no such argument, Claude Code empties a name and leaves a number as it is: $5 may be a price.
    return part.isNamed ? `$${part.index + 1}` : `\${${part.index + 1}:-${part.token}}`;
  });
  // Claude Code appends arguments that no placeholder took. Pi would drop them.
  const takesFirst = placeholders(original).some(({ index, isNamed }) => !index || isNamed);
  return withVariables(text.join(""), folder) + (takesFirst ? "" : `\n\nARGUMENTS: \${@:-(none)}`);
}

/** A skill's body, with a key to its placeholders. Pi puts the arguments after it. */
export function skillBody(original: Markdown, folder: string): string {
  const text = parts(original).map((part) => (typeof part === "string" ? part : part.token));
  const meanings = placeholders(original).flatMap(({ token, index }) =>
    index === undefined || index > 9 ? [] : `\`${token}\` is argument ${index + 1}`,
  );
  const key =
    meanings.length > 0 && takesArguments(original)
      ? `\n\nIf the request gives this skill arguments, ${[...new Set(meanings)].join(", ")}.`
      : "";
  return withVariables(text.join(""), folder) + key;
}

/** Whether it was written to be given arguments. `$1` in a script, or `$1.50`, is no sign of that. */
export function takesArguments(original: Markdown): boolean {
  const { keys, body } = original;
  const prose = keys["argument-hint"] ? body : body.replace(/^ *```[\s\S]*?^ *```|`.*?`/gm, "");
  return (
    placeholders(original).some(({ token }) => !/^\$\d/.test(token)) ||
    /(?<!\\)\$[01](?![.,]?\d|\w)/.test(prose)
  );
}

/** Claude Code once counted from `$1`, and many commands still do. */
export function skipsFirstArgument(original: Markdown): boolean {
  const all = placeholders(original);
  return all.some(({ token }) => token === "$1") && !all.some(({ index }) => index === 0);
}

/** Those that only a running session knows, and the variable that Pi's shell has for each. */
export const SESSION_VARIABLES = {
  CLAUDE_SESSION_ID: "PI_SESSION_ID",
  CLAUDE_EFFORT: "PI_REASONING_LEVEL",
};

/** Claude Code gives absolute paths, which a committed file cannot hold. */
function withVariables(text: string, folder: string): string {
  const placed = text
    .replaceAll(`\${CLAUDE_SKILL_DIR}`, () => folder)
    .replaceAll(`\${CLAUDE_PROJECT_DIR}`, ".");
  let result = placed === text ? text : `${placed}\n\nPaths here start at the project's root.`;
  for (const [theirs, ours] of Object.entries(SESSION_VARIABLES)) {
    if (!result.includes(`\${${theirs}}`)) continue;
    result = result.replaceAll(`\${${theirs}}`, () => `\${${ours}}`);
    result += `\n\nYour shell has the variable ${ours}.`;
  }
  return result;
}
