// What a call did to one repository: the refs, stashes, staged text and objects that it lost.
import fs from "node:fs";
import path from "node:path";
import { child, parentOf, within } from "../../shared/disk.ts";
import type { Blobs, StoredBlob } from "./blobs.ts";
import type { LostRef, RepositoryChange, StagedChange } from "./entry.ts";
import { type InGit, lookUpInGit, objectOf } from "./in-git.ts";
import { askGit, type GitState, gitLines, objectsNamed, type Repository } from "./repository.ts";
import { LINKED } from "./state.ts";
import type { UndoStore } from "./store.ts";
import type { Difference } from "./tree.ts";

/** For up to this many files, the commits that the call made are searched too. */
const MOST_TRACED = 100;

export function packOf(top: string, objects: string[], blobs: Blobs, env = {}) {
  if (objects.length === 0) return undefined;
  const input = `${objects.join("\n")}\n`;
  return blobs.putBytes(askGit(top, ["pack-objects", "--stdout", "-q"], { input, env }));
}

/** A submodule's commit is in another repository. */
export const stagedObjects = (staged: StagedChange[]): string[] =>
  staged.flatMap(({ before, asIn }) => (asIn ? [] : (/^1[02]\d+ (\w+)/.exec(before)?.[1] ?? [])));

export class GitChanges {
  /** Branches and stashes whose work is now nowhere else. */
  readonly discarded: string[] = [];
  private readonly top: string;
  private readonly was: GitState;
  private readonly is: GitState;
  private readonly store: UndoStore;
  private readonly scratch: string;
  /** Lets git read the objects that the call removed, as `git gc` does. */
  private readonly env: Record<string, string> = {};
  private hasMovedOn: boolean | undefined;

  constructor(
    { top, common }: Repository,
    [was, is]: [GitState, GitState],
    ownFiles: Difference[],
    store: UndoStore,
  ) {
    this.top = top;
    this.was = was;
    this.is = is;
    this.store = store;
    this.scratch = store.scratch();
    const objects = child(common, "objects");
    for (const { file, before, after } of ownFiles) {
      if (after || !before?.id || !within(file, objects) || /\/objects\/info\//.test(file))
        continue;
      const copy = this.scratch + file.slice(objects.length);
      fs.mkdirSync(parentOf(copy), { recursive: true });
      const blob = before as StoredBlob;
      if (blob.id.startsWith(LINKED)) fs.linkSync(store.blobs.pathOf(blob.id), copy);
      else fs.writeFileSync(copy, store.blobs.read(blob));
      this.env.GIT_ALTERNATE_OBJECT_DIRECTORIES = this.scratch.includes(path.delimiter)
        ? JSON.stringify(this.scratch)
        : this.scratch;
    }
  }

  close(): void {
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }

  /** `sharesRefs`: another worktree's change has the refs and the stashes. */
  change(
    changed: Difference[],
    sharesRefs: boolean,
    removedWorktrees: GitState[],
  ): RepositoryChange {
    const { was, is, top } = this;
    const moved = Object.entries(sharesRefs ? {} : was.refs)
      .filter(([name, object]) => is.refs[name] !== object)
      .map(([name, object]) => ({ name, object }));
    const wasDetached = was.head !== is.head && !Object.values(was.refs).includes(was.head ?? "");
    if (was.head && wasDetached) moved.push({ name: "HEAD", object: was.head });
    const isKept = ({ object }: LostRef) => is.stashes.some((one) => one.object === object);
    const stashes = sharesRefs ? [] : was.stashes.filter((stash) => !isKept(stash));

    const heads = removedWorktrees.flatMap(({ head }) => head ?? []);
    const tips = [...moved, ...stashes].map(({ object }) => object);
    const orphans = this.onlyReachedFrom([...tips, ...heads]);
    const isOrphan = ({ object }: LostRef) => orphans.has(object);
    const isGone = ({ name }: LostRef) => name !== "HEAD" && !(name in is.refs);
    const refs = moved.filter((ref) => isGone(ref) || isOrphan(ref));
    this.discarded.push(
      ...refs.filter((ref) => isGone(ref) && isOrphan(ref)).map(({ name }) => describeRef(name)),
      ...stashes.filter((one) => !this.wasApplied(one, changed)).map(({ name }) => `stash ${name}`),
    );
    const staged = this.staged();
    const stagedThere = removedWorktrees.flatMap((state) =>
      Object.entries(state.staged).map(([path, [, before]]) => ({ path, before })),
    );
    const needed = [...orphans, ...stagedObjects([...staged, ...stagedThere])];
    const objects = [...new Set([...needed, ...this.pruned()])];
    return {
      ...{ top: this.store.stored(top), refs, stashes, staged },
      pack: packOf(top, objects, this.store.blobs, this.env),
      from: was.head === is.head ? undefined : (was.head ?? ""),
    };
  }

  /** HEAD moved by a checkout, a pull or a commit. A reset to an earlier commit does not count, since it discards work. */
  hasHeadMovedOn(): boolean {
    const { was, is } = this;
    if (was.head === is.head || !is.head) return false;
    if (this.hasMovedOn !== undefined) return this.hasMovedOn;
    const isSameBranch = Object.keys(was.refs).some(
      (name) => was.refs[name] === was.head && is.refs[name] === is.head,
    );
    this.hasMovedOn =
      !isSameBranch || this.lines(["rev-list", "-1", `${was.head}..${is.head}`]).length > 0;
    return this.hasMovedOn;
  }

  lookUp(files: Difference[]): Map<string, InGit> {
    const { was, is } = this;
    const tips = Object.keys(is.refs).filter((name) => is.refs[name] !== was.refs[name]);
    const stashes = is.stashes.filter(
      (one) => !was.stashes.some((old) => old.object === one.object),
    );
    const range = was.head && is.head && was.head !== is.head && `${was.head}..${is.head}`;
    const others = [
      ...(range && files.length <= MOST_TRACED ? this.lines(["rev-list", "-10", range]) : []),
      ...tips.slice(0, 5).map((name) => is.refs[name]),
      ...stashes.flatMap(({ object }) => [object, `${object}^3`]),
    ];
    const { top, env } = this;
    const commits = [was.head, is.head, ...others];
    return lookUpInGit(files, { top, commits, blobs: this.store.blobs, env });
  }

  /** The objects that were in the removed files, and that the repository has nowhere else. */
  private pruned(): string[] {
    if (!this.env.GIT_ALTERNATE_OBJECT_DIRECTORIES) return [];
    const listing = [
      "cat-file",
      "--batch-all-objects",
      "--unordered",
      "--batch-check=%(objectname)",
    ];
    const removed = gitLines(this.top, listing, { env: { GIT_OBJECT_DIRECTORY: this.scratch } });
    const present = objectsNamed(this.top, removed);
    return removed.filter((_, at) => !present[at]);
  }

  /** The objects that no ref leads to any more. */
  private onlyReachedFrom(tips: string[]): Set<string> {
    if (tips.length === 0) return new Set();
    const input = `${tips.join("\n")}\n`;
    const listed = this.lines(
      ["rev-list", "--objects", "--missing=allow-any", "--stdin", "--not", "--all"],
      input,
    );
    return new Set(listed.flatMap((line) => /^[\da-f]{40,}/.exec(line) ?? []));
  }

  /** As by `git stash pop`. */
  private wasApplied({ object }: LostRef, changed: Difference[]): boolean {
    const commits = [`${object}^`, object, `${object}^3`];
    const { top, env } = this;
    const found = lookUpInGit(changed, { top, commits, blobs: this.store.blobs, env });
    return changed.some(({ file, after }) => {
      const { committed, committedNow, holds } = found.get(file) as InGit;
      const isBase = (after ? objectOf(after) : "") === committed;
      return !isBase && (committed !== committedNow || (!!after && holds(after)));
    });
  }

  private staged(): StagedChange[] {
    const { was, is } = this;
    const hasMoved = was.head !== is.head;
    const paths = [...new Set(Object.keys({ ...was.staged, ...(!hasMoved && is.staged) }))];
    const names = hasMoved ? paths.map((file) => `${is.head}:${file}`) : [];
    const committed = objectsNamed(this.top, names);
    return paths.flatMap((file, at): StagedChange[] => {
      const [before, after] = [was.staged[file], is.staged[file]];
      if (!before)
        return [
          { path: file, before: after?.[0] ?? "", after: after?.[1], asIn: is.head ?? "none" },
        ];
      if (before[1] === after?.[1]) return [];
      if (!hasMoved) return [{ path: file, before: before[1], after: after?.[1] ?? before[0] }];
      // Most often it has been committed.
      const isCommitted = (before[1].split(" ")[1] ?? "") === committed[at];
      const isTakenAlong = !!committed[at] && this.hasHeadMovedOn();
      return isCommitted || isTakenAlong ? [] : [{ path: file, before: before[1] }];
    });
  }

  private lines(args: string[], input?: string): string[] {
    return gitLines(this.top, args, { input, env: this.env });
  }
}

export function describeRef(name: string): string {
  if (name === "HEAD") return "a detached commit";
  return name.replace(/^refs\/heads\//, "branch ").replace(/^refs\/tags\//, "tag ");
}
