import { frontmatter } from "../../shared/input/syntax.ts";

export interface Row {
  text: string;
  line: number;
  /** It is in a code fence. */
  isCode: boolean;
  /** That fence's language. */
  language: string;
}

const LONGEST_ROW = 2000;

/** The lines of a Markdown file below its frontmatter. */
export function rowsOf(markdown: string): Row[] {
  const rows = markdown.split("\n");
  const first = rows.length - frontmatter(markdown).body.split("\n").length;
  let [fence, language] = ["", ""];
  return rows.slice(first).map((text, at) => {
    const [, marks = "", info] = /^[\s>]*(`{3,}|~{3,})(.*)/.exec(text) ?? [];
    const isCode = fence !== "" || marks !== "";
    if (!fence) [fence, language] = [info?.includes("`") ? "" : marks, info?.trim() ?? ""];
    else if (marks.startsWith(fence) && !info?.trim()) fence = "";
    return { text: text.slice(0, LONGEST_ROW), line: first + at + 1, isCode, language };
  });
}

export interface Found {
  text: string;
  line: number;
}

/** `pattern` is global. */
export const foundIn = (rows: Found[], pattern: RegExp): Found[] =>
  rows.flatMap(({ text, line }) => (text.match(pattern) ?? []).map((one) => ({ text: one, line })));
