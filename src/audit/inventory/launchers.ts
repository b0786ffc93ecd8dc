// Scripts that start Pi with flags, and so load what Pi would not find by itself.
import type { Files } from "./files.ts";

const AT_ROOT =
  /^(\.?justfile|(gnu)?makefile|package\.json|taskfile\.ya?ml|\.?mise\.toml|\.envrc|.*\.(sh|bat|cmd|ps1|just))$/i;
const IN_FOLDER = /\/(justfile|[^./]+|[^/]*\.(sh|bash|zsh|bat|cmd|ps1|just))$/i;
const FOLDERS = ["scripts", "bin", ".pi", ".pi/scripts", ".pi/bin"];
const MOST_PER_FOLDER = 30;

const STARTS_PI = /(?<![\w./-])pi(?![\w./-])|\$[({]?PI\b|\{\{ ?pi ?\}\}/;
const EXTENSION_FLAG = /\s(?:-e|--extension)[ =]+\\?["']?((?:\{\{.*?\}\}|[^\s"'\\;])+)/g;
/** Such as `$ROOT/` or `{{justfile_directory()}}/`. */
const ROOT_VARIABLE = /^(\$\{?\w+\}?|\$\(\w+\)|\{\{.*?\}\})\//;

export interface Launchers {
  /** What follows each `-e`, and the script that has it. */
  extensions: { path: string; script: string }[];
  /** The script that has this text outside its comments. */
  mentioning(text: string): string | undefined;
}

export function findLaunchers(files: Files): Launchers {
  const pick = (folder: string, pattern: RegExp) =>
    files
      .list(folder)
      .filter((file) => pattern.test(file) && files.isFile(file))
      .slice(0, MOST_PER_FOLDER);
  const scripts = [...pick(".", AT_ROOT), ...FOLDERS.flatMap((folder) => pick(folder, IN_FOLDER))]
    .map((script) => ({
      script,
      text: (files.text(script) ?? "").replace(/^[ \t]*#.*/gm, "").replaceAll("\\\n", " "),
    }))
    .filter(({ text }) => STARTS_PI.test(text));

  const extensions = scripts.flatMap(({ script, text }) =>
    text
      .split("\n")
      .flatMap((line) =>
        [...line.matchAll(EXTENSION_FLAG)].map(([, target = ""]) => ({ line, target })),
      )
      .filter(
        ({ line, target }) =>
          /extensions?\//.test(target) || (STARTS_PI.test(line) && /\.[cm]?[jt]s$/.test(target)),
      )
      .map(({ target }) => target.replace(ROOT_VARIABLE, ""))
      .filter((target) => !/[$~{%:*]/.test(target))
      .map((target) => ({ path: files.relative(target), script })),
  );
  return {
    extensions,
    mentioning: (wanted) => scripts.find(({ text }) => text.includes(wanted))?.script,
  };
}
