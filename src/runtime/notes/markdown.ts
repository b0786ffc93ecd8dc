// The little that notes need to know of Markdown. The runtime ships no parser for it.
import { withoutPlaceholders } from "../shared/placeholders.ts";

const FENCE =
  /^[ \t>*-]*(?<fence>`{3,}(?!.*`)|~{3,})[\s\S]*?(?:\n[ \t>]*\k<fence>[`~]*|(?![\s\S]))/;
const SPAN = /(?<!`)(?<ticks>`+)(?!`)(?:.|\n(?![ \t]*[-*#\n]))*?(?<!`)\k<ticks>(?!`)/;
const COMMENT = /(?<!\\)<!--[\s\S]{0,5000}?-->/;
/** In one pattern, since each hides the marks of the others. */
const NOT_PROSE = new RegExp(`${FENCE.source}|${SPAN.source}|${COMMENT.source}`, "gm");

/** The text with its code and comments blanked, so that each position stays the same. */
export const proseOf = (text: string): string =>
  text.replace(NOT_PROSE, (part) => part.replace(/./g, "\0"));

/** Without comments and placeholders, which are for the file's owner. */
export function forModel(text: string): string {
  const shown = text.replace(NOT_PROSE, (part) => (part.startsWith("<!--") ? "" : part));
  return withoutPlaceholders(shown).trim();
}

/** Escapes what `forModel` would leave out of a line, and what would open a fence. */
export function asPlainText(line: string): string {
  const code = new RegExp(`${SPAN.source}|(?<!\\\\)<!--`, "g");
  return line
    .replace(code, (part) => (part === "<!--" ? `\\${part}` : part))
    .replace(/^(?=~~~|`{3,}[^`]*$)/, "\\")
    .replace(/(TODO)(\(harness\))/gi, "$1\\$2");
}

/** Where the text under a heading lies. Deeper headings are part of it. */
export function sectionOf(text: string, title: string): { start: number; end: number } | undefined {
  const prose = proseOf(text);
  const heading = new RegExp(`^\\uFEFF?(#+) +${title}\\b.*`, "im").exec(prose);
  if (!heading) return undefined;
  const start = heading.index + heading[0].length;
  const length = prose.slice(start).search(new RegExp(`^#{1,${heading[1]?.length}} `, "m"));
  return { start, end: length < 0 ? text.length : start + length };
}

/** Each `@word` that may be an import. Only the disk tells a file from `@scope/package`. */
export function importsIn(text: string): string[] {
  const words = proseOf(text).match(/(?<=(?:^|[\s(*[])@)(?:\\ |[^\s\0#*]){1,300}/g) ?? [];
  return words.map((word) => word.replace(/[.,;:!?)\]]+$/, "").replaceAll("\\ ", " "));
}
