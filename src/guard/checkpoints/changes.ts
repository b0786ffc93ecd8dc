// Turns the snapshots from before and after a call into what its entry holds.

import { within } from "../../shared/disk.ts";
import { groupBy } from "../../shared/group-by.ts";
import type { Coverage } from "./coverage.ts";
import { databaseFiles, isSharedMemory, withoutJournalSuffix } from "./databases.ts";
import type { Changes, Draft } from "./draft.ts";
import type { FileChange } from "./entry.ts";
import { RepositoryComparison } from "./git-folder.ts";
import type { Repository } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";
import { stateOf } from "./state.ts";
import type { UndoStore } from "./store.ts";
import { type Difference, differences, nodeAt } from "./tree.ts";

export type DiskState = Pick<Snapshot, "roots" | "repositories">;

export function changesBetween(
  before: DiskState,
  after: DiskState,
  coverage: Coverage,
  store: UndoStore,
) {
  return new Comparison(before, after, coverage, store).changes;
}

class Comparison {
  readonly changes: Changes = {
    ...{ files: [], repositories: [], discarded: [], lostRepositories: [] },
    ...{ inGit: new Map(), removedTops: new Map() },
    idNow: (file) => nodeAt(this.after.roots, file)?.id,
  };
  private readonly before: DiskState;
  private readonly after: DiskState;
  private readonly coverage: Coverage;
  private readonly store: UndoStore;
  private readonly kept = new Map<string, FileChange>();
  /** By inode. */
  private readonly newAndUnkept = new Map<number, Difference>();

  constructor(before: DiskState, after: DiskState, coverage: Coverage, store: UndoStore) {
    this.before = before;
    this.after = after;
    this.coverage = coverage;
    this.store = store;
    const repositories = [...new Map([...after.repositories, ...before.repositories]).values()];
    // The shared git folder is compared with a linked worktree, unless the main one is here too.
    const gitFolders = new Map([
      ...repositories.map((one) => [one.common, one] as const),
      ...repositories.map((one) => [one.gitFolder, one] as const),
    ]);
    const inGitFolders = groupedBy(gitFolders, this.differences());
    const working = inGitFolders.get(undefined) ?? [];
    const inWorkTrees = groupedBy(new Map(repositories.map((one) => [one.top, one])), working);
    for (const difference of working) this.keep(difference);

    const draft: Draft = {
      ...{ changes: this.changes, store, kept: this.kept, keep: this.keep.bind(this) },
      ...{ before: before.repositories, after: after.repositories, compared: new Set() },
    };
    const isLinked = ({ gitFolder, common }: Repository) => Number(gitFolder !== common);
    for (const one of repositories.toSorted((a, b) => isLinked(a) - isLinked(b))) {
      const [own = [], files = []] = [inGitFolders.get(one), inWorkTrees.get(one)];
      new RepositoryComparison(draft, one, own, files).compare();
    }
    this.joinDatabases();
    this.changes.files = [...this.kept.values()];
  }

  /** Where two snapshots hold a path, the earlier one counts. */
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

/** Each difference under the repository whose folder is the nearest above it. */
function groupedBy(
  folders: Map<string, Repository>,
  all: Difference[],
): Map<Repository | undefined, Difference[]> {
  const deepestFirst = [...folders].sort(([a], [b]) => b.length - a.length);
  return groupBy(all, ({ file }) => deepestFirst.find(([folder]) => within(file, folder))?.[1]);
}
