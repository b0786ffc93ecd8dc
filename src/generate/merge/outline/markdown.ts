import type { MarkedToken } from "marked";
import { marked } from "../../../shared/input/parsers.ts";
import { frontmatter } from "../../../shared/input/syntax.ts";
import { lineAt } from "../../../shared/yaml-slip.ts";
import { withoutFormatting } from "../formatting.ts";
import type { List, Piece } from "./piece.ts";

/** Cuts Markdown at the keys of its frontmatter, its blocks and its lists' items. */
export function outlineMarkdown(file: string, text: string): Piece {
  const { yaml, body } = frontmatter(text);
  const bodyStart = text.length - body.length;

  /** Finds each part in turn. Throws if the lexer left out some text. */
  function cutList(kind: List["kind"], parts: Part[], from: number, to: number): List {
    let at = from;
    const pieces = parts.map(({ raw, cut }) => {
      const start = text.indexOf(raw.trim(), at);
      const lead = text.slice(at, start);
      if (start < 0 || lead.trim()) throw new Error("Some text belongs to no block.");
      at = start + raw.trim().length;
      return { ...cut(start, at), lead, line: lineAt(text, start) };
    });
    const open = pieces[0]?.lead ?? "";
    if (pieces[0])
      pieces[0].lead =
        pieces[1]?.lead ?? (from === bodyStart && to === text.length ? "\n\n" : "\n");
    return { kind, open, close: text.slice(at, to), pieces };
  }

  const whole = (raw: string, kind: string): Part => ({
    raw,
    cut: () => ({ shell: withoutFormatting(kind, raw.trimEnd()), chunks: [raw.trim()], lists: [] }),
  });

  function block(token: MarkedToken): Part {
    if (token.type !== "list") return whole(`\n${token.raw}`, file);
    const items = token.items.map(({ raw }) => whole(raw, file));
    const cut = (from: number, to: number) => ({
      shell: token.ordered ? "numbers" : "bullets",
      chunks: ["", ""],
      lists: [cutList(token.ordered ? "blocks" : "bullets", items, from, to)],
    });
    return { raw: token.raw, cut };
  }

  const tokens = (marked().Lexer.lex(body) as MarkedToken[]).filter(({ type }) => type !== "space");
  const blocks = cutList("blocks", tokens.map(block), bodyStart, text.length);
  if (!yaml) return { shell: "", chunks: ["", ""], lists: [blocks], lead: "" };

  const entries = yaml.split(/\n(?=[\w#"'])/).filter((entry) => entry.trim());
  const keys = entries.map((entry) => whole(entry, "frontmatter.yaml"));
  const head = cutList("blocks", keys, "---".length, bodyStart - "---".length);
  return { shell: "frontmatter", chunks: ["---", "---", ""], lists: [head, blocks], lead: "" };
}

interface Part {
  raw: string;
  cut(from: number, to: number): Pick<Piece, "shell" | "chunks" | "lists">;
}
