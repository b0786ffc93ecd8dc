// A search may run over a folder that holds a no-access file, but not for the lines of one that the rules name outright.
import { readFileSync } from "node:fs";
import path from "node:path";
import { parseArguments } from "../../shared/arguments.ts";
import { attempt, stat } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { escapeRegExp, expandBraces, globRegExp } from "../rules/glob.ts";
import type { Call } from "./call.ts";
import { interruptible, mayBeSlow, SHORT_TEXT } from "./deadline.ts";

const MAX_FILE_SIZE = 1_000_000;
const VALUED =
  "-e --regexp -f --file -m -A -B -C -g --glob -t --type --include --exclude --exclude-dir";

export function search({ name, args, input, shell }: Call): string | undefined {
  const { operands, has, values } = parseArguments(args, VALUED);
  const isGrep = name.endsWith("grep");
  const patterns = has("-e --regexp -f --file --files")
    ? values("-e --regexp")
    : operands.splice(0, 1);
  const syntax =
    name === "fgrep" || has("-F --fixed-strings")
      ? "fixed"
      : name === "grep" && !has("-E -P")
        ? "basic"
        : "";
  const regex = toRegExp(patterns, syntax, has("-i --ignore-case -S"));
  const selects = (line: string) => !regex || regex.test(line) !== has("-v --invert-match");
  const recursive = !isGrep || has("-r -R --recursive");
  shell.touch("read", values("-f --file"));
  // It runs a program on each file.
  if (has("--pre --pager")) shell.activity.opaque = true;

  if (operands.length === 0 && (isGrep ? !recursive : input !== undefined)) {
    const lines = (input ?? "")
      .split("\n")
      .filter((line) => line.includes(UNKNOWN) || selects(line));
    return has("-o -c -n") ? UNKNOWN : lines.join("\n");
  }
  const globs = values("-g --glob");
  const wanted = [...values("--include"), ...globs.filter((glob) => !glob.startsWith("!"))];
  const unwanted = [
    ...values("--exclude --exclude-dir"),
    ...globs.flatMap((glob) => /^!(.*)/.exec(glob)?.[1] ?? []),
  ];
  const seesHidden = isGrep || wanted.length > 0 || has("--hidden -. -u");
  const reveals = (file: string) => {
    if (has("-t --type") || (!seesHidden && path.basename(file).startsWith("."))) return false;
    if (
      namedBy(unwanted, file.split("/")) ||
      (wanted.length > 0 && !namedBy(wanted, [path.basename(file)]))
    )
      return false;
    const stats = stat(file);
    if (!stats?.isFile()) return false;
    if (stats.size > MAX_FILE_SIZE) return true;
    const text = attempt(() => readFileSync(file, "utf8").trimEnd());
    const isCostly = stats.size > SHORT_TEXT || patterns.some(mayBeSlow);
    return !!text && interruptible(isCostly, () => text.split("\n").some(selects));
  };

  const namesOnly =
    shell.outputIsDropped ||
    has("-l -c -q --files --files-with-matches --files-without-match --count --quiet --silent") ||
    (name !== "rg" && has("-L"));
  const starts = operands.length > 0 ? operands : ["."];
  shell.touch("list", ["."]);
  for (const start of starts) {
    if (!shell.isFolder(start) && !shell.unnamed.has(start))
      shell.touch(namesOnly ? "list" : "read", [start]);
    else if (!namesOnly && (recursive || !shell.isFolder(start)))
      shell.touch("search", [start], { reveals });
  }
  if (namesOnly)
    return starts
      .map((start) => (shell.isFolder(start) ? `${start}/${UNKNOWN}` : start))
      .join("\n");
}

function namedBy(globs: string[], names: string[]): boolean {
  const regexes = globs
    .flatMap(expandBraces)
    .map((glob) => globRegExp(glob.replace(/^\*\*\/|\/\**$/g, "")));
  return regexes.some((regex) => names.some((name) => regex.test(name)));
}

/** Absent if the patterns cannot be read as JavaScript's; any line may match then. */
function toRegExp(patterns: string[], syntax: string, anyCase: boolean): RegExp | undefined {
  if (patterns.length === 0 || patterns.some((pattern) => pattern.includes("[:"))) return;
  // In grep's basic syntax these characters are special with a backslash, and plain without.
  const fromBasic = (pattern: string) =>
    pattern.replace(/\\?[|(){}+?]/g, (token) =>
      token.length === 2 ? token.slice(1) : `\\${token}`,
    );
  const sources = patterns.map(
    syntax === "fixed" ? escapeRegExp : syntax === "basic" ? fromBasic : String,
  );
  return attempt(() => new RegExp(sources.join("|").replace(/\\[<>]/g, "\\b"), anyCase ? "i" : ""));
}
