// Which of git's commands discard work that is in no commit, so that undo can keep it first.
import { type Discard, type Takes, UNKNOWN } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { isGlob } from "../rules/glob.ts";
import type { Arguments } from "../shared/arguments.ts";
import { lstat } from "../shared/disk.ts";
import { byName } from "./arguments.ts";
import type { ShellState } from "./shell-state.ts";

/** The paths that it may discard and what it takes of them, or the stashes or branches that it may drop. */
type Discarding = { paths: string[]; takes: Takes[] } | { stash: true } | { branches: string[] };

const WHOLE_TREE = [":/"];
const TRACKED: Takes[] = ["changed", "staged"];
/** Checking out another commit by force also overwrites an untracked file that is in its way. */
const FORCED: Discarding = { paths: WHOLE_TREE, takes: [...TRACKED, "untracked"] };

const DISCARDING = byName<(given: Arguments, shell: ShellState) => (Discarding | false)[]>({
  "checkout switch": ({ operands, has, values }, shell) => [
    has("-f --force --discard-changes") && FORCED,
    namesFiles(operands, shell) && { paths: operands, takes: [...TRACKED, "untracked"] },
    has("--pathspec-from-file") && FORCED,
    has("-B") && { branches: values("-B") },
    has("-C --force-create") && { branches: operands.slice(0, 1) },
  ],
  restore: ({ operands, has }) => {
    const paths = has("--pathspec-from-file") ? WHOLE_TREE : operands;
    const onlyIndex = has("--staged -S") && !has("--worktree -W");
    return [!onlyIndex && { paths, takes: [...TRACKED, "untracked"] }];
  },
  reset: ({ has }) => [has("--hard --merge") && FORCED],
  "read-tree": ({ has }) => [has("-u") && FORCED],
  "checkout-index": ({ has }) => [has("-f --force") && FORCED],
  "merge rebase cherry-pick revert am": ({ has }) => [
    has("--abort --skip") && { paths: WHOLE_TREE, takes: TRACKED },
  ],
  apply: ({ has }) => [has("-R --reverse") && FORCED],
  rm: ({ operands, has }) => [has("-f --force") && { paths: operands, takes: TRACKED }],
  clean: ({ operands, has }) => [
    !has("-n --dry-run") && {
      paths: operands.length > 0 ? operands : ["."],
      takes: has("-x -X") ? ["untracked", "ignored"] : ["untracked"],
    },
  ],
  stash: ({ operands: [verb] }, { activity }) => {
    if (verb !== "drop" && verb !== "clear") return [];
    // The stash that it drops may be one that this same call makes.
    const stashes = activity.texts.some(({ text }) => /^git stash( push| save| -|$)/.test(text));
    return [{ stash: true }, stashes && FORCED];
  },
  branch: ({ operands, has }) => [has("-D -M -C -f --force") && { branches: operands }],
  "update-ref": ({ operands: [ref = ""] }) => [
    ref === "refs/stash" ? { stash: true } : { branches: [ref.replace(/^refs\/heads\//, "")] },
  ],
  reflog: ({ operands: [verb = ""] }) => [/^(expire|delete|drop)$/.test(verb) && { stash: true }],
});

/** As against `git checkout main`, which discards nothing. */
const namesFiles = (operands: string[], shell: ShellState): boolean =>
  operands.some(
    (word) =>
      isGlob(word) || word.startsWith(":") || word.includes(UNKNOWN) || lstat(shell.path(word)),
  );

export function noteDiscards(subcommand: string, given: Arguments, shell: ShellState): void {
  const cwd = shell.cwd.includes(UNKNOWN) ? shell.place.cwd : shell.cwd;
  for (const found of DISCARDING.get(subcommand)?.(given, shell) ?? []) {
    if (found) shell.activity.discards.push(toDiscard(found, cwd));
  }
  const [verb, worktree] = given.operands;
  if (subcommand === "worktree" && verb === "remove" && worktree && given.has("-f --force")) {
    const top = shell.path(worktree).replace(/\/$/, "");
    if (checkoutOf(top)?.top === top) shell.activity.discards.push(toDiscard(FORCED, top));
  }
}

function toDiscard(found: Discarding, cwd: string): Discard {
  const isKnown = (words: string[]) => !words.some((word) => word.includes(UNKNOWN));
  if ("stash" in found) return { kind: "stash", cwd };
  if ("branches" in found)
    return { kind: "branches", cwd, names: isKnown(found.branches) ? found.branches : undefined };
  return {
    kind: "files",
    cwd,
    pathspecs: isKnown(found.paths) ? found.paths : WHOLE_TREE,
    takes: found.takes,
  };
}
