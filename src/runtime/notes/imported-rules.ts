// The rules that were written for another agent, and that the answers list under `conventionFiles`.
import type { ParseYaml } from "../../guard/rules/rules-format.ts";
import { stampedCache } from "../../guard/rules/stamped-cache.ts";
import { attempt, child, isFolder, resolve, startOfText, walk } from "../../shared/disk.ts";
import { asRecord, asTexts } from "../../shared/narrow.ts";
import { ANSWERS } from "../../shared/paths.ts";
import { AGENT_RULE, FRONTMATTER, type RuleScope, ruleScope } from "../../shared/rule-scope.ts";
import type { Sources } from "./sources.ts";

export interface ImportedRule {
  file: string;
  /** Without its frontmatter. */
  text: string;
  applies: RuleScope;
  /** To Claude Code `@file` is an import. To the others it is a mention. */
  hasImports: boolean;
}

const listings = stampedCache<string[]>();

export function importedRules(sources: Sources): ImportedRule[] {
  const { root, host } = sources.place;
  return listed(root, host.parseYaml)
    .map((name) => resolve(root, name))
    .flatMap((file) => (isFolder(file) ? rulesIn(file) : file))
    .flatMap((file) => {
      const [name, whole] = [file.slice(child(root, "").length), sources.read(file)];
      const text = whole.replace(FRONTMATTER, "").trim();
      const hasImports = name.startsWith(".claude/");
      return text ? { file, text, applies: ruleScope(name, whole), hasImports } : [];
    });
}

const rulesIn = (folder: string): string[] =>
  [...walk([folder]).found.keys()].filter((file) => /\.mdc?$/i.test(file)).sort();

function listed(root: string, parseYaml?: ParseYaml): string[] {
  const text = startOfText(child(root, ANSWERS));
  // Most projects have no such rules, and parsing would slow their first prompt.
  if (!/\.(cursor|github\/(copilot|instructions)|claude)/.test(text)) return [];
  return listings(root, text, () => {
    const { conventionFiles } = asRecord(attempt(() => parseYaml?.(text)));
    return asTexts(conventionFiles).filter((name) => AGENT_RULE.test(name));
  });
}
