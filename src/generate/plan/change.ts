import { BACKUPS, withoutClimb } from "../../shared/paths.ts";
import type { Warning } from "../../shared/warning.ts";
import { withoutOurComments } from "../answers/layout.ts";
import { type Disk, type DiskFile, encodeLike } from "./disk.ts";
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
  /** It replaces a link with one that leads to what `bytes` spell. */
  isLink?: boolean;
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

/** Adds a copy of the user's file to a change that would lose some of it. An earlier copy is never overwritten. */
export function withCopy(
  change: Change,
  old: DiskFile,
  disk: Disk,
  source = change.from ?? change.path,
): Change {
  const first = `${BACKUPS}/${withoutClimb(source)}`;
  let copy = first;
  for (let number = 2; disk.read(copy); number++) copy = `${first}.${number}`;
  const writes = [{ path: copy, bytes: old.bytes, modeOf: source }, ...change.writes];
  return { ...change, copy: change.copy ?? copy, writes };
}

/** Makes one of our own files hold these bytes. Without them, it is deleted. */
export function changeTo(file: string, bytes: Buffer | undefined, disk: Disk): Change {
  const old = disk.read(file);
  if (bytes && old?.bytes.equals(bytes))
    return { path: file, module: OWN, action: "unchanged", writes: [] };
  const action = !bytes ? "delete" : old ? "update" : "create";
  return { path: file, module: OWN, action, writes: [{ path: file, bytes }] };
}

/** The same for a text, which keeps the file's line endings. */
export function changeText(file: string, text: string, disk: Disk): Change {
  const old = disk.read(file);
  return changeTo(file, old?.text === text ? old.bytes : encodeLike(old, text), disk);
}

/** The same for YAML that the user edits too. A copy is kept if it loses a comment, or if `always`. */
export function changeYaml(file: string, text: string, disk: Disk, always = false): Change {
  const [old, change] = [disk.read(file), changeText(file, text, disk)];
  if (!old || change.action === "unchanged") return change;
  const losesComment = withoutOurComments(old.text)
    .match(/(?<!\S)#.*/g)
    ?.some((comment) => !text.includes(comment.trim()));
  return always || losesComment ? withCopy(change, old, disk) : change;
}
