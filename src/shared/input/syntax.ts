import type { ParseError } from "jsonc-parser";
import { parseDocument } from "yaml";
import { attempt } from "../disk.ts";
import { messageOf } from "../errors.ts";
import { valueAt } from "../narrow.ts";
import { lineAt, yamlSlip } from "../yaml-slip.ts";
import { jsonc } from "./parsers.ts";
import { isScript, parseScript } from "./script.ts";
import { asPiReads } from "./text.ts";

export interface Flaw {
  line?: number;
  message: string;
}

/** Splits Markdown as Pi does. `yaml` begins with a blank line in place of `---`, so its line numbers hold. */
export function frontmatter(text: string): { yaml: string; body: string } {
  const end = text.startsWith("---") ? text.indexOf("\n---", 3) : -1;
  return end < 0
    ? { yaml: "", body: text }
    : { yaml: `\n${text.slice(4, end)}`, body: text.slice(end + 4) };
}

/** The first thing that keeps a file of its kind from parsing. */
export function syntaxError(file: string, text: string): Flaw | undefined {
  if (file.endsWith(".json")) return jsonError(text);
  if (/\.ya?ml$/.test(file)) return yamlError(text);
  if (file.endsWith(".md")) return yamlError(frontmatter(text).yaml);
  return isScript(file) ? scriptError(file, text) : undefined;
}

export function scriptFlaw(error: unknown): Flaw {
  return {
    line: Number(valueAt(error, ["loc", "line"])) || undefined,
    message: messageOf(error).replace(/\.? \(\d+:\d+\)$/, ""),
  };
}

function scriptError(file: string, text: string): Flaw | undefined {
  try {
    parseScript(file, text);
    return undefined;
  } catch (error) {
    return scriptFlaw(error);
  }
}

function jsonError(text: string): Flaw | undefined {
  // The parser that tells where the flaw is takes time to load.
  if (attempt(() => JSON.parse(text)) !== undefined) return undefined;
  const errors: ParseError[] = [];
  jsonc().parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return undefined;
  const words = jsonc()
    .printParseErrorCode(first.error)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  return { line: lineAt(text, first.offset), message: `Not valid JSON: ${words}` };
}

function yamlError(text: string): Flaw | undefined {
  const document = parseDocument(asPiReads(text), { prettyErrors: false });
  const [first] = document.errors;
  const slip = first && yamlSlip(text);
  if (slip) return { line: slip.line, message: `Not valid YAML: ${slip.reason.slice(0, -1)}` };
  if (first)
    return { line: lineAt(text, first.pos[0]), message: `Not valid YAML: ${first.message}` };
  try {
    document.toJS();
    return undefined;
  } catch (error) {
    return { message: `Not valid YAML: ${messageOf(error)}` };
  }
}
