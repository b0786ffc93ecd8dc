// Cuts Markdown into what it says, each piece with its line and with what introduces it.

/** A paragraph, a list's item, a table's row or one line of a code block. */
export interface Statement {
  file: string;
  line: number;
  kind: "paragraph" | "item" | "row" | "code";
  /** On one line, with no bullet, bold type or link target. A line of code keeps its indent. */
  text: string;
  /** The headings above it, the outermost first. */
  headings: string[];
  /** The item that it is nested in, or the paragraph before its list or its code block. */
  intro?: Statement;
  /** For a line of code, the lines of its block so far. */
  above?: string[];
}

/** A guide is read by people, so nothing of weight stands further down or in a longer line. */
const MOST = { characters: 100_000, inLine: 1500 };

const FENCE = /^\s*(`{3,}|~{3,})/;
const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?(.*)/i;

export function statementsOf(file: string, markdown: string): Statement[] {
  const lines = markdown
    .slice(0, MOST.characters)
    .replace(/^---\n[\w-]+:[\s\S]*?\n---\n|<!--[\s\S]*?(-->|$)/g, (hidden) =>
      hidden.replace(/.+/g, ""),
    )
    .split("\n")
    .map((line) => line.slice(0, MOST.inLine).replace(/^ {0,3}> ?/, ""));
  const statements: Statement[] = [];
  let headings: string[] = [];
  /** The last paragraph, and the items that are open below it. */
  let outer: { indent: number; statement: Statement }[] = [];
  /** What a wrapped line would continue. */
  let open: Statement | undefined;
  let block: { fence: string; lines: string[] } | undefined;

  for (const [index, raw] of lines.entries()) {
    const add = (kind: Statement["kind"], text: string, indent = Infinity): Statement => {
      outer = outer.filter((one) => one.indent < indent);
      const intro = outer.at(-1)?.statement;
      const statement = { file, line: index + 1, kind, text, headings, intro };
      statements.push(statement);
      if (indent < Infinity) outer.push({ indent, statement });
      return statement;
    };
    const fence = FENCE.exec(raw)?.[1];
    if (block) {
      if (fence?.startsWith(block.fence)) block = undefined;
      else {
        if (raw.trim()) add("code", raw).above = block.lines;
        block.lines = [...block.lines.slice(-60), raw];
      }
      continue;
    }

    const [, marks, title] = /^(#{1,6})\s+(.*)/.exec(raw) ?? [];
    const [, indent, item] = ITEM.exec(raw) ?? [];
    const wrapped = open;
    open = undefined;
    const heading = (level: number, text: string) => {
      headings = [...Array.from({ length: level - 1 }, (_, at) => headings[at] ?? ""), plain(text)];
      outer = [];
    };
    if (fence && !raw.trim().slice(fence.length).includes("`")) block = { fence, lines: [] };
    else if (marks) heading(marks.length, title ?? "");
    else if (/^(=+|-{3,})\s*$/.test(raw)) {
      if (wrapped?.kind !== "paragraph") continue;
      heading(raw.startsWith("=") ? 1 : 2, statements.pop()?.text ?? "");
    } else if (item !== undefined) open = add("item", item, indent?.length);
    else if (/^\s*\|/.test(raw)) add("row", raw.trim().replace(/^\||\|$/g, ""));
    else if (!raw.trim()) continue;
    else if (wrapped) {
      wrapped.text = `${wrapped.text} ${raw.trim()}`.slice(0, MOST.inLine);
      open = wrapped;
    } else if (/^( {4}|\t)/.test(raw) && !outer.some((one) => one.statement.kind === "item"))
      add("code", raw).above = [];
    else open = add("paragraph", raw, /^\s/.test(raw) ? raw.search(/\S/) : -1);
  }
  for (const one of statements) if (one.kind !== "code") one.text = plain(one.text);
  return statements;
}

/** Code spans stay as they are. */
const plain = (text: string): string =>
  text
    .replace(/!\[[^\]]*\]\([^)]*\)/g, "")
    .replace(/\[([^[\]]*)\](\([^)]*\)|\[[^\]]*\])/g, "$1")
    .replace(/(`[^`]*`)|\*\*|\b__|__\b|\p{Extended_Pictographic}\uFE0F?(?<![❌🚫⛔])/gu, "$1")
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .trim();

/** A full stop inside a code span, or in `e.g.`, ends none. */
export const sentencesOf = (text: string): string[] =>
  text
    .match(/(?:`[^`]*`|\b(?:e\.g|i\.e|etc|vs)\.|[.!?](?!\s|$)|[^.!?])+[.!?]*/g)
    ?.map((one) => one.trim()) ?? [];

export const spansIn = (text: string): string[] =>
  [...text.matchAll(/`([^`]+)`/g)].map(([, span = ""]) => span.trim());

export const placeOf = ({ file, line }: Statement): string => `${file}:${line}`;
