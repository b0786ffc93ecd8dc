// What git knows that bears on a mask: which values the project has published, and what its closed files once held.
import { resolve } from "../../shared/disk.ts";
import { gitSync } from "../../shared/git.ts";
import { expandBraces } from "../rules/glob.ts";
import { replaceClosedHunks } from "./closed-hunks.ts";

export const EXAMPLE_WORD = /(^|[._-])(example|sample|template|tpl|dist|defaults?)(?=$|[._-])/i;
const EXAMPLE_PATHS = ["example", "sample", "template", "tpl", "dist", "default"].map(
  (word) => `:(glob,icase)**/*${word}*`,
);

/** In a huge repository, what git has found by then must do. */
const GIT_TIMEOUT_MS = 3000;

function gitOutput(top: string, args: string[], input?: string): string {
  const { stdout } = gitSync(top, args, {
    input,
    env: { GIT_NO_LAZY_FETCH: "1" },
    timeout: GIT_TIMEOUT_MS,
  });
  return stdout?.toString() ?? "";
}

/** The last commit before a time. A value that the agent commits after that stays masked. */
export function commitBefore(time: number, top: string): string | undefined {
  const before = `--before=@${Math.floor(time / 1000)}`;
  return gitOutput(top, ["rev-list", "-1", before, "HEAD", "--"]).trim() || undefined;
}

/** Each place where a commit holds one of the values: the file, and the line. */
export function linesHolding(values: string[], commit: string, top: string, onlyExamples: boolean) {
  const plain = ["--no-color", "--no-line-number", "--no-column", "--no-textconv", "-I", "-z"];
  const args = ["grep", ...plain, "--recurse-submodules", "-F", "-f", "-", commit, "--"];
  const printed = gitOutput(
    top,
    [...args, ...(onlyExamples ? EXAMPLE_PATHS : [])],
    values.join("\n"),
  );
  return printed.split("\n").flatMap((row) => {
    const [name = "", line] = row.slice(commit.length + 1).split("\0");
    return line ? { file: resolve(top, name), line } : [];
  });
}

/** Every line that a closed file has had in a commit or a stash, by the file's name. */
export function closedHistory(globs: string[], top: string, isClosed: (file: string) => boolean) {
  // Wider than the rules, which then decide.
  const pathspecs = globs
    .filter((glob) => !/^([!~$/%]|\w:)|\.\./.test(glob))
    .flatMap(expandBraces)
    .map((glob) => `:(glob)**/${glob.replace(/^\.\/|\/(\*\*)?$/g, "")}`)
    .flatMap((glob) => [glob, `${glob}/**`]);
  const texts = new Map<string, string>();
  if (pathspecs.length === 0) return texts;
  const plain = ["--format=", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"];
  const args = [
    "log",
    "--all",
    "--reflog",
    "--full-history",
    "-p",
    "-U0",
    ...plain,
    "--",
    ...pathspecs,
  ];
  replaceClosedHunks(
    gitOutput(top, args),
    (name) => isClosed(resolve(top, name)),
    (name, lines) => {
      const added = lines.flatMap((line) => (/^[+-]/.test(line) ? `${line.slice(1)}\n` : []));
      texts.set(name, (texts.get(name) ?? "") + added.join(""));
      return "";
    },
  );
  return texts;
}
