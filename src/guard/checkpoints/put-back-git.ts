// Recreates lost refs and stashes, and puts back staged text. No branch that exists is ever moved.
import { attempt } from "../../shared/disk.ts";
import {
  hasNamedLosses,
  type LostRef,
  type RepositoryChange,
  type StagedChange,
  type UndoEntry,
} from "./entry.ts";
import { askGit, GitFailure, indexVersions, readRepository } from "./repository.ts";
import type { UndoStore } from "./store.ts";

/** What is still to do in one repository. */
export interface GitPlan {
  top: string;
  changes: RepositoryChange[];
  /** Each under the name that it will get. */
  refs: LostRef[];
  stashes: LostRef[];
  /** `before` is wanted, and `after` is there now. */
  staged: (StagedChange & { hasChanged?: true })[];
}

const hasGitWork = (change: RepositoryChange): boolean => !!change.pack || hasNamedLosses(change);

export const gitTops = (entries: UndoEntry[]): string[] => [
  ...new Set(
    entries.flatMap((entry) => entry.repositories.filter(hasGitWork).map(({ top }) => top)),
  ),
];

/** `entries` are newest first. Throws if git fails. */
export function planGit(name: string, entries: UndoEntry[], store: UndoStore): GitPlan {
  const top = store.onDisk(name);
  const { state, failure = "it is no longer a repository" } = readRepository(top) ?? {};
  if (!state) throw new GitFailure(failure);
  const plan: GitPlan = { top, changes: [], refs: [], stashes: [], staged: [] };
  const refs = { ...state.refs };
  const staged = new Map<string, GitPlan["staged"][number]>();
  let index: Map<string, string> | undefined;
  for (const { id, repositories } of entries) {
    for (const change of repositories.filter((one) => one.top === name)) {
      plan.changes.push(change);
      for (const ref of change.refs) {
        const free = freeName(ref, id, refs, top);
        if (!free) continue;
        plan.refs.push({ ...ref, name: free });
        refs[free] = ref.object;
      }
      const isThere = ({ object }: LostRef) =>
        [...state.stashes, ...plan.stashes].some((stash) => stash.object === object);
      plan.stashes.push(...change.stashes.filter((stash) => !isThere(stash)));
      for (const one of change.staged) {
        index ??= indexVersions(top);
        const [earlier, inIndex] = [staged.get(one.path), index.get(one.path) ?? ""];
        const now = earlier?.before ?? inIndex;
        if (now === one.before || (one.asIn && one.asIn !== (state.head ?? "none"))) continue;
        const hasChanged = one.after !== undefined && now !== one.after;
        if (earlier && (hasChanged || earlier.hasChanged)) continue;
        staged.set(one.path, {
          path: one.path,
          before: one.before,
          after: inIndex,
          ...(hasChanged && { hasChanged }),
        });
      }
    }
  }
  plan.staged = [...staged.values()].filter(({ before, after }) => before !== after);
  return plan;
}

/** Undefined if the commit is there already. A name that has been taken gets the entry's id added. */
function freeName(
  { name, object }: LostRef,
  id: string,
  refs: Record<string, string>,
  top: string,
) {
  const wanted = name === "HEAD" ? `refs/heads/detached-${id}` : name;
  const candidates = [wanted, `${wanted}-${id}`, `refs/heads/undone-${id}`];
  const holds = (tip?: string) =>
    tip === object ||
    (!!tip && !!attempt(() => askGit(top, ["merge-base", "--is-ancestor", object, tip])));
  if (candidates.some((candidate) => holds(refs[candidate]))) return undefined;
  const clashes = (a: string, b: string) => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
  return candidates.find((candidate) => !Object.keys(refs).some((one) => clashes(one, candidate)));
}

export function applyGitPlan(plan: GitPlan, store: UndoStore): void {
  const { top, changes, refs, stashes, staged } = plan;
  const addObjects = (all: RepositoryChange[]) => {
    for (const { pack } of all) {
      if (pack?.size) askGit(top, ["index-pack", "--stdin"], { input: store.blobs.read(pack) });
    }
  };
  addObjects(changes);
  const tips = [...refs, ...stashes].map(({ object }) => object);
  if (!changes.some((one) => one.mayLackParents) && !isComplete(top, tips)) {
    // A later call has removed a commit that these build on, so its entry has that.
    const all = store.list().flatMap(({ repositories }) => repositories);
    addObjects(all.filter((change) => store.onDisk(change.top) === top));
    if (!isComplete(top, tips))
      throw new GitFailure(`git has pruned the commits below ${tips.join(", ")}`);
  }
  // With an empty old value, git only creates.
  for (const { name, object } of refs) askGit(top, ["update-ref", name, object, ""]);
  // After `git reflog expire`, the ref may still name a stash that is in no list. Git would not store that one again.
  for (const { object } of stashes)
    attempt(() => askGit(top, ["update-ref", "-d", "refs/stash", object]));
  for (const { name, object } of stashes)
    askGit(top, ["stash", "store", "--message", name, object]);
  const lines = staged.map(({ path, before, after = "" }) => {
    const removal = after.replace(/^\d+/, "0").replace(/\w/g, "0");
    return `${before || removal}\t${path}\0`;
  });
  if (lines.length > 0)
    askGit(top, ["update-index", "-z", "--index-info"], { input: lines.join("") });
}

/** A ref to a commit with a missing parent would break `git log` and `git gc`. */
function isComplete(top: string, tips: string[]): boolean {
  const checking = [
    "rev-list",
    "--objects",
    "--quiet",
    "--missing=allow-promisor",
    ...tips,
    "--not",
    "--all",
  ];
  return tips.length === 0 || !!attempt(() => askGit(top, checking));
}
