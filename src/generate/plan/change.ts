import type { Warning } from "../../shared/warning.ts";
import type { LockEntry } from "./lock.ts";

/**
 * create, update, delete: a file that holds nothing of the user's. merge: the user's edits and the template's, together.
 * replace: the template's version, with a copy kept. keep: the user's file, left alone. absent: the user deleted it.
 * conflict: left alone, with the marked-up merge beside it. wait: held back until a conflict is settled.
 */
export type ChangeKind =
  | "create"
  | "update"
  | "merge"
  | "replace"
  | "delete"
  | "keep"
  | "absent"
  | "conflict"
  | "wait"
  | "unchanged";

/** One effect on the disk. No `bytes` deletes the file. */
export interface Write {
  path: string;
  bytes?: Buffer;
  /** The file whose permissions it takes, if not the one that it replaces. */
  modeOf?: string;
}

export interface Change {
  path: string;
  module: string;
  action: ChangeKind;
  note?: string;
  /** Where the old text is kept. */
  copy?: string;
  /** The path that it had before a rename. */
  from?: string;
  /** It was here before the harness and differs from the template: a yes or --force would replace it. */
  foreign?: boolean;
  /** Of a conflict: the marked-up merge. */
  marked?: string;
  warning?: Warning;
  writes: Write[];
  /** What the new lock says of `path`. */
  entry?: LockEntry;
}

/** The module that changes name for the answers, the lock and the like. */
export const OWN = "harness";

/** The module of a file that is the user's. In the lock: an edited file whose module is gone, kept in case it comes back. */
export const YOURS = "yours";

/** How to settle a file on which the user and the template differ. */
export type Choice = "mine" | "theirs" | "replace";

export const writesOf = (changes: Change[]): Write[] => changes.flatMap((change) => change.writes);
