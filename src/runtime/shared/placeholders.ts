// A line that holds the mark below is a note to the harness's owner. It never reaches a model.
export const PLACEHOLDER = /TODO\(harness\)/i;

export function withoutPlaceholders(text: string): string {
  return text
    .split("\n")
    .filter((line) => !PLACEHOLDER.test(line))
    .join("\n");
}

/** Whether Markdown says anything besides placeholders, headings and comments. */
export function hasContent(markdown: string): boolean {
  return /[\p{L}\p{N}]/u.test(
    withoutPlaceholders(markdown).replace(/<!--[\s\S]*?-->|^\uFEFF?#.*$/gm, ""),
  );
}
