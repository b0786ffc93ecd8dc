// Code files import each other, and one that will not load stops Pi. So they change together or not at all.
import { importedBy, relativeImports } from "../render/imports.ts";
import { type Change, writesOf } from "./change.ts";
import type { Disk } from "./disk.ts";
import type { Lock } from "./lock.ts";

export function holdBack(changes: Change[], lock: Lock, disk: Disk): Change[] {
  return keepImported(waitForConflicts(changes, lock, disk), lock, disk);
}

function hold(change: Change, lock: Lock, action: "wait" | "keep", note: string): Change {
  const file = change.from ?? change.path;
  return { path: file, module: change.module, action, note, writes: [], entry: lock.get(file) };
}

/** Looks up a file's text as it will be once the changes are made. */
function afterwards(changes: Change[], disk: Disk): (file: string) => string | undefined {
  const written = new Map(writesOf(changes).map((write) => [write.path, write.bytes]));
  return (file) => (written.has(file) ? written.get(file)?.toString() : disk.read(file)?.text);
}

/** A file in conflict stays at its old version. So must every changing file that it imports or is imported by. */
function waitForConflicts(changes: Change[], lock: Lock, disk: Disk): Change[] {
  const conflicts = changes
    .filter((change) => change.action === "conflict")
    .map((change) => change.path);
  if (conflicts.length === 0) return changes;
  const planned = afterwards(changes, disk);
  const importsOf = (file: string) =>
    relativeImports(file, `${disk.read(file)?.text}\n${planned(file)}`);
  const moving = changes.filter(
    (change) => change.action !== "conflict" && change.writes.length > 0,
  );
  const imports = new Map(
    [...conflicts, ...moving.map((change) => change.path)].map((file) => [file, importsOf(file)]),
  );

  const blockers = new Map(conflicts.map((file) => [file, file]));
  for (const [held, blocker] of blockers) {
    for (const { path: file } of moving) {
      const linked = imports.get(held)?.includes(file) || imports.get(file)?.includes(held);
      if (linked && !blockers.has(file)) blockers.set(file, blocker);
    }
  }
  return changes.map((change) => {
    const blocker = change.action !== "conflict" && blockers.get(change.path);
    return blocker
      ? hold(change, lock, "wait", `until the conflict in ${blocker} is settled`)
      : change;
  });
}

/** A file of `lib/` that no module needs any more stays while an extension, kept or the user's own, imports it. */
function keepImported(changes: Change[], lock: Lock, disk: Disk): Change[] {
  if (!changes.some((change) => change.action === "delete")) return changes;
  const planned = afterwards(changes, disk);
  const staying = disk.extensions().filter((file) => planned(file) !== undefined);
  const needed = importedBy(staying, (file) => planned(file) ?? disk.read(file)?.text);
  return changes.map((change) =>
    change.action === "delete" && needed.has(change.path)
      ? hold(change, lock, "keep", "an extension that stays still imports it")
      : change,
  );
}
