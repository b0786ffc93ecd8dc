// When a rule that was written for Cursor, Copilot or Claude Code applies, as that tool reads its frontmatter.

export type RuleScope =
  | { kind: "always" }
  | { kind: "paths"; globs: string[] }
  | { kind: "described"; description: string }
  | { kind: "manual" };

/** Where Cursor, Copilot and Claude Code keep their rules, from the project's root. */
export const AGENT_RULE =
  /^(\.\/)?(\.cursorrules|\.cursor\/rules|\.github\/(copilot-instructions\.md|instructions)|\.claude\/(CLAUDE\.md|rules))(\/|$)/;

export const FRONTMATTER = /^\s*---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/;

/** The folders whose rules have frontmatter, and its key for the globs. */
const GLOB_KEYS = [
  [".cursor/rules/", "globs"],
  [".github/instructions/", "applyTo"],
  [".claude/rules/", "paths"],
] as const;

/** `file` is from the project's root. One outside those folders, such as `.cursorrules`, always applies. */
export function ruleScope(file: string, text: string): RuleScope {
  const key = GLOB_KEYS.find(([folder]) => `/${file}`.includes(`/${folder}`))?.[1];
  if (!key) return { kind: "always" };
  const frontmatter = FRONTMATTER.exec(text)?.[1]?.replaceAll("\r", "") ?? "";
  const globs = globsIn(valueOfKey(frontmatter, key));
  const isAlways =
    key === "globs"
      ? /^["']?true\b/i.test(valueOfKey(frontmatter, "alwaysApply"))
      : key === "paths" && globs.length === 0;
  const isEverywhere = globs.length > 0 && globs.every((glob) => /^\*\*(\/\*)?$/.test(glob));
  if (isAlways || isEverywhere) return { kind: "always" };
  if (globs.length > 0) return { kind: "paths", globs };
  const description = proseIn(valueOfKey(frontmatter, "description"));
  return description ? { kind: "described", description } : { kind: "manual" };
}

/** Read by line, since Cursor writes `globs: *.ts,*.tsx`, which is not YAML. */
function valueOfKey(frontmatter: string, key: string): string {
  const value = new RegExp(`^${key}[ \\t]*:(.*(?:\\n(?:[ \\t#\\]-].*)?$)*)`, "m").exec(frontmatter);
  return (value?.[1] ?? "")
    .trim()
    .replace(/^[>|][+-]?\n|^(null|~)$/, "")
    .trim();
}

/** From a list in either of YAML's forms, or from a text with commas. A comma inside braces parts nothing. */
function globsIn(value: string): string[] {
  const list = value
    .replace(/(^|\s)#.*/g, "")
    .trim()
    .replace(/^\[(.*)\]$/s, "$1")
    .replace(/^\s*- |["']/gm, "");
  return (list.match(/(?:\{[^{}\n]*\}|[^,\n])+/g) ?? []).map((one) => one.trim()).filter(Boolean);
}

function proseIn(value: string): string {
  return value
    .replace(/^#.*/gm, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
}
