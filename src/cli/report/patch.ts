import { structuredPatch } from "diff";
import { paint, printable, type Style } from "./style.ts";

/** A unified diff without its file header. Empty if the texts are equal. */
export function hunks(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: 5000 });
  if (!patch) return "@@ too different to show by line";
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join("\n");
}

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export function paintPatch(patch: string): string {
  return patch
    .split("\n")
    .map((line) => {
      const style = STYLES[line.charAt(0)];
      const text = printable(line.replaceAll("\t", "  "));
      return style ? paint(style, text) : text;
    })
    .join("\n");
}
