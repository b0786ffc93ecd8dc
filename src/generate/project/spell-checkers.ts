// A spell checker takes pieces of regular expressions in our code for typos, and reads no config file in `.pi/`.
import path from "node:path";
import { entries } from "../../shared/disk.ts";
import { textOrNone } from "../../shared/input/text.ts";
import type { Warning } from "../../shared/warning.ts";
import { foldersUpTo, repositoryTop } from "./repository.ts";

/** `config` matches the names of its own files, and `mention` how other files set it up or run it. */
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
  const top = repositoryTop(root) ?? root;
  const filesIn = (folder: string) => entries(folder).map(({ name }) => path.join(folder, name));
  const files = foldersUpTo(top, root).flatMap(filesIn);
  const named = (name: RegExp) => files.filter((file) => name.test(path.basename(file)));
  const workflows = filesIn(path.join(top, ".github/workflows"));
  const shared = [...named(SHARED_FILES), ...workflows].map(textOrNone);
  return SPELL_CHECKERS.flatMap(({ config, mention, advice }) => {
    const texts = [
      ...named(config).map(textOrNone),
      ...shared.filter((text) => mention.test(text)),
    ];
    const isDue = texts.length > 0 && !texts.some((text) => /(?<!\w)\.pi\b/.test(text));
    return isDue ? { code: "check-sees-harness", message: advice } : [];
  });
}
