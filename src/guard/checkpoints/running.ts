// The record of a call that is under way: all that undoing it needs if its agent is killed.
// Its name is `running/<id>.<owner>`. Its mtime is a heartbeat: the last time that the agent was alive.
import fs from "node:fs";
import { attempt, lstat } from "../../shared/disk.ts";
import { isOwnerAlive } from "../../shared/owner.ts";
import type { Place } from "../rules/activity.ts";
import { loadRoots, type StoredRoots } from "./baseline.ts";
import { changesBetween } from "./changes.ts";
import { Coverage, type CoverageRules } from "./coverage.ts";
import type { UndoEntry } from "./entry.ts";
import type { Repository } from "./repository.ts";
import { type DiskState, snapshotAfter } from "./snapshot.ts";
import { readJson, type UndoStore } from "./store.ts";
import { nodeAt } from "./tree.ts";

export interface RunningRecord {
  entry: UndoEntry;
  project: string;
  root: string;
  rules: CoverageRules;
  busyFolders: string[];
  parts: (StoredRoots & { repositories: Repository[] })[];
  /** The user has let this call run `harness undo`. */
  mayUndo: boolean;
}

/** In place of an owner: the call has ended, but its entry could not be written. */
export const ENDED = "ended";
/** In place of an owner: the call has its entry, and the user has not been told yet. */
const UNREPORTED = "untold";
export const HEARTBEAT_MS = 500;
/** An agent on another machine, or one whose process id has been used again, counts as dead once its heartbeat has stopped this long. */
const SILENT_FOR_MS = 10 * 60 * 1000;
/** A killed agent's shell may run on for a moment. */
const GRACE_MS = 2000;

export interface Running {
  id: string;
  file: string;
  isAlive: boolean;
}

export function runningCalls(store: UndoStore): Running[] {
  return store.namesOf("running").flatMap((name) => {
    const [id = "", owner = ""] = name.split(".");
    const file = store.at(`running/${name}`);
    const isSilent = Date.now() - (lstat(file)?.mtimeMs ?? 0) > SILENT_FOR_MS;
    const isAlive = owner !== ENDED && isOwnerAlive(owner) !== false && !isSilent;
    return owner === UNREPORTED ? [] : { id, file, isAlive };
  });
}

/** Makes an entry of each call whose agent has died, from the disk as it is now. */
export async function recordCutOffCalls(store: UndoStore, place: Place): Promise<void> {
  for (const { id, file, isAlive } of runningCalls(store)) {
    const record = isAlive ? undefined : readJson<RunningRecord>(file);
    if (!record) continue;
    const lastAlive = lstat(file)?.mtimeMs ?? 0;
    const entry = store.read(id) ?? (await cutOffEntry(record, lastAlive, store, place));
    if (entry.cutOff && entry.files.length + entry.repositories.length > 0) {
      store.save(entry);
      store.write(`running/${id}.${UNREPORTED}`, {});
    }
    fs.rmSync(file, { force: true });
  }
}

async function cutOffEntry(
  record: RunningRecord,
  lastAlive: number,
  store: UndoStore,
  place: Place,
) {
  const moved = (file: string) =>
    file.startsWith(record.project) ? store.project + file.slice(record.project.length) : file;
  const root = moved(record.root);
  const at = { ...place, root, cwd: root };
  const coverage = new Coverage(store.project, record.rules, at, record.busyFolders);
  const repositories = record.parts
    .flatMap((part) => part.repositories)
    .map((one) => ({
      ...one,
      top: moved(one.top),
      gitFolder: moved(one.gitFolder),
      common: moved(one.common),
    }));
  const before: DiskState = {
    roots: new Map(record.parts.flatMap((part) => [...(loadRoots(part, store) ?? [])])),
    repositories: new Map(repositories.map((one) => [one.top, one])),
  };
  const after = await snapshotAfter(before, coverage, store.blobs);
  const changes = changesBetween(before, after, coverage, store);
  for (const change of changes.files) {
    const node = nodeAt(after.roots, store.onDisk(change.path));
    if (node && node.kind !== "folder" && node.ctime > lastAlive + GRACE_MS) change.timing = "late";
  }
  const { files, repositories: inGit } = changes;
  return { ...record.entry, files, repositories: inGit, cutOff: true } satisfies UndoEntry;
}

/** The cut-off calls that the user has not been told of. Each is given once. */
export function takeUnreported(store: UndoStore): UndoEntry[] {
  const names = store.namesOf("running").filter((name) => name.endsWith(`.${UNREPORTED}`));
  for (const name of names) attempt(() => fs.rmSync(store.at(`running/${name}`)));
  return store.list(names.map((name) => name.split(".")[0] ?? "")).filter((one) => !one.restored);
}

/** Whether this process was started by a model's call that the user has not let run `harness undo`. */
export function isInModelsCall(store: UndoStore, { env }: Place): boolean {
  const records = runningCalls(store)
    .filter(({ isAlive }) => isAlive)
    .flatMap(({ file }) => readJson<RunningRecord>(file) ?? [])
    .filter(({ entry }) => entry.session && entry.session === env.HARNESS_SESSION);
  return records.length > 0 && !records.some(({ mayUndo }) => mayUndo);
}
