// Which formatters, linters and test runners would look into `.pi/`.
// Only committed kinds of file count, never node_modules, so that every clone finds the same.

import path from "node:path";
import { entries } from "../../shared/disk.ts";
import { textOrNone } from "../../shared/input/text.ts";
import { foldersUpTo, repositoryTop } from "./repository.ts";

/** For each tool, the names of its config files, and how scripts and dependencies mention it. */
export const CHECKS = {
  prettier: { config: /^(\.prettierrc|prettier\.config\.|\.prettierignore)/, word: "prettier" },
  biome: { config: /^\.?biome\.jsonc?$/, word: "biome|biomejs" },
  oxlint: { config: /^(\.oxlintrc|oxlint\.config)\./, word: "oxlint" },
  oxfmt: { config: /^(\.oxfmtrc|oxfmt\.config)\./, word: "oxfmt" },
  // With an .eslintrc, ESLint passes over folders whose names start with a dot.
  eslint: { config: /^eslint\.config\./, word: "eslint", needsConfig: true },
  jest: { config: /^jest\.config\./, word: "jest" },
  npm: { config: /^package\.json$/, word: "npm", needsConfig: true },
};
export type CheckName = keyof typeof CHECKS;

export interface Check {
  /** Its major version, where the project names one. */
  major?: number;
  /** A script names its config file, so it reads no other. */
  fixedConfig: boolean;
  /** Its own config or ignore file speaks of `.pi` already. */
  knowsUs: boolean;
}

export type Checks = Partial<Record<CheckName, Check>>;

/** Files that list tools or run them. */
const RUNNERS =
  /^(package\.json|pnpm-workspace\.yaml|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|\.lintstagedrc.*|lint-staged\.config\..*|makefile|justfile)$/i;

export function readChecks(root: string): Checks {
  const files = foldersUpTo(repositoryTop(root) ?? root, root).flatMap((folder) =>
    entries(folder).map(({ name }) => path.join(folder, name)),
  );
  const named = (name: RegExp) => files.filter((file) => name.test(path.basename(file)));
  const runners = named(RUNNERS).map(textOrNone).join("\n");

  const checks: Checks = {};
  for (const [name, signs] of Object.entries(CHECKS)) {
    const configs = named(signs.config).map(textOrNone);
    const word = `(?<![\\w-])(?:${signs.word})(?![\\w-])`;
    const isMentioned = !("needsConfig" in signs) && new RegExp(word).test(runners);
    if (configs.length === 0 && !isMentioned) continue;
    checks[name as CheckName] = {
      major: majorVersion(word, [runners, ...configs].join("\n")),
      fixedConfig: new RegExp(word + configFlag(name)).test(runners),
      knowsUs: configs.some((text) => /(?<!\w)\.pi\b/.test(text)),
    };
  }
  return checks;
}

/** A flag in the same command, or in the `args` of a pre-commit hook. Prettier's `-c` is `--check`. */
const configFlag = (name: string) =>
  `(?:[^\\n&|;]*|\\s+args:[^:]*)[\\s"'[](?:--config|--no-config${name === "prettier" ? "" : "|-c"})[\\s="',\\]]`;

/** From `"eslint": "^9.1.0"`, `eslint@9.1.0` or Biome's `$schema`. */
function majorVersion(word: string, text: string): number | undefined {
  const version = new RegExp(`${word}(?:["']?: *["']?|@|\\.dev/schemas/)[~^>=v]*(\\d+)`).exec(text);
  return version ? Number(version[1]) : undefined;
}
