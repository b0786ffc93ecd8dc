import type { MarkedToken, Token } from "marked";
import { marked } from "../../../shared/input/parsers.ts";
import { frontmatter } from "../../../shared/input/syntax.ts";
import { canonicalYaml } from "./yaml.ts";

/** Prettier also formats the code in a fence, by its language. */
type CanonicalCode = (file: string, text: string) => string;

/** Stands for the `<` of a tag, which makes the tag plain text. */
const TAG = "\0";

const EXTENSIONS: Record<string, string> = { javascript: "js", typescript: "ts", markdown: "md" };

/** The frontmatter's value and the body's structure. Throws if the frontmatter does not parse. */
export function canonicalMarkdown(text: string, code: CanonicalCode): unknown[] {
  const { yaml, body } = frontmatter(text);
  // The lexer drops some text that a model still reads, such as a table's surplus cells.
  // A list's numbers are the formatter's to choose.
  const letters = body.replace(/\d+[.)](?!\S)|[^\p{L}\d]/gu, "");
  // Wrapping may bring a tag to the start of a line, where it would open a block of HTML.
  const tokens = marked().Lexer.lex(body.replace(/<(?=\/?[a-z])/gi, TAG));
  return [canonicalYaml(yaml), blocks(tokens, code), letters];
}

const blocks = (tokens: Token[], code: CanonicalCode): unknown[] =>
  (tokens as MarkedToken[])
    .filter(({ type }) => type !== "space" && type !== "checkbox")
    .map((token) => block(token, code));

function block(token: MarkedToken, code: CanonicalCode): unknown {
  switch (token.type) {
    case "paragraph":
    case "text":
      return inline(token.tokens ?? []);
    case "heading":
      return ["heading", token.depth, inline(token.tokens)];
    case "blockquote":
      return ["quote", blocks(token.tokens, code)];
    case "list":
      return ["list", token.start, token.items.map((item) => block(item, code))];
    case "list_item":
      return [token.checked, blocks(token.tokens, code)];
    case "table": {
      const rows = [token.header, ...token.rows];
      return ["table", token.align, rows.map((row) => row.map((cell) => inline(cell.tokens)))];
    }
    case "code": {
      const language = token.lang ?? "";
      const file = `code.${EXTENSIONS[language] ?? language}`;
      return ["code", language, code(file, token.text.replaceAll(TAG, "<"))];
    }
    case "def":
      return ["definition", token.tag, token.href, token.title];
    case "hr":
      return ["rule"];
    default:
      return [token.type, token.raw.trim().replace(/[ \t]+$/gm, "")];
  }
}

/** Runs of text, with each run of spaces as one, between the marks that change their meaning. */
function inline(tokens: Token[]): unknown[] {
  const parts: unknown[] = [];
  let run = "";
  for (const token of tokens as MarkedToken[]) {
    if (token.type === "checkbox") continue;
    if (token.type === "text" || token.type === "escape") run += token.text;
    else {
      parts.push(squeeze(run), mark(token));
      run = "";
    }
  }
  return [...parts, squeeze(run).trimEnd()];
}

function mark(token: MarkedToken): unknown[] {
  if (token.type === "codespan") return [token.type, token.text];
  if (token.type === "br") return [token.type];
  const target = "href" in token ? [token.href, token.title] : [];
  return [token.type, target, "tokens" in token ? inline(token.tokens ?? []) : squeeze(token.raw)];
}

const squeeze = (text: string): string => text.replace(/[ \t\n]+/g, " ");
