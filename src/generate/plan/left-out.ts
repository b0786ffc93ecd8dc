// Harness files that git ignores: the warning about them, and how to treat their absence in a clone.

import type { Warning } from "../../shared/warning.ts";
import { type GitIgnores, ignoresAll } from "../project/git-ignores.ts";

/** An ignore rule, and the harness's files that it keeps out of git. */
export interface LeftOut {
  source: string;
  pattern: string;
  files: string[];
}

export function leftOutGroups(ruleFor: GitIgnores, paths: string[]): LeftOut[] {
  const all = ignoresAll(ruleFor, paths);
  const dropped = new Map<string, LeftOut>();
  for (const file of all ? paths.filter((file) => !file.startsWith(".pi/")) : paths) {
    const rule = ruleFor(file);
    if (!rule) continue;
    const key = `${rule.source}\n${rule.pattern}`;
    dropped.set(key, { ...rule, files: [...(dropped.get(key)?.files ?? []), file] });
  }
  return [...(all ? [{ ...all, files: [".pi/"] }] : []), ...dropped.values()];
}

export function leftOutWarning({ source, pattern, files: [first, ...others] }: LeftOut): Warning {
  const more = others.length > 0 ? ` and ${others.length} more of the harness's files` : "";
  const fix = `If that is not what you want, take \`${pattern}\` out of that file.`;
  const message = `${source} keeps ${first}${more} out of git, so a clone or a worktree goes without. ${fix}`;
  return { code: "git-ignored", message };
}

/** Whether git would not have brought this file into a clone that has the rest of the harness. */
export function neverCloned(ruleFor: GitIgnores, paths: string[], file: string): boolean {
  const rule = ruleFor(file);
  if (!rule || rule.matched.startsWith("../") || rule.matched === "/") return false;
  return !file.startsWith(".pi/") || !ignoresAll(ruleFor, paths);
}
