// Whose change is it? The entries say what this session has made, and what another Pi did meanwhile.
import type { FileChange, UndoEntry } from "./entry.ts";
import { objectOf } from "./git-changes.ts";
import { type DiskNode, isSameState, type PathState } from "./state.ts";
import type { UndoStore } from "./store.ts";
import { nodesBelow } from "./tree.ts";

/** Whether this session's calls made a folder and all that is in it, and nobody else has changed any of that. */
export function isSessionsOwn(folder: string, node: DiskNode, store: UndoStore, session: string) {
  const made = new Map<string, PathState | undefined>();
  const entries = store.list().filter((entry) => entry.session === session && !entry.restored);
  for (const { files, undoes } of entries.reverse()) {
    if (undoes) continue;
    const isOwn = ({ path, before }: FileChange) => !before || isSameState(made.get(path), before);
    // What was moved here from somewhere else is still the user's.
    const taken = files.filter((change) => !isOwn(change) && !change.after);
    const moved = new Set(taken.map(({ before }) => before?.size && objectOf(before)));
    for (const change of files) {
      const isMoved = change.after?.kind === "file" && moved.has(change.after.id ?? "");
      if (isOwn(change) && !isMoved) made.set(change.path, change.after);
      else made.delete(change.path);
    }
  }
  return [...nodesBelow(folder, node)].every(([file, inner]) => {
    const isGitsOwn = file.slice(folder.length).includes("/.git/");
    if (inner.left === "disposable" || isGitsOwn) return file !== folder;
    return !inner.left && isSameState(made.get(store.stored(file)), inner);
  });
}

/**
 * Leaves out what another Pi's call did in the same time, where that is certain. Otherwise both entries hold it.
 * `isFollowed`: the guard read this call to its end, so it did only what it names.
 */
export function withoutOthersWork(
  files: FileChange[],
  others: UndoEntry[],
  { isFollowed, isOtherRunning }: { isFollowed: boolean; isOtherRunning: boolean },
): FileChange[] {
  const theirs = new Map(others.flatMap((entry) => entry.files.map((one) => [one.path, one])));
  return files.filter((change) => {
    if (change.named || change.group) return true;
    if (isFollowed && isOtherRunning) return false;
    const other = theirs.get(change.path);
    const isSame =
      other && isSameState(other.before, change.before) && isSameState(other.after, change.after);
    return !(isSame && (other.named || isFollowed));
  });
}
