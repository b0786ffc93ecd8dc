// One checkpoint: the snapshot before some calls that run at once, and the snapshot after the last of them.
import fs from "node:fs";
import { attempt, isFolder, lstat, within } from "../../shared/disk.ts";
import { ownerName } from "../../shared/owner.ts";
import { maskSecrets } from "../masks/secrets.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { type Baseline, storedRoots } from "./baseline.ts";
import { changesBetween } from "./changes.ts";
import type { Coverage } from "./coverage.ts";
import type { Changes } from "./draft.ts";
import { newEntry, type UndoEntry } from "./entry.ts";
import { withoutOthersWork } from "./own-work.ts";
import {
  type CheckedCall,
  namedPaths,
  namedRoots,
  predictedLosses,
  reachOfCall,
  resolvedTarget,
} from "./reach.ts";
import { ENDED, HEARTBEAT_MS, type RunningRecord, runningCalls } from "./running.ts";
import { type DiskState, type Snapshot, snapshotAfter, takeSnapshot } from "./snapshot.ts";
import { stateOf } from "./state.ts";
import type { UndoStore } from "./store.ts";
import { nodeAt, nodesBelow } from "./tree.ts";

const LONGEST_LABEL = 2000;
/** A snapshot older than this is taken again: the user may have edited files meanwhile, as during a dialog. */
const FRESH_FOR_MS = 1000;

export class Checkpoint {
  readonly calls: CheckedCall[] = [];
  /** The calls that have not ended. */
  readonly open = new Set<string>();
  readonly entry: UndoEntry;
  readonly coverage: Coverage;
  /** Whether any of its calls may have begun to run. */
  hasStarted = false;
  private readonly store: UndoStore;
  private readonly baseline: Baseline;
  private readonly record: string;
  /** The other entries and running calls that there were at the first snapshot. */
  private earlier = { ids: new Set<string>(), running: [] as string[] };
  /** Oldest first: the whole project's, and those of named paths. */
  private snapshots: Snapshot[] = [];
  /** The same, as the running record has them. */
  private recorded: Snapshot[] = [];
  /** Worked out beforehand, since a call may put a link in a path's place. */
  private readonly named: string[] = [];
  private takenAt = 0;
  /** The store's generation at the oldest snapshot that is not yet on record. */
  private unrecorded: string | undefined;
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(store: UndoStore, baseline: Baseline, coverage: Coverage, session: string) {
    this.store = store;
    this.baseline = baseline;
    this.coverage = coverage;
    this.entry = { ...newEntry("", session), agent: coverage.place.env.HARNESS_AGENT };
    this.record = `running/${this.entry.id}.${ownerName()}`;
  }

  /** Takes a snapshot of all that these calls and the earlier ones may change, unless it has one. */
  async cover(calls: CheckedCall[], signal?: AbortSignal): Promise<Snapshot[]> {
    const { store, coverage } = this;
    store.open(coverage.limits);
    if (calls.some(({ parent }) => parent) && this.calls.length > 0) this.hasStarted = true;
    if (!this.hasStarted && Date.now() - this.takenAt > FRESH_FOR_MS) this.goBackTo([]);
    if (this.snapshots.length === 0) {
      const others = runningCalls(store).filter(
        ({ id, isAlive }) => isAlive && id !== this.entry.id,
      );
      this.earlier = { ids: new Set(store.ids()), running: others.map(({ id }) => id) };
    }
    const addSnapshot = async (take: () => Promise<Snapshot>) => {
      this.unrecorded ??= store.generation();
      this.snapshots.push(await take());
      this.takenAt = Date.now();
    };
    // What the earlier calls name may be changing by now.
    for (const call of this.hasStarted ? calls : [...this.calls, ...calls]) {
      const needsAll = reachOfCall(call) === "project" && coverage.isWalked;
      if (needsAll && !this.snapshots.some((one) => this.isWhole(one)))
        await addSnapshot(() => this.baseline.update(coverage, undefined, signal));
      const roots = namedRoots(call, coverage).filter((file) => !this.covers(file));
      if (roots.length > 0)
        await addSnapshot(() => takeSnapshot(roots, { coverage, blobs: store.blobs, signal }));
    }
    return this.snapshots;
  }

  /** Once this returns, the calls can be undone even if the agent is killed. With none, it only renews an old snapshot. */
  async add(calls: CheckedCall[], signal?: AbortSignal): Promise<void> {
    const { store } = this;
    for (;;) {
      await this.cover(calls, signal);
      const isRecorded = await store.locked(() => {
        // Another agent's sweep may have taken a blob that this snapshot counted on.
        if (this.unrecorded && this.unrecorded !== store.generation()) return false;
        this.writeRecord([...this.calls, ...calls]);
        return true;
      });
      if (isRecorded) break;
      this.goBackTo(this.hasStarted ? this.recorded : []);
    }
    this.unrecorded = undefined;
    this.recorded = [...this.snapshots];
    this.calls.push(...calls);
    this.named.push(...calls.flatMap(({ activity }) => namedPaths(activity)));
    for (const { id, parent = id } of calls) this.open.add(id).add(parent);
    const beat = () => attempt(() => fs.utimesSync(store.at(this.record), new Date(), new Date()));
    this.heartbeat ??= setInterval(beat, HEARTBEAT_MS).unref();
  }

  /** False once the store has been erased. */
  isOnRecord(): boolean {
    return !!lstat(this.store.at(this.record)) || !!this.store.read(this.entry.id);
  }

  /** Takes the second snapshot, and gives what has changed. */
  async changes(): Promise<Changes> {
    const { store, coverage } = this;
    const afters: DiskState[] = [];
    for (const earlier of this.recorded) {
      const pending = this.isWhole(earlier)
        ? this.baseline.update(coverage, earlier)
        : snapshotAfter(earlier, coverage, store.blobs);
      afters.push(await pending);
    }
    const before = joined(this.recorded);
    const changes = changesBetween(before, joined(afters), coverage, store);
    const exactly = new Set(this.named);
    const folders = this.named.filter(
      (file) => nodeAt(before.roots, file)?.children || isFolder(file),
    );
    for (const change of changes.files) {
      const file = store.onDisk(change.path);
      if (exactly.has(file) || folders.some((folder) => within(file, folder))) change.named = true;
    }
    const entries = store.list(store.ids().filter((id) => !this.earlier.ids.has(id))).reverse();
    const isOtherRunning = runningCalls(store).some(({ id }) => this.earlier.running.includes(id));
    const didOnlyWhatItNames = isOtherRunning && this.calls.every(isFollowedToItsEnd);
    const { session } = this.entry;
    changes.files = withoutOthersWork(changes.files, { entries, session, didOnlyWhatItNames });
    return changes;
  }

  /** Writes the entry, if there is anything to undo. */
  save({ files, repositories }: Changes, notice?: string): void {
    const all = [...files, ...this.stillAtRisk(new Set(files.map(({ path }) => path)))];
    const unkept = all.filter(({ before, after }) => before?.left && after);
    const beyond = new Set(unkept.map(({ path, group }) => group ?? path));
    // A write to what is too large to keep is no step that undo could take back.
    const canUndo = all.some(({ path, group }) => !beyond.has(group ?? path));
    if (canUndo || repositories.length > 0)
      this.store.save({ ...this.entry, files: all, repositories, notice });
  }

  /** With `hasFailed`, the running record is kept, and the next listing builds the entry from the disk. */
  close(hasFailed = false): void {
    clearInterval(this.heartbeat);
    const record = this.store.at(this.record);
    if (hasFailed) attempt(() => fs.renameSync(record, record.replace(/[^.]+$/, ENDED)));
    else attempt(() => fs.rmSync(record, { force: true }));
  }

  private goBackTo(snapshots: Snapshot[]): void {
    this.snapshots = [...snapshots];
    this.unrecorded = undefined;
  }

  private isWhole({ roots }: Snapshot): boolean {
    return roots.has(this.store.project);
  }

  /** A missing path may count as disposable once it is made, so only a snapshot rooted at it covers it. */
  private covers(file: string): boolean {
    return this.snapshots.some(({ roots }) => {
      const node = nodeAt(roots, file);
      return roots.has(file) || (!!node && node.left !== "disposable");
    });
  }

  private writeRecord(calls: CheckedCall[]): void {
    const { store, coverage } = this;
    const labels = calls.map(({ label }) => label).join("; ");
    this.entry.command = maskSecrets(labels).slice(0, LONGEST_LABEL);
    const record: RunningRecord = {
      entry: this.entry,
      project: store.project,
      root: coverage.place.root,
      rules: coverage.rules,
      busyFolders: coverage.busyFolders,
      parts: this.snapshots.map((snapshot) => ({
        ...(this.isWhole(snapshot)
          ? this.baseline.stored(snapshot)
          : { roots: storedRoots(snapshot.roots, store) }),
        repositories: [...snapshot.repositories.values()],
      })),
      mayUndo: calls.some(({ activity }) => activity.undoes),
    };
    store.write(this.record, record);
  }

  /** What runs on in the background may not have done its harm yet. */
  private stillAtRisk(changed: Set<string>): UndoEntry["files"] {
    const { roots } = joined(this.recorded);
    return this.calls
      .flatMap(({ activity }) => (activity.outlivesCall ? predictedLosses(activity) : []))
      .map(resolvedTarget)
      .flatMap((target) => [...nodesBelow(target, nodeAt(roots, target))])
      .filter(([file, node]) => !node.left && !changed.has(this.store.stored(file)))
      .map(([file, node]) => ({
        path: this.store.stored(file),
        before: stateOf(node),
        timing: "open",
        ...(this.coverage.isClosed(file) && { closed: true }),
      }));
  }
}

const isFollowedToItsEnd = ({ tool, activity }: CheckedCall): boolean =>
  /^(bash|edit|write)$/.test(tool) &&
  !activity.opaque &&
  activity.doubts.length + activity.unseen.length === 0 &&
  !activity.effects.some(({ path, maybe }) => maybe || path.includes(UNKNOWN));

const joined = (all: DiskState[]): DiskState => ({
  roots: new Map(all.flatMap(({ roots }) => [...roots])),
  repositories: new Map(all.flatMap(({ repositories }) => [...repositories])),
});
