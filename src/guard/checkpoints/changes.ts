// Turns the snapshots from before and after a call into what its entry holds.

import { within } from "../../shared/disk.ts";
import { groupBy } from "../../shared/group-by.ts";
import type { Coverage } from "./coverage.ts";
import { databaseFiles, isSharedMemory, withoutJournalSuffix } from "./databases.ts";
import type { Changes, Draft } from "./draft.ts";
import type { FileChange } from "./entry.ts";
import { RepositoryComparison } from "./git-folder.ts";
import type { Repository } from "./repository.ts";
import type { DiskState } from "./snapshot.ts";
import { stateOf } from "./state.ts";
import type { UndoStore } from "./store.ts";
import { type Difference, differences, nodeAt, type Roots } from "./tree.ts";

export function changesBetween(
  before: DiskState,
  after: DiskState,
  coverage: Coverage,
  store: UndoStore,
): Changes {
  const { all, newAndUnkept } = differencesBetween(before.roots, after.roots, store);
  const kept = new Map<string, FileChange>();
  const keep = ({ file, before, after }: Difference, group?: string) => {
    const change: FileChange = { path: store.stored(file), group };
    if (coverage.isClosed(file)) change.closed = true;
    const moved = before?.left && newAndUnkept.get(before.ino);
    if (moved && moved.after?.mtime === before.mtime) change.movedTo = store.stored(moved.file);
    kept.set(file, { ...change, before: stateOf(before), after: stateOf(after) });
  };
  const changes: Changes = {
    ...{ files: [], repositories: [], discarded: [], lostRepositories: [] },
    ...{ inGit: new Map(), removedTops: new Map() },
  };
  const draft: Draft = { changes, store, kept, keep, before, after, compared: new Set() };

  const repositories = [...new Map([...after.repositories, ...before.repositories]).values()];
  // The shared git folder is compared with a linked worktree, unless the main one is here too.
  const gitFolders = new Map([
    ...repositories.map((one) => [one.common, one] as const),
    ...repositories.map((one) => [one.gitFolder, one] as const),
  ]);
  const inGitFolders = groupedBy(gitFolders, all);
  const working = inGitFolders.get(undefined) ?? [];
  const inWorkTrees = groupedBy(new Map(repositories.map((one) => [one.top, one])), working);
  for (const difference of working) keep(difference);

  const isLinked = ({ gitFolder, common }: Repository) => Number(gitFolder !== common);
  for (const one of repositories.toSorted((a, b) => isLinked(a) - isLinked(b))) {
    const [own = [], files = []] = [inGitFolders.get(one), inWorkTrees.get(one)];
    new RepositoryComparison(draft, one, own, files).compare();
  }
  joinDatabases(draft);
  return { ...changes, files: [...kept.values()] };
}

/** Where two snapshots hold a path, the earlier one counts. */
function differencesBetween(before: Roots, after: Roots, store: UndoStore) {
  const all = new Map<string, Difference>();
  /** By inode. */
  const newAndUnkept = new Map<number, Difference>();
  for (const [root, node] of before) {
    for (const one of differences(root, node, after.get(root))) {
      // Runs write to `.harness/` while calls are under way. Only a removal there is a call's doing.
      const isInRuns = /(^|\/)\.harness(\/|$)/.test(store.stored(one.file));
      if (all.has(one.file) || (isInRuns && one.after && !before.has(one.file))) continue;
      // Undo could not keep such a file, so it does not remove it.
      if (!one.before && one.after?.left) newAndUnkept.set(one.after.ino, one);
      else all.set(one.file, one);
    }
  }
  return { all: [...all.values()], newAndUnkept };
}

/** If one part of a database has changed, the entry holds all its parts. */
function joinDatabases({ kept, keep, before, after, store }: Draft): void {
  const at = (file: string) => ({
    file,
    before: nodeAt(before.roots, file),
    after: nodeAt(after.roots, file),
  });
  for (const database of new Set([...kept.keys()].map(withoutJournalSuffix))) {
    if (!at(database).before?.database && !at(database).after?.database) continue;
    const parts = databaseFiles(database);
    const hasChanged = parts.some((file) => kept.has(file) && !isSharedMemory(file));
    for (const part of parts.map(at)) {
      if (!hasChanged) kept.delete(part.file);
      else if (part.before || part.after) keep(part, store.stored(database));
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
