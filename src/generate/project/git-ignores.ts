// Says which rule keeps a path out of git, as `git check-ignore` does.
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { slashed } from "../../shared/disk.ts";
import { remember } from "../../shared/input/remember.ts";
import { textOrNone } from "../../shared/input/text.ts";
import { foldersUpTo, localGitConfig, repositoryTop } from "./repository.ts";

export interface IgnoreRule {
  /** The file that holds it, from the project's root. */
  source: string;
  pattern: string;
  /** The path itself, or the folder above it that the pattern matches, with a final `/`. */
  matched: string;
}

/** Takes a path from the project's root. A folder ends in `/`. */
export type GitIgnores = (file: string) => IgnoreRule | undefined;

interface IgnoreOptions {
  /** Heed only the `.gitignore` files, and as a teammate whose disk ignores letter case would. */
  shared?: boolean;
  /** Replaces the text of `.pi/.gitignore`. */
  inPi?: string;
}

export function gitIgnores(root: string, { shared, inPi }: IgnoreOptions = {}): GitIgnores {
  const top = repositoryTop(root) ?? root;
  const { ignoreFiles, ignoreCase } = shared
    ? { ignoreFiles: [], ignoreCase: true }
    : localGitConfig(top);
  const fromRoot = (file: string) => slashed(path.relative(root, file));

  const textOf = remember(
    (file) => (file === path.join(root, ".pi/.gitignore") ? inPi : undefined) ?? textOrNone(file),
  );

  const compiled = new Map<string, Ignore>();
  function rulesIn(file: string, depth: number): Ignore {
    const key = `${depth} ${file}`;
    const known = compiled.get(key);
    if (known) return known;
    // The library also tests the folders above a path, which another file may have re-included.
    const above = Array.from({ length: depth }, (_, level) => `!/${"*/".repeat(level + 1)}`);
    const rules = ignore({ ignoreCase, allowRelativePaths: true }).add(textOf(file)).add(above);
    compiled.set(key, rules);
    return rules;
  }

  const sourcesFor = remember((folder) =>
    [
      ...foldersUpTo(top, folder).map((from) => ({ file: path.join(from, ".gitignore"), from })),
      ...ignoreFiles.map((file) => ({ file, from: top })),
    ].filter(({ file }) => textOf(file)),
  );

  function ruleFor(target: string, ending: string): IgnoreRule | undefined {
    for (const { file, from } of sourcesFor(path.dirname(target))) {
      const parts = path.relative(from, target).split(path.sep);
      const rules = rulesIn(file, parts.length - 1);
      const { rule, ignored, unignored } = rules.test(parts.join("/") + ending);
      if (unignored) return undefined;
      if (!ignored || !rule) continue;
      const matched = fromRoot(target) + ending;
      return { source: fromRoot(file), pattern: rule.pattern.trim(), matched };
    }
    return undefined;
  }

  const inTop = path.join(top, path.sep);
  const cache = new Map<string, IgnoreRule | undefined>();
  function check(target: string, ending: string): IgnoreRule | undefined {
    if (!target.startsWith(inTop) || target === top) return undefined;
    const key = target + ending;
    if (!cache.has(key))
      cache.set(key, check(path.dirname(target), "/") ?? ruleFor(target, ending));
    return cache.get(key);
  }
  return (file) => check(path.resolve(root, file), file.endsWith("/") ? "/" : "");
}

/** Only a rule about everything in `.pi/` matches it. */
export const ANY_FILE = ".pi/any-other-file";

/** The rule that ignores `.pi/` as a whole, if one does: `.pi`, `.pi/*`, `.*`, or a folder above. */
export function ignoresAll(ruleFor: GitIgnores, harness: string[]): IgnoreRule | undefined {
  const rules = harness.filter((file) => file.startsWith(".pi/")).map(ruleFor);
  const isSweeping = rules.every(Boolean) && ruleFor(ANY_FILE);
  return isSweeping || undefined;
}
