// Takes a snapshot: walks some roots, chooses what fits the limits, and copies the files that are new to the store.
import fs from "node:fs";
import { attempt, within } from "../../shared/disk.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { type Blobs, hashFile } from "./blobs.ts";
import type { Coverage } from "./coverage.ts";
import {
  databaseFiles,
  isDatabaseFile,
  isSharedMemory,
  withoutJournalSuffix,
} from "./databases.ts";
import { rawPath, statsAt } from "./raw-names.ts";
import { commonFolder, type Repository, readRepository } from "./repository.ts";
import { type DiskNode, LINKED, MEGABYTE, nodeOf } from "./state.ts";
import { differences, nodeAt, type Roots } from "./tree.ts";
import { Walk, type WalkedFile } from "./walk.ts";

export interface Snapshot {
  roots: Roots;
  /** By their top folders. */
  repositories: Map<string, Repository>;
  leftOut: Map<string, DiskNode>;
  /** How many files it has. */
  count: number;
  /** A file that has not changed has gained or lost its copy. */
  haveCopiesChanged?: boolean;
}

export type DiskState = Pick<Snapshot, "roots" | "repositories">;

interface SnapshotOptions {
  coverage: Coverage;
  /** Absent: no file is read, and the snapshot tells only what would be left out. */
  blobs?: Blobs;
  earlier?: DiskState;
  /** The blobs that are there, if some of the earlier ones may be gone. */
  present?: Set<string>;
  /** After a call, a file that cannot be copied is only hashed. Before one, that throws. */
  isAfter?: boolean;
  signal?: AbortSignal;
}

/** The rest of `totalMegabytes` is for what calls have changed. */
const PROJECTS_SHARE = 0.75;
const DISK_BLOCK = 4096;

export async function takeSnapshot(paths: string[], options: SnapshotOptions): Promise<Snapshot> {
  const { coverage, earlier, signal } = options;
  const walk = new Walk(coverage, !!options.isAfter, signal);
  const roots: Roots = new Map();
  const queue = new Set(paths);
  // After a call, the worktree that led to a history may be gone.
  const known = [...(earlier?.repositories.values() ?? [])].map(({ common }) => common);
  walk.histories.push(...known.filter((folder) => queue.has(folder)));
  for (const root of queue) {
    roots.set(root, await walk.root(root, earlier?.roots.get(root)));
    // A linked worktree has its history elsewhere.
    const checkout = walk.tops.has(root) ? checkoutOf(root) : undefined;
    const history = checkout && commonFolder(checkout);
    if (!history || paths.some((one) => one !== history && within(history, one))) continue;
    walk.histories.push(history);
    queue.add(history);
  }
  const snapshot: Snapshot = {
    roots,
    repositories: new Map(),
    leftOut: walk.foldersLeftOut,
    count: walk.files.length,
  };
  await copyFiles(walk, snapshot, options);
  for (const top of options.blobs ? walk.tops : []) {
    if (walk.isPauseDue()) await walk.pause();
    const was = earlier?.repositories.get(top);
    const now =
      was && earlier && isUntouched(was, earlier.roots, roots) ? was : readRepository(top);
    if (now) snapshot.repositories.set(top, now);
  }
  return snapshot;
}

export const snapshotAfter = (earlier: DiskState, coverage: Coverage, blobs: Blobs) =>
  takeSnapshot([...earlier.roots.keys()], { coverage, blobs, earlier, isAfter: true });

/** Git is asked about a repository only when one of its own files has changed. */
function isUntouched({ top, common }: Repository, before: Roots, after: Roots): boolean {
  return [`${top}/.git`, common].every((folder) => {
    const [was, is] = [nodeAt(before, folder), nodeAt(after, folder)];
    return !!is && !is.left && differences(folder, was, is).next().done;
  });
}

async function copyFiles(walk: Walk, snapshot: Snapshot, options: SnapshotOptions): Promise<void> {
  const { blobs, present, coverage } = options;
  const linked = new Set<DiskNode>();
  const toCopy: WalkedFile[] = [];
  for (const one of walk.files) {
    const { file, node } = one;
    if (node.id && (present?.has(node.id) ?? true)) continue;
    if (node.id) snapshot.haveCopiesChanged = true;
    node.id = undefined;
    if (!walk.isLinkable(file)) toCopy.push(one);
    else if (!blobs) linked.add(node);
    else {
      if (walk.isPauseDue()) await walk.pause();
      node.id = blobs.link(file, node);
      if (node.id) node.left = undefined;
      else toCopy.push(one);
    }
  }

  const largest = coverage.limits.megabytes * MEGABYTE;
  const isCopied = (node: DiskNode) => !node.id?.startsWith(LINKED) && !linked.has(node);
  const unfit = overQuota(
    walk.files
      .map(({ node }) => node)
      .filter((node) => isCopied(node) && (node.id || node.size <= largest)),
    coverage.limits.totalMegabytes * MEGABYTE * PROJECTS_SHARE,
  );
  for (const one of options.isAfter ? [] : walk.files) {
    if (!one.node.id || !unfit.has(one.node)) continue;
    one.node.id = undefined;
    snapshot.haveCopiesChanged = true;
    toCopy.push(one);
  }

  const databases = new Map<string, Map<string, DiskNode>>();
  for (const { file, node } of toCopy) {
    if (walk.isPauseDue()) await walk.pause();
    const was = node.left;
    if (!was && isDatabaseFile(file, node.size)) node.database = true;
    node.left = node.size > largest ? "large" : unfit.has(node) ? "full" : undefined;
    const database = withoutJournalSuffix(file);
    const isPart = node.database || (database !== file && nodeAt(snapshot.roots, database));
    if (blobs && !node.left) {
      if (isPart) databases.set(database, (databases.get(database) ?? new Map()).set(file, node));
      else await copyFile(file, node, blobs, options);
    }
    if (was && node.id) snapshot.haveCopiesChanged = true;
  }
  for (const [database, parts] of databases) {
    if (blobs) await copyDatabase(database, parts, snapshot, blobs, options);
  }
  for (const { file, node } of toCopy) {
    if (node.left && node.left !== "disposable") snapshot.leftOut.set(file, node);
  }
}

/** The largest files are left out first. */
function overQuota(files: DiskNode[], room: number): Set<DiskNode> {
  const onDisk = ({ size }: DiskNode) => (size === 0 ? 0 : Math.max(size, DISK_BLOCK));
  let over = files.reduce((sum, node) => sum + onDisk(node), -room);
  const unfit = new Set<DiskNode>();
  for (const node of over > 0 ? files.toSorted((a, b) => b.size - a.size) : []) {
    if (over <= 0) break;
    unfit.add(node);
    over -= onDisk(node);
  }
  return unfit;
}

async function copyFile(file: string, node: DiskNode, blobs: Blobs, { isAfter }: SnapshotOptions) {
  try {
    Object.assign(node, await blobs.putFile(file, node.size));
  } catch (error) {
    const read = await hashFile(rawPath(file)).catch(() => undefined);
    if (read && !isAfter) throw error;
    // A file that vanished during the snapshot was some program's temporary file.
    const left = fs.existsSync(rawPath(file)) ? "unreadable" : "disposable";
    Object.assign(node, read ?? { left }, { racy: true });
  }
}

/** Copies a database's changed files together, and then checks whether any of them changed during the copy. */
async function copyDatabase(
  database: string,
  parts: Map<string, DiskNode>,
  snapshot: Snapshot,
  blobs: Blobs,
  options: SnapshotOptions,
): Promise<void> {
  const nodeNow = (file: string) => attempt(() => nodeOf(statsAt(file) as fs.Stats));
  for (const [file, node] of parts) Object.assign(node, nodeNow(file));
  for (const [file, node] of parts) await copyFile(file, node, blobs, options);
  const hasMoved = databaseFiles(database).some((file) => {
    const [copied, now] = [nodeAt(snapshot.roots, file), nodeNow(file)];
    return !isSharedMemory(file) && (copied?.mtime !== now?.mtime || copied?.size !== now?.size);
  });
  for (const node of hasMoved ? parts.values() : [])
    Object.assign(node, { unsafe: true, racy: true });
}
