// Turns the snapshots from before and after a call into what its entry holds.
import { attempt, child, parentOf, within } from "../shared/disk.ts";
import type { Coverage } from "./coverage.ts";
import { databaseFiles, isSharedMemory, withoutJournalSuffix } from "./databases.ts";
import type { FileChange, RepositoryChange } from "./entry.ts";
import { GitChanges, type InGit, objectOf } from "./git-changes.ts";
import { GitFailure, objectsNamed, type Repository, refsDigest } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";
import { stateOf } from "./state.ts";
import type { UndoStore } from "./store.ts";
import { type Difference, differences, nodeAt } from "./tree.ts";

export type Seen = Pick<Snapshot, "roots" | "repositories">;

export interface Changes {
  files: FileChange[];
  repositories: RepositoryChange[];
  /** By absolute path, where git has been asked already. */
  inGit: Map<string, InGit>;
  /** Branches, stashes and whole repositories that are gone. */
  discarded: string[];
  /** Why git could not say what it has lost. */
  gitFailure?: string;
}

/** In git's folder, these are the user's own. The rest is git's record, which is never turned back. */
const GIT_SETTINGS = /^(config|hooks\/.*|info\/(exclude|attributes))$/;
const GIT_OBJECT = /^(lfs\/)?objects\/([\da-f]{2}|pack)\//;

export function changesBetween(before: Seen, after: Seen, coverage: Coverage, store: UndoStore) {
  return new Comparison(before, after, coverage, store).changes;
}

class Comparison {
  readonly changes: Changes = { files: [], repositories: [], inGit: new Map(), discarded: [] };
  private readonly before: Seen;
  private readonly after: Seen;
  private readonly coverage: Coverage;
  private readonly store: UndoStore;
  private readonly kept = new Map<string, FileChange>();
  /** By inode. */
  private readonly newAndUnkept = new Map<number, Difference>();
  private readonly comparedRefs = new Set<string>();

  constructor(before: Seen, after: Seen, coverage: Coverage, store: UndoStore) {
    this.before = before;
    this.after = after;
    this.coverage = coverage;
    this.store = store;
    const all = this.differences();
    const repositories = [...new Map([...after.repositories, ...before.repositories]).values()];
    const inGitFolders = groupedBy(repositories, ({ gitFolder }) => gitFolder, all);
    const inWorkTrees = groupedBy(
      repositories,
      ({ top }) => top,
      inGitFolders.get(undefined) ?? [],
    );
    for (const difference of inGitFolders.get(undefined) ?? []) this.keep(difference);
    for (const repository of repositories) {
      const [own = [], working = []] = [inGitFolders, inWorkTrees].map((one) =>
        one.get(repository),
      );
      this.compare(repository, own, working);
    }
    this.joinDatabases();
    this.changes.files = [...this.kept.values()];
  }

  /** Where two looks hold a path, the earlier one counts. */
  private differences(): Difference[] {
    const all = new Map<string, Difference>();
    for (const [root, node] of this.before.roots) {
      for (const one of differences(root, node, this.after.roots.get(root))) {
        if (all.has(one.file) || this.isRunsOwn(one)) continue;
        // Undo could not keep such a file, so it does not remove it.
        if (!one.before && one.after?.left) this.newAndUnkept.set(one.after.ino, one);
        else all.set(one.file, one);
      }
    }
    return [...all.values()];
  }

  /** Runs write to `.harness/` while calls are under way. Only a removal there is a call's doing. */
  private isRunsOwn({ file, after }: Difference): boolean {
    const isInside = /(^|\/)\.harness(\/|$)/.test(this.store.stored(file));
    return isInside && !!after && !this.before.roots.has(file);
  }

  private keep({ file, before, after }: Difference, group?: string): void {
    const change: FileChange = { path: this.store.stored(file), group };
    if (this.coverage.isClosed(file)) change.closed = true;
    const moved = before?.left && this.newAndUnkept.get(before.ino);
    if (moved && moved.after?.mtime === before.mtime)
      change.movedTo = this.store.stored(moved.file);
    this.kept.set(file, { ...change, before: stateOf(before), after: stateOf(after) });
  }

  private compare(repository: Repository, own: Difference[], working: Difference[]): void {
    const { top, gitFolder } = repository;
    const [was, is] = [this.before, this.after].map((seen) => seen.repositories.get(top));
    if (was && is && !was.state && !is.state) {
      this.keepRemoved(own, gitFolder);
      return;
    }
    if (!was?.state || !is?.state || isReplaced(was, is)) {
      this.keepWhole(repository, own, was, is);
      return;
    }
    const inside = ({ file }: Difference) => file.slice(child(gitFolder, "").length);
    const objects = own.filter((difference) => GIT_OBJECT.test(inside(difference)));
    // When git packs its objects, it adds some as it removes others.
    const isRepacked = objects.some(({ before }) => !before);
    const damaged = objects.filter(({ before, after }) => before && (after || !isRepacked));
    for (const difference of damaged) this.keep(difference, this.store.stored(gitFolder));
    for (const difference of own) if (GIT_SETTINGS.test(inside(difference))) this.keep(difference);
    try {
      if (was !== is) this.askGit(was, is, own, working);
    } catch (error) {
      if (!(error instanceof GitFailure)) throw error;
      this.changes.gitFailure = error.message;
      this.keepRemoved(own, gitFolder);
    }
  }

  /** Without git, nothing says which change is a moved branch. What is gone, such as a ref's file, can still come back. */
  private keepRemoved(own: Difference[], gitFolder: string): void {
    for (const one of own) if (!one.after) this.keep(one, this.store.stored(gitFolder));
  }

  private askGit(was: Repository, is: Repository, own: Difference[], working: Difference[]): void {
    if (!was.state || !is.state) return;
    const git = new GitChanges(is, [was.state, is.state], own, this.store);
    try {
      const files = working.filter(({ before, after }) => (before ?? after)?.kind !== "folder");
      const change = git.change(files, this.comparedRefs.has(is.common));
      this.comparedRefs.add(is.common);
      const { refs, stashes, staged, from } = change;
      if (refs.length + stashes.length + staged.length > 0 || from !== undefined)
        this.changes.repositories.push(change);
      this.changes.discarded.push(...git.discarded);
      const found = git.lookUp(files.map(({ file }) => file));
      for (const [file, inGit] of found) this.changes.inGit.set(file, inGit);
      if (files.length > 0 && git.hasHeadTravelled()) this.dropWhatFollowedHead(files);
    } finally {
      git.close();
    }
  }

  /** After a checkout, a pull or a commit, undo puts back only what git cannot. */
  private dropWhatFollowedHead(files: Difference[]): void {
    for (const { file, before } of files) {
      const { committed, committedNow, holds } = this.changes.inGit.get(file) as InGit;
      const wasClean = (before ? objectOf(before) : "") === committed;
      if (committed === committedNow && wasClean) continue;
      const isGits = before?.left
        ? committed !== committedNow
        : before
          ? holds(before)
          : !committed;
      if (!isGits) continue;
      this.kept.delete(file);
      for (let folder = parentOf(file); this.kept.delete(folder); ) folder = parentOf(folder);
    }
  }

  /** The repository was made, removed, broken or replaced. Its files go back as they were. */
  private keepWhole(known: Repository, own: Difference[], was?: Repository, is?: Repository): void {
    const { top, gitFolder } = known;
    const [group, pointer] = [this.store.stored(gitFolder), this.kept.get(child(top, ".git"))];
    for (const difference of own) this.keep(difference, group);
    if (pointer) pointer.group = group;
    if (own.length === 0 && !pointer) return;
    const whole = { group, digests: [refsDigest(was), refsDigest(is)] };
    const nothing = { refs: [], stashes: [], staged: [] };
    this.changes.repositories.push({ top: this.store.stored(top), ...nothing, whole });
    const isOwn = was && was.common === was.gitFolder && was.state?.head;
    const hasMoved = [...this.after.repositories.values()].some(
      (one) => one.born === was?.born && one.state,
    );
    if (isOwn && !hasMoved) this.changes.discarded.push(`the repository ${group}`);
  }

  /** If one part of a database has changed, the entry holds all its parts. */
  private joinDatabases(): void {
    const databases = new Set([...this.kept.keys()].map(withoutJournalSuffix));
    for (const database of databases) {
      const at = (file: string) => ({
        file,
        before: nodeAt(this.before.roots, file),
        after: nodeAt(this.after.roots, file),
      });
      if (!at(database).before?.database && !at(database).after?.database) continue;
      const parts = databaseFiles(database);
      const hasChanged = parts.some((file) => this.kept.has(file) && !isSharedMemory(file));
      for (const part of parts.map(at)) {
        if (!hasChanged) this.kept.delete(part.file);
        else if (part.before || part.after) this.keep(part, this.store.stored(database));
      }
    }
  }
}

/** As after `rm -rf .git; git init`. */
function isReplaced(was: Repository, is: Repository): boolean {
  const head = was.state?.head;
  if (was.born === is.born || !head) return false;
  return !attempt(() => objectsNamed(is.top, [`${head}^{commit}`])[0]);
}

/** Each difference under the repository whose folder is the nearest above it. */
function groupedBy(
  repositories: Repository[],
  folderOf: (repository: Repository) => string,
  all: Difference[],
): Map<Repository | undefined, Difference[]> {
  const deepestFirst = repositories.toSorted((a, b) => folderOf(b).length - folderOf(a).length);
  const groups = new Map<Repository | undefined, Difference[]>();
  for (const difference of all) {
    const owner = deepestFirst.find((one) => within(difference.file, folderOf(one)));
    if (!groups.has(owner)) groups.set(owner, []);
    groups.get(owner)?.push(difference);
  }
  return groups;
}
