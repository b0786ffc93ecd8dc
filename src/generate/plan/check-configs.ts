// How each of the project's checks is told to pass over our folders.

import { CONFIG_MARK, SKIP_CONFIGS } from "../../shared/skip-configs.ts";
import type { Warning } from "../../shared/warning.ts";
import type { Check, CheckName, Checks } from "../project/checks.ts";

export type Config = (typeof SKIP_CONFIGS)[number];

/** Biome allows no comment in its file, so that one is known by its text. */
export function isOurConfig({ text }: Config, found: string): boolean {
  const bare = (some: string) => some.replace(/\s/g, "");
  return found.includes(CONFIG_MARK) || bare(found) === bare(text);
}

/** The first major version that reads a config file in a folder below. */
const NESTS_SINCE: Partial<Record<CheckName, number>> = { biome: 2, eslint: 10 };

export function readsNested(tool: CheckName, check: Check | undefined): boolean {
  return check !== undefined && (check.major ?? Infinity) >= (NESTS_SINCE[tool] ?? 0);
}

const PATTERNS = '"ignorePatterns": [".pi", ".harness"]';
const LINES: Record<Config["tool"], string> = {
  prettier:
    "Prettier reads no config file in .pi/ here. Add the lines .pi/ and .harness/ to .prettierignore.",
  biome:
    'Biome 1 reads no config file in .pi/. Add this to biome.json: "files": { "ignore": [".pi", ".harness"] }',
  oxlint: `oxlint reads no config file in .pi/ here. Add this to its config: ${PATTERNS}`,
  oxfmt: `oxfmt reads no config file in .pi/ here. Add this to its config: ${PATTERNS}`,
  markdownlint:
    'markdownlint reads no config file in .pi/ here. Add .pi/** to its ignores, or "#.pi" to its globs.',
  eslint:
    'ESLint before 10, or with --config, reads no config file in .pi/. Add this to the list in your ESLint config: { ignores: ["**/.pi/", "**/.harness/"] },',
};

/** The line to add for each tool that no file of ours can reach, until its config has it. */
export function linesToAdd(checks: Checks): Warning[] {
  return SKIP_CONFIGS.flatMap(({ tool }) => {
    const check = checks[tool];
    if (!check || check.knowsUs) return [];
    const mayBeOld = tool === "eslint" && check.major === undefined;
    const isReached = readsNested(tool, check) && !check.fixedConfig && !mayBeOld;
    return isReached ? [] : [{ code: "check-sees-harness", message: LINES[tool] }];
  });
}
