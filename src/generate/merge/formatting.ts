import path from "node:path";
import { remember } from "../../shared/input/remember.ts";
import { isScript } from "../../shared/input/script.ts";
import { withLf } from "../../shared/input/text.ts";
import { canonicalMarkdown } from "./canonical/markdown.ts";
import { canonicalScript } from "./canonical/script.ts";
import { canonicalYaml } from "./canonical/yaml.ts";

/**
 * What a file says, in a form that a formatter's pass leaves alone and an edit changes.
 * A file of an unknown kind, or one that does not parse, gives its own text.
 */
export function withoutFormatting(file: string, text: string): string {
  const clean = withLf(text).replace(/^\uFEFF/, "");
  try {
    if (isScript(file)) return JSON.stringify(canonicalScript(file, clean));
    if (file.endsWith(".json")) return JSON.stringify(JSON.parse(clean));
    if (/\.ya?ml$/.test(file)) return JSON.stringify(canonicalYaml(clean));
    if (file.endsWith(".md")) return JSON.stringify(canonicalMarkdown(clean, withoutFormatting));
    return text;
  } catch {
    return text;
  }
}

/** A run compares the same few texts again and again, and parsing them is slow. */
const formsOf = remember((ending) => remember((text) => withoutFormatting(ending, text)));

export function isSameButForFormatting(file: string, a: string, b: string): boolean {
  const formOf = formsOf(path.extname(file));
  return a === b || formOf(a) === formOf(b);
}
