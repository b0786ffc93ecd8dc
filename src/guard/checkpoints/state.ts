// What is at a path at one moment.
import type { Stats } from "node:fs";

/** Why a path has no copy. The user is told of each but `disposable`. */
export type LeftOut = "disposable" | "large" | "full" | "many" | "server" | "unreadable";

export interface PathState {
  kind: "file" | "link" | "folder";
  mode: number;
  size: number;
  ino: number;
  mtime: number;
  /** Names the blob of a file. */
  id?: string;
  /** Of a link. */
  target?: string;
  left?: LeftOut;
  database?: true;
  /** It is part of a database that changed while it was copied. */
  unsafe?: true;
}

/** A snapshot is a tree of these. A later snapshot shares every node that has not changed. */
export interface DiskNode extends PathState {
  ctime: number;
  /** It was modified so recently that another write could leave the same timestamp, so the timestamp cannot be trusted. */
  racy?: true;
  children?: Map<string, DiskNode>;
}

export const MEGABYTE = 1024 * 1024;
/** The id of a blob that is a hard link to one of git's own files. */
export const LINKED = "link-";

export function nodeOf(stats: Stats): DiskNode | undefined {
  const { size, ino, mtimeMs: mtime, ctimeMs: ctime } = stats;
  const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "link";
  if (kind === "link" && !stats.isSymbolicLink()) return undefined;
  const node: DiskNode = { kind, mode: stats.mode & 0o7777, size, ino, mtime, ctime };
  const tick = ctime % 1000 === 0 ? 2000 : 20;
  if (Math.abs(Date.now() - ctime) < tick) node.racy = true;
  return node;
}

export function stateOf(node: DiskNode | undefined): PathState | undefined {
  if (!node) return undefined;
  const { children: _children, ctime: _ctime, racy: _racy, ...state } = node;
  return state;
}

export function isSameState(a: PathState | undefined, b: PathState | undefined): boolean {
  if (!a || !b || a.kind !== b.kind) return a === b;
  if (a.kind === "link") return a.target === b.target;
  if (a.mode !== b.mode) return false;
  if (a.kind === "folder" || (a.id && a.id === b.id)) return true;
  // Instead of rewriting an object that exists, git updates its timestamp.
  const isLinked = [a, b].some(({ id }) => id?.startsWith(LINKED));
  if (a.id && b.id && !isLinked) return false;
  return a.size === b.size && a.ino === b.ino && (isLinked || a.mtime === b.mtime);
}
