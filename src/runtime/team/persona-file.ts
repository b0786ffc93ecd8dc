// Finds a persona's frontmatter. Passing over it would hand a read-only persona every tool, so it is read or refused.
import { Mistake } from "./mistake.ts";

const ANY_KEY = "name|description|tools?|model|thinking|commands|limits|verdict";
/** A --- line and then lines of YAML, one of them with such a key. */
const blockWith = (key: string) =>
  `[ \\t]*---[ \\t]*\\n(?:(?:[\\w-]+:.*|[ \\t#].*|- .*)?\\n)*?[ \\t]*["']?(?:${key})["']?[ \\t]*:`;
/** What may stand above the frontmatter: a comment, a heading or a blank line. */
const OPENING = /(?:<!--[\s\S]*?-->|#.*|[ \t]*)[ \t]*\n/y;

/** The text with its frontmatter first, and with YAML's lines where they were. What stood above opens the body. */
export function frontmatterFirst(source: string): string {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  let above = "";
  for (OPENING.lastIndex = 0; OPENING.test(text); ) above = text.slice(0, OPENING.lastIndex);
  const rest = text.slice(above.length);
  // Under a heading, --- may also be a rule across the page.
  const isFrontmatter = above.trim()
    ? new RegExp(`^${blockWith(ANY_KEY)}`, "i").test(rest)
    : rest.trimStart().startsWith("---");
  if (!isFrontmatter) return text;

  const blanks = above.replace(/[^\n]/g, "");
  const moved = rest.trimStart().replace("\n", `\n${blanks}`);
  return above.trim() ? moved.replace(/\n---.*/, (end) => `${end}\n${above}`) : moved;
}

/** Throws if a persona that lists no tools has its keys further down, where they are only words. */
export function refuseStrayKeys(body: string, hasFrontmatter: boolean): void {
  // A persona that writes personas may show one in a code block.
  const prose = hasFrontmatter ? body.replace(/^```[\s\S]*?^```/gm, "") : body;
  const isStray =
    new RegExp(`^${blockWith(hasFrontmatter ? "tools?" : ANY_KEY)}`, "im").test(prose) ||
    (!hasFrontmatter && /^tools:/m.test(prose));
  if (isStray)
    throw new Mistake("Its keys are not at the top, so they would be ignored.", {
      fix: "Put them first, between two --- lines.",
    });
}
