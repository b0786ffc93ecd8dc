// What git does to the files of the working tree. What it asks about is in git-harms.ts.

import { type Arguments, expandLongOptions, parseArguments } from "../../shared/arguments.ts";
import { lstat, within } from "../../shared/disk.ts";
import { gitBytes, splitOnNul } from "../../shared/git.ts";
import { currentBranch } from "../harms/branches.ts";
import { noteGitHabits } from "../harms/git-habits.ts";
import { noteGitHarm } from "../harms/git-harms.ts";
import { changesAnything, UNKNOWN } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { globRegExp, isGlob } from "../rules/glob.ts";
import { matchPath } from "../rules/paths.ts";
import { byName, type Call } from "./call.ts";
import { listingOf } from "./listing.ts";
import { type ShellState, SOME_NUMBER } from "./shell-state.ts";
import { shownWords } from "./texts.ts";

const GIT_VALUED =
  "-m --message -b -B -e --exclude --source --grep --author --format --output -o --push-option";
/** The long options that the guard goes by. Git refuses a start that fits several, so any of those will do. */
const GIT_OPTIONS = `--hard --force --force-with-lease --mirror --delete --prune --all --branches --discard-changes
  --staged --worktree --source --cached --reset --reverse --pathspec-from-file --dry-run --no-verify`;
const ONLY_READS = [
  /^(status|diff|log|show|blame|grep|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file)( |$)/,
  /^(check-ignore|merge-base|show-ref|for-each-ref|help|version|(stash|worktree) (list|show)|config --(get|list))\b/,
  /^(branch|tag|remote|reflog)( (-[alrv]+|--list|--all|--show-current))*$/,
  /^clean.* (-[a-z]*n|--dry-run)|^$/,
];

const PRINTS_BRANCH =
  /^(branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/;

/** `isAsItIs`: git will see the repository as it is now, with no earlier change and no option that points elsewhere. */
type Subcommand = (given: Arguments, shell: ShellState, isAsItIs: boolean) => unknown;

const MOST_UNTRACKED = 200;

const SUBCOMMANDS = byName<Subcommand>({
  rm: ({ operands, has }, shell) =>
    has("--cached -n --dry-run") || shell.touch("delete", matching(operands, shell)),
  mv: ({ operands }, shell) => shell.run(["mv", "--", ...operands]),
  "checkout restore": ({ operands, has, values }, shell) => {
    if (has("--staged -S") && !has("--worktree -W")) return;
    const files = matching(
      operands.filter((spec) => isGlob(spec) || lstat(shell.path(spec))),
      shell,
    );
    const [first = "HEAD"] = operands;
    const namesCommit = !isGlob(first) && !lstat(shell.path(first)) && !isGuarded(first, shell);
    const [source = namesCommit ? first : "HEAD"] = values("-s --source");
    shell.touch("replace", files, { restores: source === "HEAD" || source === "@" });
  },
  clean: (given, shell, isAsItIs) => {
    if (given.has("-n --dry-run")) return;
    const files = (isAsItIs && untracked(given, shell)) || orHere(matching(given.operands, shell));
    shell.touch("delete", files, { maybe: true });
  },
  // A stash gives back what it takes, but --all also takes ignored files, such as a database in use.
  stash: ({ operands: [verb = "push", ...files], has }, shell) => {
    if (!has("-a --all") || verb === "show") return;
    shell.touch("delete", orHere(verb === "save" ? [] : files), { maybe: true });
  },
  log: ({ operands, has }, shell) => has("-p -u --patch") && shell.touch("read", operands),
  "add show blame cat-file": ({ operands }, shell) => shell.touch("read", namedFiles(operands)),
  // It shows only files that git tracks, unless it compares two paths as plain `diff` does.
  diff: ({ operands, has }, shell) => {
    const top = checkoutOf(shell.cwd)?.top;
    const isInside = (operand: string) => !!top && within(shell.path(operand), top);
    const isPlain = !has("--no-index") && operands.every((one) => isInside(one) && !/:/.test(one));
    const isTracked = (file: string) =>
      !top || gitBytes(top, ["ls-files", "--", file])?.length !== 0;
    // An earlier command, such as `git add -f .`, may have it tracked by then.
    const mayTrack = shell.activity.opaque;
    shell.touch("read", namedFiles(operands), isPlain && !mayTrack ? { reveals: isTracked } : {});
  },
  grep: ({ operands, has }, shell) =>
    shell.touch("read", [".", ...operands.slice(has("-e") ? 0 : 1)]),
});

export function git({ args, shell }: Call): string {
  const global = parseArguments(args, "-C -c --config-env --git-dir --work-tree", true);
  const [name = "", ...rest] = global.operands;
  const line = global.operands.join(" ");
  const searches = name === "grep" || name === "log";
  shell.activity.texts.push({
    kind: "command",
    text: shownWords("git", searches ? [name] : global.operands),
  });
  const opensFiles = name === "grep" && rest.some((arg) => /^(-O|--op)/.test(arg));
  const onlyReads = !opensFiles && ONLY_READS.some((regex) => regex.test(line));
  const isUntouched = !changesAnything(shell.activity);
  if (!onlyReads) shell.activity.opaque = true;
  if (line === "rev-parse --show-toplevel") return shell.place.cwd;
  if (/^rev-parse (--short )?HEAD$/.test(line)) return SOME_NUMBER;
  return shell.subshell(() => {
    for (const folder of global.values("-C")) shell.run(["cd", folder]);
    const given = parseArguments(
      onlyReads ? rest : expandLongOptions(rest, GIT_OPTIONS),
      name === "log" ? `${GIT_VALUED} -S -G` : name === "restore" ? "-s --source" : GIT_VALUED,
    );
    shell.touch("replace", given.values("--output"));
    const { effects } = shell.activity;
    const first = effects.length;
    const elsewhere =
      global.has("--git-dir --work-tree") ||
      ["GIT_DIR", "GIT_WORK_TREE"].some((variable) => shell.variables.has(variable));
    const isReconfigured = global.has("-c --config-env") || shell.variables.has("GIT_INDEX_FILE");
    SUBCOMMANDS.get(name)?.(given, shell, isUntouched && !elsewhere && !isReconfigured);
    for (const effect of name === "mv" ? [] : effects.slice(first)) effect.byGit = true;
    const removed = line.startsWith("worktree remove") ? given.operands.slice(1) : [];
    const folders = [shell.cwd, ...removed.map((folder) => shell.path(folder))];
    if (!onlyReads)
      shell.activity.gitFolders.push(...folders.filter((one) => !one.includes(UNKNOWN)));
    noteGitHarm(name, given, rest, shell, elsewhere);
    noteGitHabits(name, given, rest, global.values("-c --config-env"), shell);
    if (name === "submodule" && given.operands[0] === "foreach")
      shell.script(
        parseArguments(rest.slice(rest.indexOf("foreach") + 1), "", true).operands.join(" "),
      );
    if (PRINTS_BRANCH.test(line)) return currentBranch(shell);
    return UNKNOWN;
  });
}

/** All that `git clean` could take. Undefined if git cannot say, or if it is too much to judge one by one. */
function untracked({ operands, has }: Arguments, { cwd }: ShellState): string[] | undefined {
  if (has("-e --exclude") || [cwd, ...operands].some((word) => word.includes(UNKNOWN))) return;
  const ignored = has("-x -X") ? [] : ["--exclude-standard"];
  const listing = gitBytes(cwd, [
    "ls-files",
    "-z",
    "--others",
    "--directory",
    ...ignored,
    "--",
    ...operands,
  ]);
  const files = listing && splitOnNul(listing.toString());
  return files && files.length <= MOST_UNTRACKED ? files : undefined;
}

const isGuarded = (file: string, shell: ShellState): boolean =>
  shell.guarded.some((globs) => matchPath(globs, shell.path(file), shell.place));

/** The files among pathspecs and names such as `HEAD:a.ts`. */
const namedFiles = (operands: string[]): string[] =>
  operands.filter((file) => !/^:[!^(]/.test(file)).map((file) => file.replace(/^[^:]*:/, ""));

const orHere = (files: string[]): string[] => (files.length > 0 ? files : ["."]);

/** Git expands a quoted glob itself, at any depth. */
function matching(pathspecs: string[], shell: ShellState): string[] {
  return pathspecs.flatMap((spec) => {
    if (!isGlob(spec)) return spec;
    const regex = globRegExp(spec);
    const files = listingOf(shell.cwd, true, shell).files.flatMap(({ below }) => below || []);
    return files.filter((file) => regex.test(file) && !/^\.git(\/|$)/.test(file));
  });
}
