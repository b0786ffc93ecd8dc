// The `git` group of `askBefore`: discards of a whole working tree, and what rewrites or deletes history.
import { type Arguments, splitAtDashes } from "../../shared/arguments.ts";
import { entries, lstat, real, within } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { isTemporary } from "../rules/paths.ts";
import { isRoutine } from "../scripts/script-output.ts";
import { byName } from "../shell/call.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { currentBranch, reachesDefaultBranch } from "./branches.ts";
import { noteHarm } from "./harms.ts";

/** `paths` are the operands that are sure to be paths. */
type GitCheck = (given: Arguments & { paths: string[] }, shell: ShellState) => string | false;

const DISCARDS = "discards uncommitted work";
const FOR_GOOD = "cannot be undone";
const TESTS_SOMETHING = /(^|[\W_])(tests?|e2e|specs?|bench(es|marks?)?)([\W_]|$)/i;

/** Each says what the command does, if that is harm. */
const GIT_HARMS = byName<GitCheck>({
  reset: ({ has }) => has("--hard") && DISCARDS,
  "checkout switch": ({ operands, paths, has }, shell) => {
    const forced = has("-f --force --discard-changes") && paths.length === 0;
    const known = operands.filter((word) => !word.includes(UNKNOWN));
    const whole =
      has("--pathspec-from-file") || isWholeTree(paths.length > 0 ? paths : known, shell);
    return (forced || whole) && DISCARDS;
  },
  restore: ({ operands, has }, shell) => {
    const onlyIndex = has("--staged -S") && !has("--worktree -W");
    return !onlyIndex && (has("--pathspec-from-file") || isWholeTree(operands, shell)) && DISCARDS;
  },
  clean: ({ operands, has }, shell) =>
    !has("-n") &&
    (operands.length === 0 || isWholeTree(operands, shell)) &&
    "deletes untracked files",
  rm: ({ operands, has }, shell) =>
    has("-f --force") && !has("--cached -n") && isWholeTree(operands, shell) && DISCARDS,
  "read-tree": ({ has }) => has("-u") && has("--reset") && DISCARDS,
  "checkout-index": ({ has }) => has("-f --force") && has("-a --all") && DISCARDS,
  apply: ({ has }, shell) =>
    has("-R --reverse") &&
    !has("--check --cached") &&
    ran(/^git diff( HEAD)? \| git apply/, shell) &&
    DISCARDS,
  "worktree submodule": ({ operands: [verb], has }) =>
    /^(remove|deinit)$/.test(verb ?? "") && has("-f --force") && DISCARDS,
  stash: ({ operands: [verb] }, shell) => {
    if (verb === "clear") return FOR_GOOD;
    const stashedAll = ran(/^git stash( push| save)?( -[\w-]+)*$/, shell);
    return verb === "drop" && stashedAll && !ran(/^git stash (pop|apply)/, shell) && DISCARDS;
  },
  reflog: ({ operands: [verb], has }) => verb === "expire" && !has("-n") && FOR_GOOD,
  "filter-branch filter-repo": ({ has }) => !has("--analyze --version") && "rewrites history",
  lfs: ({ operands, has }) =>
    /^migrate (import|export)\b/.test(operands.join(" ")) &&
    !has("--no-rewrite") &&
    "rewrites history",
  annex: ({ operands: [verb = ""], has }) =>
    /^drop(unused|key)?$/.test(verb) && has("-f --force") && "may delete the last copy of a file",
  push: pushHarm,
});

/** `elsewhere` is true if an option or a variable points git away from the working folder. */
export function noteGitHarm(
  name: string,
  given: Arguments,
  args: string[],
  shell: ShellState,
  elsewhere: boolean,
): void {
  if (given.has("--dry-run --help -h")) return;
  const [, paths] = splitAtDashes(args);
  const does = GIT_HARMS.get(name)?.({ ...given, paths }, shell);
  if (!does) return;
  if (
    name === "worktree"
      ? isThrowawayWorktree(given.operands[1] ?? "", shell)
      : !elsewhere && staysInScratch(name, shell)
  )
    return;
  const verb = name === "worktree" ? ["remove --force"] : [];
  const mode = ["--hard", "--mirror", "--all", "-x", "-X"].filter(given.has);
  const branch =
    name === "push" ? [does, given.operands.length < 2 ? currentBranch(shell) : ""] : [];
  noteHarm(
    "git",
    ["git", name, ...verb, ...mode].join(" "),
    does,
    [...given.operands, ...branch],
    shell,
  );
}

const ran = (command: RegExp, { activity }: ShellState): boolean =>
  activity.texts.some(({ text }) => command.test(text));

/** A push leaves a scratch repository, unless a test has made the remote too. */
export function staysInScratch(name: string, shell: ShellState): boolean {
  const isTest = shell.scripts?.names.some((script) => TESTS_SOMETHING.test(script));
  return (name !== "push" || !!isTest) && isScratchRepository(shell);
}

const isInRoutineScript = (shell: ShellState): boolean =>
  shell.isInScript && isRoutine({ script: shell.scripts?.names });

/** One in a temporary folder, or one that this call or a script has made for itself. */
function isThrowawayWorktree(folder: string, shell: ShellState): boolean {
  const file = shell.path(folder);
  if (file.includes(UNKNOWN)) return false;
  const isMadeHere = isInRoutineScript(shell) || ran(/^git worktree add /, shell);
  return isTemporary(real(file), shell.place) || (!lstat(file) && isMadeHere);
}

/** A worktree in a temporary folder is none, since its repository is elsewhere. */
function isScratchRepository({ cwd, place }: ShellState): boolean {
  if (cwd.includes(UNKNOWN)) return false;
  const folder = real(cwd);
  return [folder, checkoutOf(folder)?.gitFolder ?? folder].every((one) => isTemporary(one, place));
}

function isWholeTree(pathspecs: string[], shell: ShellState): boolean {
  if (pathspecs.length === 0) return false;
  const included = pathspecs.filter((spec) => !/^:([!^]|\(.*exclude)/.test(spec));
  const isAll = (spec: string) => {
    const folder = spec.replace(/^:(\/|\([^)]*\))?/, "").replace(/(^|\/)[*/]+$/, "$1") || ".";
    const target = shell.path(folder).replace(/(.)\/$/, "$1");
    if (spec === UNKNOWN) return !isInRoutineScript(shell);
    return within(shell.cwd, target) || within(shell.place.cwd, target);
  };
  return included.length === 0 || included.some(isAll) || isExpandedStar(included, shell);
}

/** The shell has turned `*` into every name in the folder. */
function isExpandedStar(words: string[], shell: ShellState): boolean {
  const expanded = words.filter((word) => shell.unnamed.has(word)).map((word) => shell.path(word));
  if (expanded.length === 0) return false;
  return entries(shell.cwd).every(
    ({ name }) => name.startsWith(".") || expanded.includes(shell.path(name)),
  );
}

function pushHarm(given: Arguments, shell: ShellState): string | false {
  const {
    operands: [, ...refspecs],
    has,
  } = given;
  if (has("-n")) return false;
  if (has("-f --force --mirror") || refspecs.some((spec) => spec.startsWith("+")))
    return "by force rewrites shared history";
  if (has("-d --delete --prune") || refspecs.some((spec) => /^:./.test(spec)))
    return "deletes a remote branch or tag";
  if (!has("--force-with-lease")) return false;

  const { surely, maybe } = reachesDefaultBranch(given, [], shell);
  return !!(surely ?? maybe) && "may rewrite the default branch";
}
