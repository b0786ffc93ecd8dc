// Keeps the stores within their limits of age and size.
import fs from "node:fs";
import { attempt, child, entries, lstat, parentOf } from "../../shared/disk.ts";
import type { Place } from "../rules/activity.ts";
import type { UndoLimits } from "../rules/rules-format.ts";
import { loadRoots, loadTree } from "./baseline.ts";
import { blobsOf, timeOfId } from "./entry.ts";
import { type RunningRecord, runningCalls } from "./running.ts";
import { MEGABYTE } from "./state.ts";
import { allStores, readJson, type UndoStore } from "./store.ts";
import { nodesBelow, type Roots } from "./tree.ts";

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
const MOST_ENTRIES = 500;
/** So that not every later call has to sweep. */
const ENTRIES_AFTER_SWEEP = 450;

const ageOf = (file: string): number => Date.now() - (lstat(file)?.mtimeMs ?? 0);
/** An entry that was imported or put back counts from then. */
const hasExpired = (id: string, store: UndoStore, { days }: UndoLimits): boolean =>
  Date.now() - timeOfId(id) > days * DAY_MS &&
  ageOf(store.at(`entries/${id}.json`)) > days * DAY_MS;

/** A sweep costs in step with the project's `files`, so a larger project lets more be written between two. */
export function isSweepDue(store: UndoStore, limits: UndoLimits, files: number): boolean {
  const ids = store.ids();
  const slack = Math.min((limits.totalMegabytes * MEGABYTE) / 10, Math.max(MEGABYTE, files * 1024));
  return (
    store.blobs.written > slack ||
    ids.length > MOST_ENTRIES ||
    ids.slice(-1).some((id) => hasExpired(id, store, limits)) ||
    ageOf(store.at("generation")) > Math.min(DAY_MS, limits.days * DAY_MS)
  );
}

/** A hard link takes no room while the project has the file too. */
function bytesOf(file: string): number {
  const found = lstat(file);
  return found?.nlink === 1 ? Math.max(found.size, found.blocks * 512) : 0;
}

const sizeOf = (blobs: string[], store: UndoStore): number =>
  blobs.reduce((sum, id) => sum + bytesOf(store.blobs.pathOf(id)), 0);

/** Drops the entries that are too old or do not fit, and then every blob that nothing needs. Call it under the lock. */
export function sweep(store: UndoStore, limits: UndoLimits): void {
  // First, so that other agents recheck their blobs even if this sweep is killed.
  store.newGeneration();
  store.blobs.written = 0;
  const needed = new Set<string>();
  let bytes = 0;
  const fresh = (ids: string[]) => [...new Set(ids)].filter((id) => !needed.has(id));
  const needAll = (roots: Roots | undefined) => {
    const nodes = [...(roots ?? [])].flatMap(([root, node]) => [...nodesBelow(root, node)]);
    const ids = fresh(nodes.flatMap(([, { id }]) => id ?? []));
    bytes += sizeOf(ids, store);
    for (const id of ids) needed.add(id);
  };

  // A call's entry is written before its running record goes, so one of the two is seen.
  const parts = runningCalls(store).flatMap(
    ({ file }) => readJson<RunningRecord>(file)?.parts ?? [],
  );
  for (const part of parts) needAll(loadRoots(part, store));
  const trees = store.namesOf("trees");
  for (const name of trees) {
    const isNewest = name === trees.at(-1);
    if (isNewest) needAll(loadTree(name, store));
    if (isNewest || parts.some(({ base }) => base === name))
      bytes += bytesOf(store.at(`trees/${name}`));
    else fs.rmSync(store.at(`trees/${name}`), { force: true });
  }

  const ids = store.ids();
  const most = ids.length > MOST_ENTRIES ? ENTRIES_AFTER_SWEEP : MOST_ENTRIES;
  const info = store.info();
  let dropped = info?.dropped ?? "";
  for (const [at, id] of ids.entries()) {
    const [entry, file] = [store.read(id), store.at(`entries/${id}.json`)];
    // Nothing says which blobs an entry of a later release needs.
    if (entry && entry.version !== 2) return;
    const own = fresh(entry ? blobsOf(entry).map((blob) => blob.id) : []);
    const size = sizeOf(own, store) + bytesOf(file);
    const fits = at === 0 || (at < most && bytes + size <= limits.totalMegabytes * MEGABYTE);
    if (fits && !hasExpired(id, store, limits)) {
      bytes += size;
      for (const blob of own) needed.add(blob);
    } else {
      fs.rmSync(file, { force: true });
      if (id > dropped) dropped = id;
    }
  }
  if (info && dropped && dropped !== info.dropped) {
    const { atime, mtime } = fs.statSync(store.at("project.json"));
    store.write("project.json", { ...info, dropped });
    fs.utimesSync(store.at("project.json"), atime, mtime);
  }
  for (const id of store.namesOf("blobs")) {
    if (!needed.has(id)) fs.rmSync(store.blobs.pathOf(id), { force: true });
  }
  for (const name of store.namesOf("tmp")) {
    const file = store.at(`tmp/${name}`);
    if (ageOf(file) > HOUR_MS) fs.rmSync(file, { recursive: true, force: true });
  }
  store.newGeneration();
}

/** A project may never be opened again, so each session prunes the other projects' stores. */
export async function pruneOtherStores(own: UndoStore, limits: UndoLimits, place: Place) {
  // Removes the half-made stores of killed agents. `guard-net-*` may hold a file's last copy, so the net clears those itself.
  const parent = parentOf(own.folder);
  for (const entry of entries(parent).filter((one) => one.isDirectory())) {
    const folder = child(parent, entry.name);
    const isStray = !entry.name.startsWith("guard-net-") && !lstat(child(folder, "project.json"));
    if (isStray && ageOf(folder) > Math.max(limits.days, 1) * DAY_MS)
      fs.rmSync(folder, { recursive: true, force: true });
  }
  const unusedFor = (store: UndoStore) => ageOf(store.at("project.json"));
  const others = allStores(place)
    .filter((store) => store.folder !== own.folder)
    .filter((store) => !runningCalls(store).some(({ isAlive }) => isAlive))
    .sort((a, b) => unusedFor(a) - unusedFor(b));
  /** Those of projects that are gone share one limit, within which the latest always stays. */
  let orphaned: number | undefined;
  for (const store of others) {
    const theirs = store.info()?.limits ?? limits;
    const isOrphan = !lstat(store.project);
    const days = isOrphan ? Math.min(theirs.days, limits.days) : theirs.days;
    if (unusedFor(store) > days * DAY_MS) {
      attempt(() => store.erase());
      continue;
    }
    if (store.ids().some((id) => hasExpired(id, store, theirs)))
      await store.locked(() => sweep(store, theirs)).catch(() => {});
    if (!isOrphan) continue;
    const size = sizeOf(store.namesOf("blobs"), store);
    if (orphaned === undefined || orphaned + size <= limits.totalMegabytes * MEGABYTE)
      orphaned = (orphaned ?? 0) + size;
    else attempt(() => store.erase());
  }
}
