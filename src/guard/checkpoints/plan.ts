// Works out what undoing some entries would do to the files as they are now. It writes nothing.
import { attempt, parentOf } from "../../shared/disk.ts";
import { hashFile } from "./blobs.ts";
import { databaseFiles, isSharedMemory } from "./databases.ts";
import { byUnit, type FileChange, type UndoEntry } from "./entry.ts";
import { linkTarget, rawPath, statsAt } from "./raw-names.ts";
import { digestOf, readRepository } from "./repository.ts";
import { isSameState, nodeOf, type PathState, stateOf } from "./state.ts";
import type { UndoStore } from "./store.ts";

export interface Step {
  file: string;
  now?: PathState;
  wanted?: PathState;
  closed?: true;
}

type PlannedStep = Step & { change: FileChange };

/** A file, or the files of a database or a repository: what goes back as one. */
export interface Unit {
  name: string;
  kind: "file" | "database" | "repository";
  steps: Map<string, Step>;
  /** Why it needs a yes. */
  doubt?: string;
  /** Of a repository: its working tree. */
  top?: string;
  /** Why it cannot go back. */
  obstacle?: string;
  /** An older entry's change to it cannot be undone safely, so only the newer ones are. */
  isPartial?: true;
}

const CHANGED_SINCE = "has changed since";
const SHARED = "may have been changed by another session";

/** False if a link or a file has replaced it or a folder above it. Paths below it then count as absent. */
export function isPlainFolder(folder: string): boolean {
  const parent = parentOf(folder);
  if (parent === folder) return true;
  return isPlainFolder(parent) && !!attempt(() => statsAt(folder)?.isDirectory());
}

export async function stateNow(file: string) {
  const stats = isPlainFolder(parentOf(file)) ? attempt(() => statsAt(file)) : undefined;
  const state = stats && stateOf(nodeOf(stats));
  if (state?.kind === "link") return { ...state, target: linkTarget(file) };
  if (state?.kind !== "file") return state;
  const blob = await hashFile(rawPath(file)).catch(() => ({ left: "unreadable" as const }));
  return { ...state, ...blob };
}

/** `entries` are newest first. Each takes up where the one before it has left the files. A `session` undoes only its own. */
export async function planUndo(
  entries: UndoEntry[],
  store: UndoStore,
  session?: string,
): Promise<Unit[]> {
  const units = new Map<string, Unit>();
  const latest = new Map<string, Step>();
  for (const entry of entries) {
    for (const [name, changes] of grouped(entry.files, store)) {
      const earlier = units.get(name);
      if (earlier?.doubt || earlier?.obstacle || earlier?.isPartial) continue;
      const steps: PlannedStep[] = [];
      for (const change of changes) {
        const file = store.onDisk(change.path);
        const known = latest.get(file);
        const now = known ? known.wanted : await stateNow(file);
        steps.push({ file, now, wanted: change.before, closed: change.closed, change });
      }
      const unit: Unit = earlier ?? { name, kind: kindOf(changes), steps: new Map() };
      const top = entry.repositories.find(({ whole }) => whole?.group === name)?.top;
      if (top) unit.top = store.onDisk(top);
      const isDone = steps.every(({ now, wanted }) => isSameState(now, wanted));
      const shared = session && changes.some((change) => change.shared) ? SHARED : undefined;
      const doubt = isDone ? undefined : (doubtAbout(unit, steps, entry, store) ?? shared);
      const obstacle = isDone ? undefined : obstacleIn(changes);
      if (earlier && (obstacle || doubt)) {
        earlier.isPartial = true;
        continue;
      }
      units.set(name, Object.assign(unit, { doubt, obstacle }));
      for (const { change: _change, ...step } of steps) {
        const merged = { ...step, now: (latest.get(step.file) ?? step).now };
        unit.steps.set(step.file, merged);
        if (!doubt && !obstacle) latest.set(step.file, merged);
      }
    }
  }
  return [...units.values()];
}

export const hasWork = ({ steps }: Unit): boolean =>
  [...steps.values()].some(({ now, wanted }) => !isSameState(now, wanted));

function grouped(files: FileChange[], store: UndoStore): Map<string, FileChange[]> {
  const groups = byUnit(files);
  // A journal file created since then would be replayed into the restored database.
  for (const [group, changes] of groups) {
    if (kindOf(changes) !== "database") continue;
    const paths = databaseFiles(store.onDisk(group)).map((file) => store.stored(file));
    const absent = paths.filter((path) => !changes.some((change) => change.path === path));
    changes.push(...absent.map((path) => ({ path, group })));
  }
  return groups;
}

function obstacleIn(changes: FileChange[]): string | undefined {
  const unkept = changes.find(({ before }) => before?.left);
  return (
    unkept &&
    (unkept.movedTo ? `was not kept, but only moved to ${unkept.movedTo}` : "was not kept")
  );
}

function kindOf(changes: FileChange[]): Unit["kind"] {
  if (changes[0]?.group === undefined) return "file";
  const isDatabase = ({ path, group, before, after }: FileChange) =>
    path === group && (before?.database || after?.database);
  return changes.some(isDatabase) ? "database" : "repository";
}

function doubtAbout(
  { name, kind }: Unit,
  steps: PlannedStep[],
  entry: UndoEntry,
  store: UndoStore,
): string | undefined {
  if (kind === "repository") {
    const change = entry.repositories.find(({ whole }) => whole?.group === name);
    const digest = change && digestOf(readRepository(store.onDisk(change.top)));
    return digest && !change.whole?.digests.includes(digest)
      ? "has had other work in git since"
      : undefined;
  }
  const hasChanged = ({ file, now, wanted, change: { after, timing } }: PlannedStep) => {
    if (timing === "open" || isSameState(now, wanted) || isSharedMemory(file)) return false;
    if (now?.kind === "folder" && after?.kind === "folder") return false;
    // An empty journal holds nothing.
    if (kind === "database" && !now?.size && !after?.size) return false;
    return timing === "late" || !isSameState(now, after);
  };
  if (steps.some(hasChanged)) return CHANGED_SINCE;
  const isUnsafe = steps.some(({ wanted }) => wanted?.unsafe) && steps.some(({ now }) => now);
  return isUnsafe ? "changed while it was copied, so its copy is unsafe" : undefined;
}
