import { YOURS } from "../plan/change.ts";
import type { RenderedFile } from "../render/file.ts";
import { helpers } from "../render/helpers.ts";

/** A Markdown file made from an original. It is the user's, and a later import merges the original's changes into it. */
export function copyOf(
  from: string,
  path: string,
  keys: Record<string, unknown>,
  body: string,
): RenderedFile {
  const lines = Object.entries(keys)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${helpers.yaml(value)}\n`);
  const origin = `# From ${helpers.yaml(from)}. \`harness import\` merges in changes to it.\n`;
  // A body that opened with a rule would look like more frontmatter.
  return {
    path,
    module: YOURS,
    text: `---\n${origin}${lines.join("")}---\n\n${body.replace(/^-{3,}\s*/, "")}\n`,
  };
}

export const textIn = (value: unknown): string | undefined =>
  typeof value === "string" && value.trim() ? value.trim() : undefined;

/** Claude Code takes YAML's older words too. Pi takes only `true`. */
export const isYes = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value));
export const isNo = (value: unknown): boolean => /^(false|no|off|0)$/i.test(String(value));

/** The original from which an earlier import made this text, if one did. */
export function originOf(text: string): string | undefined {
  const origin = /^# From (.*)\. `harness import`/m.exec(text)?.[1];
  return origin?.replace(/^"(.*)"$/, "$1");
}

export const isCopy = (text: string): boolean => /^# From .*`harness import`/m.test(text);
