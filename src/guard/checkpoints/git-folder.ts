// Decides what an entry holds of one repository. Undo never rewrites history, so it restores only parts of `.git`.
import { attempt, child, lstat, parentOf, within } from "../../shared/disk.ts";
import type { Draft } from "./draft.ts";
import { hasNamedLosses, type RepositoryChange } from "./entry.ts";
import { GitChanges } from "./git-changes.ts";
import { type InGit, lookUpInGit, objectOf } from "./in-git.ts";
import {
  digestOf,
  GitFailure,
  type GitState,
  objectsNamed,
  type Repository,
} from "./repository.ts";
import { type Difference, nodeAt } from "./tree.ts";

/** The user's settings and hooks, and the list of shallow commits. */
const GIT_SETTINGS =
  /^(config(\.worktree)?|shallow|hooks\/.*|info\/(exclude|attributes|sparse-checkout))$/;
/** A merge, a cherry-pick or the like that is under way. */
const OPERATION =
  /^(MERGE_(HEAD|MSG|MODE|AUTOSTASH)|(CHERRY_PICK|REVERT|REBASE)_HEAD|SQUASH_MSG|(sequencer|rebase-merge|rebase-apply)(\/.*)?)$/;
const OBJECT_FILE = /^objects\/([\da-f]{2}\/|pack\/.*\.(pack|idx)$)/;

export class RepositoryComparison {
  private readonly draft: Draft;
  private readonly known: Repository;
  private readonly group: string;
  /** What changed in git's own folder. */
  private readonly own: Difference[];
  /** The files that changed in the working tree. */
  private readonly files: Difference[];

  constructor(draft: Draft, known: Repository, own: Difference[], working: Difference[]) {
    this.draft = draft;
    this.known = known;
    this.group = draft.store.stored(known.gitFolder);
    this.own = own;
    this.files = working.filter(({ before, after }) => (before ?? after)?.kind !== "folder");
  }

  compare(): void {
    const { before, after } = this.draft;
    const [was, is] = [before, after].map(({ repositories }) => repositories.get(this.known.top));
    if (was && is && !was.state && !is.state) this.keepRemoved();
    else if (!was?.state || !is?.state || isReplaced(was, is)) this.keepWhole(was, is);
    else if (was !== is) this.keepLosses(was, is, [was.state, is.state]);
  }

  private nameOf({ file }: Difference): string {
    const { gitFolder, common } = this.known;
    return file.slice(child(within(file, gitFolder) ? gitFolder : common, "").length);
  }

  /** Without git, nothing says which change is a moved branch. What is gone, such as a ref's file, can still come back. */
  private keepRemoved(): void {
    for (const one of this.own) if (!one.after) this.draft.keep(one, this.group);
  }

  /** The repository was made, removed, broken or replaced. Its files go back as they were. */
  private keepWhole(was?: Repository, is?: Repository): void {
    const { draft, known, group, own } = this;
    const pointer = draft.kept.get(child(known.top, ".git"));
    if (own.length === 0 && !pointer) return;
    for (const difference of own) draft.keep(difference, group);
    if (pointer) pointer.group = group;
    this.pushWhole(was, is);
    if (!was?.state?.head) return;

    const remaining = [...draft.after.repositories.values()];
    const survivor = remaining.find((one) => one.born === was.born && one.state);
    draft.changes.removedTops.set(known.top, survivor?.top);
    const isHistoryLost = own.some((one) => !one.after && OBJECT_FILE.test(this.nameOf(one)));
    if ((isHistoryLost || is?.failure) && !survivor) {
      draft.changes.lostRepositories.push(group);
      return;
    }
    // The commits are still there, and say which of its files were work.
    const cwd = survivor?.top ?? was.common;
    const env = survivor ? undefined : { GIT_DIR: cwd, GIT_WORK_TREE: cwd };
    const { head } = was.state;
    const lookUp = { top: known.top, commits: [head, head], blobs: draft.store.blobs, cwd, env };
    const found = attempt(() => lookUpInGit(this.files, lookUp));
    for (const [file, inGit] of found ?? []) draft.changes.inGit.set(file, inGit);
  }

  private pushWhole(was?: Repository, is?: Repository): void {
    const { store, changes } = this.draft;
    const whole = { group: this.group, digests: [digestOf(was), digestOf(is)] };
    changes.repositories.push({
      top: store.stored(this.known.top),
      refs: [],
      stashes: [],
      staged: [],
      whole,
    });
  }

  private keepLosses(was: Repository, is: Repository, states: [GitState, GitState]): void {
    const { draft, own, group } = this;
    const isDamaged = (one: Difference) => {
      const name = this.nameOf(one);
      if (one.before?.kind !== "file") return false;
      return one.after ? OBJECT_FILE.test(name) : name.startsWith("lfs/objects/");
    };
    for (const difference of own.filter(isDamaged)) draft.keep(difference, group);
    for (const one of own) if (GIT_SETTINGS.test(this.nameOf(one))) draft.keep(one);

    // Only the index itself holds a conflict, a sparse checkout or an intent to add.
    const operation = own.filter((one) => OPERATION.test(this.nameOf(one)));
    const isSparse = own.some((one) => this.nameOf(one) === "info/sparse-checkout");
    const index = own.filter((one) => this.nameOf(one) === "index");
    const isSpecial =
      operation.length > 0 || isSparse || states.some((state) => state.isIndexSpecial);
    const hasChanged = operation.length > 0 || isSparse || digestOf(was) !== digestOf(is);
    if (isSpecial && hasChanged && states[0].head === states[1].head) {
      for (const difference of [...operation, ...index]) draft.keep(difference, group);
      this.pushWhole(was, is);
    }

    const git = new GitChanges(is, states, own, draft.store);
    try {
      this.askGit(git, is);
    } catch (error) {
      if (!(error instanceof GitFailure)) throw error;
      draft.changes.gitFailure = error.message;
      this.keepRemoved();
    } finally {
      git.close();
    }
  }

  private askGit(git: GitChanges, { common, top }: Repository): void {
    const { changes, compared, before, after } = this.draft;
    const isFirst = !compared.has(common);
    compared.add(common);
    const removedWorktrees = [...before.repositories.values()]
      .filter((one) => isFirst && one.common === common && !after.repositories.get(one.top)?.state)
      .flatMap(({ state }) => state ?? []);
    const change = git.change(this.files, !isFirst, removedWorktrees);
    if (hasNamedLosses(change) || change.pack || change.from !== undefined)
      changes.repositories.push(change);
    changes.discarded.push(...git.discarded, ...this.onlyStaged(change, top));
    for (const pair of git.lookUp(this.files)) changes.inGit.set(...pair);
    if (this.files.length > 0 && git.hasHeadMovedOn()) this.dropWhatFollowedHead();
  }

  /** Lost staged content that existed only in the index, and not in the working tree. */
  private onlyStaged({ staged }: RepositoryChange, top: string): string[] {
    const { kept, store, after: now } = this.draft;
    return staged.flatMap(({ path, before, after, asIn }) => {
      const file = child(top, path);
      if (asIn || !before || after === undefined || kept.has(file)) return [];
      const isBare = after ? after.endsWith(` ${nodeAt(now.roots, file)?.id}`) : !lstat(file);
      const isUnstaged = !now.repositories.get(top)?.state?.staged[path];
      return isBare && isUnstaged ? `the staged text of ${store.stored(file)}` : [];
    });
  }

  /** After a checkout, a pull or a commit, undo puts back only what git cannot. */
  private dropWhatFollowedHead(): void {
    const { kept, changes } = this.draft;
    for (const { file, before } of this.files) {
      const { committed, committedNow, holds } = changes.inGit.get(file) as InGit;
      const wasClean = (before ? objectOf(before) : "") === committed;
      if (committed === committedNow && wasClean) continue;
      const wasInGit = before?.left ? committed !== committedNow : before && holds(before);
      if (before ? !wasInGit : committed) continue;
      kept.delete(file);
      for (let folder = parentOf(file); kept.delete(folder); ) folder = parentOf(folder);
    }
  }
}

/** As after `rm -rf .git; git init`, or `git submodule absorbgitdirs`. */
function isReplaced(was: Repository, is: Repository): boolean {
  if (was.gitFolder !== is.gitFolder) return true;
  const head = was.state?.head;
  if (was.born === is.born || !head) return false;
  return !attempt(() => objectsNamed(is.top, [`${head}^{commit}`])[0]);
}
