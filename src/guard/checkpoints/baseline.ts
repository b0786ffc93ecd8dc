// The latest snapshot of the whole project. A tree in the store lets the next agent start from it, and read only what changed.

import { lstat } from "../../shared/disk.ts";
import { serialQueue } from "../../shared/serial-queue.ts";
import type { Coverage } from "./coverage.ts";
import { newEntry } from "./entry.ts";
import { type Snapshot, snapshotAfter, takeSnapshot } from "./snapshot.ts";
import { readJson, type UndoStore } from "./store.ts";
import { patched, patchFor, type Roots, type TreePatch } from "./tree.ts";

/** Roots as they are stored: as their differences from the tree that `base` names, or whole. */
export interface StoredRoots {
  base?: string;
  roots: [string, TreePatch | null][];
}

/** Past this many characters of differences, a new tree is written. */
const LONGEST_PATCH = 200_000;

export function storedRoots(roots: Roots, store: UndoStore, base?: Roots): StoredRoots["roots"] {
  return [...roots].map(([root, node]) => [
    store.stored(root),
    node ? patchFor(base?.get(root), node) : null,
  ]);
}

/** Undefined if its base is gone. */
export function loadRoots(stored: StoredRoots | undefined, store: UndoStore): Roots | undefined {
  const base = stored?.base ? loadTree(stored.base, store) : new Map();
  if (!stored || !base) return undefined;
  return new Map(
    stored.roots.map(([name, patch]) => {
      const root = store.onDisk(name);
      return [root, patch ? patched(base.get(root), patch) : undefined];
    }),
  );
}

export const loadTree = (name: string, store: UndoStore): Roots | undefined =>
  loadRoots(readJson(store.at(`trees/${name}`)), store);

export class Baseline {
  latest: Snapshot | undefined;
  private readonly store: UndoStore;
  private base: { name: string; roots: Roots } | undefined;
  /** The store's generation when all of the latest snapshot's blobs were last seen. */
  private checked: string | undefined;
  private readonly enqueue = serialQueue();

  constructor(store: UndoStore) {
    this.store = store;
  }

  /** One snapshot at a time. `before` is given for the snapshot after a call. */
  update(coverage: Coverage, before?: Snapshot, signal?: AbortSignal): Promise<Snapshot> {
    return this.enqueue(async () => {
      if (!before) return this.scan(coverage, signal);
      this.latest = await snapshotAfter(before, coverage, this.store.blobs);
      return this.latest;
    });
  }

  /** Call it under the store's lock. */
  stored({ roots }: Snapshot): StoredRoots {
    const { base, store } = this;
    if (base && lstat(store.at(`trees/${base.name}`))) {
      const stored = { base: base.name, roots: storedRoots(roots, store, base.roots) };
      if (JSON.stringify(stored).length < LONGEST_PATCH) return stored;
    }
    return { base: this.writeTree(roots), roots: storedRoots(roots, store, roots) };
  }

  writeTree(roots: Roots): string {
    const name = `${newEntry("").id}.json`;
    this.store.write(`trees/${name}`, { roots: storedRoots(roots, this.store) });
    if (this.base) this.store.blobs.written += lstat(this.store.at(`trees/${name}`))?.size ?? 0;
    this.base = { name, roots };
    return name;
  }

  private async scan(coverage: Coverage, signal?: AbortSignal) {
    const { store } = this;
    const options = { coverage, blobs: store.blobs, signal };
    const generation = store.generation();
    const present = generation === this.checked ? undefined : new Set(store.namesOf("blobs"));
    const roots = this.latest?.roots ?? this.newestTree();
    const repositories = (!present && this.latest?.repositories) || new Map();
    // A snapshot mutates the nodes that gain or lose a copy, so the base is unreliable until it finishes.
    const { base } = this;
    this.base = undefined;
    const earlier = { roots, repositories };
    this.latest = await takeSnapshot([store.project], { ...options, earlier, present });
    if (!this.latest.haveCopiesChanged) this.base ??= base;
    this.checked = generation;
    // The first copy of a project leaves nothing to sweep.
    if (present?.size === 0) store.blobs.written = 0;
    return this.latest;
  }

  private newestTree(): Roots {
    const name = this.store.namesOf("trees").at(-1);
    const roots = name && loadTree(name, this.store);
    if (name && roots) this.base = { name, roots };
    return roots || new Map();
  }
}
