// Attributes changes from the stored entries: what this session has made, and what another agent did at the same time.
import { groupBy } from "../../shared/group-by.ts";
import type { FileChange, UndoEntry } from "./entry.ts";
import { objectOf } from "./in-git.ts";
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

export interface ConcurrentCalls {
  /** The entries of the calls that ended during this one, oldest first. */
  entries: UndoEntry[];
  session?: string;
  /** The guard fully analysed this call, and another call ran throughout. So only the paths that it names count as its changes. */
  didOnlyWhatItNames: boolean;
}

/** Drops the changes to paths that another agent's calls named, and marks the changes that those calls probably made. */
export function withoutOthersWork(files: FileChange[], concurrent: ConcurrentCalls): FileChange[] {
  const others = concurrent.entries.flatMap(({ files, session }) =>
    files.map((one) => ({ ...one, session })),
  );
  const theirs = groupBy(others, ({ path }) => path);
  return files.flatMap((change) => {
    if (change.named) return change;
    const chain = theirs.get(change.path) ?? [];
    const states = [change.before, ...chain.map(({ after }) => after)];
    const isExplained =
      chain.length > 0 &&
      chain.every(({ before }, at) => isSameState(before, states[at])) &&
      isSameState(states.at(-1), change.after);
    if (isExplained && !change.group && chain.every(({ named }) => named)) return [];
    const isTheirs = isExplained && chain.some(({ session }) => session !== concurrent.session);
    return isTheirs || concurrent.didOnlyWhatItNames ? { ...change, shared: true } : change;
  });
}
