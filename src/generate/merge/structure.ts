import { isScript } from "../../shared/input/script.ts";
import { isSameButForFormatting } from "./formatting.ts";
import type { Merged, Versions } from "./lines.ts";
import { outlineMarkdown } from "./outline/markdown.ts";
import { mergeOutlines } from "./outline/merge.ts";
import { keyOf, print } from "./outline/piece.ts";
import { outlineScript } from "./outline/script.ts";

/**
 * Merges a script by statement or Markdown by block, so that a change of layout conflicts with
 * nothing. Undefined for other kinds of file, and where a version or the result does not parse.
 */
export function mergeStructure(
  file: string,
  { base, mine, theirs }: Versions,
  side: keyof Versions,
): Merged | undefined {
  if (!isScript(file) && !file.endsWith(".md")) return undefined;
  const cut = (text: string) => (isScript(file) ? outlineScript : outlineMarkdown)(file, text);
  const like = (text: string) => cut(isScript(file) ? indentedLike(mine, file, text) : text);
  try {
    const outlines = { base: like(base), mine: cut(mine), theirs: like(theirs) };
    const { outline, conflicts } = mergeOutlines(outlines, side);
    const text = print(outline);
    // Pieces from two layouts could run together, so the text must read back as what was merged.
    return keyOf(cut(text)) === keyOf(outline) ? { text, conflicts } : undefined;
  } catch {
    return undefined;
  }
}

/** The script with the model's indentation, unless that would change a string in it. */
function indentedLike(model: string, file: string, script: string): string {
  const stepOf = (text: string) => /^\S.*[{[(]\n([ \t]+)/m.exec(text)?.[1];
  const [from, to] = [stepOf(script), stepOf(model)];
  if (!from || !to) return script;
  const indented = script.replace(/^[ \t]+/gm, (indent) => indent.replaceAll(from, to));
  return isSameButForFormatting(file, script, indented) ? indented : script;
}
