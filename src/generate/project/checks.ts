// Which formatters, linters, test runners and spell checkers would look into `.pi/`.
// Only committed kinds of file count, never node_modules, so that every clone finds the same.

import path from "node:path";
import { entries } from "../../shared/disk.ts";
import { textOrNone } from "../../shared/input/text.ts";
import type { Warning } from "../../shared/warning.ts";
import { foldersUpTo, repositoryTop } from "./repository.ts";

/** For each tool, the names of its config files, and how scripts and dependencies mention it. */
export const CHECKS = {
  prettier: { config: /^(\.prettierrc|prettier\.config\.|\.prettierignore)/, word: "prettier" },
  biome: { config: /^\.?biome\.jsonc?$/, word: "biome|biomejs" },
  oxlint: { config: /^(\.oxlintrc|oxlint\.config)\./, word: "oxlint" },
  oxfmt: { config: /^(\.oxfmtrc|oxfmt\.config)\./, word: "oxfmt" },
  // With an .eslintrc, ESLint passes over folders whose names start with a dot.
  eslint: { config: /^eslint\.config\./, word: "eslint", needsConfig: true },
  markdownlint: { config: /^\.markdownlint/, word: "markdownlint(-cli2?)?" },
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

const NAMES_PI = /(?<!\w)\.pi\b/;

const filesIn = (folder: string) => entries(folder).map(({ name }) => path.join(folder, name));

/** Reads files by name, in the project's folder and those above it in its repository. */
function textsAround(root: string): (name: RegExp) => string[] {
  const files = foldersUpTo(repositoryTop(root) ?? root, root).flatMap(filesIn);
  return (name) => files.filter((file) => name.test(path.basename(file))).map(textOrNone);
}

export function readChecks(root: string): Checks {
  const textsOf = textsAround(root);
  const runners = textsOf(RUNNERS).join("\n");

  const checks: Checks = {};
  for (const [name, signs] of Object.entries(CHECKS)) {
    const configs = textsOf(signs.config);
    const word = `(?<![\\w-])(?:${signs.word})(?![\\w-])`;
    const isMentioned = !("needsConfig" in signs) && new RegExp(word).test(runners);
    if (configs.length === 0 && !isMentioned) continue;
    checks[name as CheckName] = {
      major: majorVersion(word, [runners, ...configs].join("\n")),
      fixedConfig: new RegExp(word + configFlag(name)).test(runners),
      knowsUs: configs.some((text) => NAMES_PI.test(text)),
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

/**
 * They take pieces of regular expressions in our code for typos, and read no config file in `.pi/`.
 * `config` matches the names of a checker's own files, and `mention` how other files set it up or run it.
 */
const SPELL_CHECKERS = [
  {
    config: /^[._]?typos\.toml$/,
    mention:
      /crate-ci\/typos|typos-cli|id: typos\b|(tool|metadata)\.typos\b|(^\s+@?|": "|run: |uvx )typos\b/m,
    advice:
      'typos may find words in .pi/. Add this to its config, under [files]: extend-exclude = [".pi/"]',
  },
  {
    config: /^\.codespellrc$/,
    mention: /\bcodespell\b/,
    advice: "codespell may find words in .pi/. Add this to `skip` in its config: .pi/*,*/.pi/*",
  },
  {
    config: /^\.?cspell\.(config\.\w+|jsonc?|ya?ml)$/i,
    mention: /\bcspell\b(?!:)/,
    advice: 'cspell may find words in .pi/. Add this to its config: "ignorePaths": [".pi"]',
  },
];

const SHARED_FILES =
  /^(package\.json|pyproject\.toml|cargo\.toml|setup\.cfg|tox\.ini|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|makefile|justfile)$/i;

/** The line to add for each spell checker of the project, until its settings name `.pi`. */
export function spellCheckerLines(root: string): Warning[] {
  const textsOf = textsAround(root);
  const workflows = filesIn(path.join(repositoryTop(root) ?? root, ".github/workflows"));
  const shared = [...textsOf(SHARED_FILES), ...workflows.map(textOrNone)];
  return SPELL_CHECKERS.flatMap(({ config, mention, advice }) => {
    const texts = [...textsOf(config), ...shared.filter((text) => mention.test(text))];
    const isDue = texts.length > 0 && !texts.some((text) => NAMES_PI.test(text));
    return isDue ? { code: "check-sees-harness", message: advice } : [];
  });
}
