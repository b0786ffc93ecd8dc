// What the comparison of two snapshots finds, before it is an entry.
import type { FileChange, RepositoryChange } from "./entry.ts";
import type { InGit } from "./in-git.ts";
import type { DiskState } from "./snapshot.ts";
import type { UndoStore } from "./store.ts";
import type { Difference } from "./tree.ts";

export interface Changes {
  files: FileChange[];
  repositories: RepositoryChange[];
  /** By absolute path, where git has been asked already. */
  inGit: Map<string, InGit>;
  /** Branches, stashes and staged text that are gone. */
  discarded: string[];
  /** The git folders whose history is gone. */
  lostRepositories: string[];
  /** The top of each repository that is gone, and that of another worktree of it. */
  removedTops: Map<string, string | undefined>;
  /** Why git could not say what it has lost. */
  gitFailure?: string;
}

/** The entry as it is being made. */
export interface Draft {
  changes: Changes;
  store: UndoStore;
  /** By absolute path. */
  kept: Map<string, FileChange>;
  keep(difference: Difference, group?: string): void;
  before: DiskState;
  after: DiskState;
  /** The common folders whose refs have been compared. Worktrees share theirs. */
  compared: Set<string>;
}
