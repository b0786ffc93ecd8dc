// The record of one call that changed something: `entries/<id>.json` in the store, format version 2.
// Paths are relative to the store's project, or absolute outside it.

import { groupBy } from "../../shared/group-by.ts";
import { stampOf } from "../../shared/store.ts";
import type { StoredBlob } from "./blobs.ts";
import type { PathState } from "./state.ts";

export interface FileChange {
  path: string;
  /** Absent: nothing was there. */
  before?: PathState;
  after?: PathState;
  /** A database or a repository, whose files go back as one. */
  group?: string;
  /** The call named this path, so the change is surely its own. */
  named?: true;
  /** Another session's call ran at the same time, and more likely made this change. */
  shared?: true;
  closed?: true;
  /** Where a file that has no copy went. */
  movedTo?: string;
  /** `open`: the call ran on, so `after` is not known. `late`: it changed after the agent was killed. */
  timing?: "open" | "late";
}

export interface LostRef {
  /** The full name of a ref, or a stash's message. */
  name: string;
  object: string;
}

/** Each version is git's "<mode> <object>", or empty where the index has no such path. */
export interface StagedChange {
  path: string;
  before: string;
  /** Absent: not known. */
  after?: string;
  /** Set if `before` is just the version in this commit. It does not apply once HEAD is another commit. */
  asIn?: string;
}

export interface RepositoryChange {
  top: string;
  refs: LostRef[];
  stashes: LostRef[];
  staged: StagedChange[];
  /** The git objects that all those need. */
  pack?: StoredBlob;
  /** From format 1, which gave a ref back even if the commits below it were gone. */
  mayLackParents?: true;
  /** The commit that HEAD left, if it moved. */
  from?: string;
  /** Where git's own files go back: their group, and digests of the repository before the call and after it. */
  whole?: { group: string; digests: string[] };
}

export interface UndoEntry {
  version: 2;
  id: string;
  time: string;
  /** The call, less any secret. */
  command: string;
  /** The user's session, also for a child's call. */
  session?: string;
  /** For a child's call: that child, after the children that led to it, with a space between. */
  agent?: string;
  files: FileChange[];
  repositories: RepositoryChange[];
  /** What was said of its losses. */
  notice?: string;
  /** Its agent was killed, and the disk was looked at later. */
  cutOff?: true;
  /** Set if this entry is an undo: the entries that it undid. Its own files are those that the undo overwrote. */
  undoes?: string[];
  /** When it was put back. */
  restored?: string;
  /** Undo skipped some of it. */
  isPartial?: boolean;
}

export const ENTRY_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d{3})[a-z\d]{3}$/;

export const timeOfId = (id: string): number =>
  Date.parse(id.replace(ENTRY_ID, "$1-$2-$3T$4:$5:$6.$7Z"));

let lastEntryTime = 0;

/** Ids sort by time. */
export function newEntry(command: string, session?: string): UndoEntry {
  lastEntryTime = Math.max(Date.now(), lastEntryTime + 1);
  const time = new Date(lastEntryTime).toISOString();
  const id = `${stampOf(time)}-${time.slice(20, 23)}${crypto.randomUUID().slice(0, 3)}`;
  return { version: 2, id, time, command, session, files: [], repositories: [] };
}

/** The blobs that undoing it takes. */
export function blobsOf({ files, repositories }: UndoEntry): StoredBlob[] {
  const kept = files.flatMap(({ before }) =>
    before?.id ? { id: before.id, size: before.size } : [],
  );
  return [...kept, ...repositories.flatMap(({ pack }) => pack ?? [])];
}

/** The changes that go back as one, by the name of their file, database or repository. */
export const byUnit = (files: FileChange[]): Map<string, FileChange[]> =>
  groupBy(files, ({ group, path }) => group ?? path);

/** Whether it has a ref, a stash or staged text to put back. Its pack may hold objects besides. */
export const hasNamedLosses = ({ refs, stashes, staged }: RepositoryChange): boolean =>
  refs.length + stashes.length + staged.length > 0;
