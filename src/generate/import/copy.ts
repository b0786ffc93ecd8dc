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

/** Whether the harness has a name already. */
export type IsTaken = (name: string) => boolean;

/** Gives out each name once: itself if it is free, else with a prefix, and then a number. */
export function namer(isTaken: IsTaken) {
  const given = new Set<string>();
  const isFree = (name: string) => !isTaken(name) && !given.has(name);
  const claim = (name: string) => {
    let free = name;
    for (let number = 1; !isFree(free); number++)
      free = `claude-${name}${number > 1 ? `-${number}` : ""}`;
    given.add(free);
    return free;
  };
  return { isFree, claim };
}

export const textIn = (value: unknown): string | undefined =>
  typeof value === "string" && value.trim() ? value.trim() : undefined;

/** An earlier import made it, so it keeps its name. */
export const isCopy = (text: string): boolean => /^# From .*`harness import`/m.test(text);
