// Code files import each other, and one that will not load stops Pi. So they change together or not at all.
import { withLf } from "../../shared/input/text.ts";
import { relativeImports } from "../render/imports.ts";
import { type Change, writesOf } from "./change.ts";
import type { Disk } from "./disk.ts";
import type { Lock } from "./lock.ts";

/** Leaves a file at its version. One that is to be brought back comes as it was last written. */
export function hold(change: Change, lock: Lock, blocker: string): Change {
  const path = change.from ?? change.path;
  const entry = lock.get(path);
  const held = { path, module: change.module, entry };
  if (change.action === "create" && entry && !entry.hashed)
    return { ...held, action: "create", writes: [{ path, bytes: Buffer.from(entry.base) }] };
  const note = `until the conflict in ${blocker} is settled`;
  return { ...held, action: "wait", note, writes: [] };
}

/** Looks up a file's text as it will be once the changes are made. */
export function afterwards(changes: Change[], disk: Disk): (file: string) => string | undefined {
  const written = new Map(writesOf(changes).map((write) => [write.path, write.bytes]));
  return (file) => {
    if (!written.has(file)) return disk.read(file)?.text;
    const bytes = written.get(file);
    return bytes && withLf(new TextDecoder().decode(bytes));
  };
}

/** A file in conflict stays at its old version. So must every changing file that it imports or is imported by. */
export function waitForConflicts(changes: Change[], lock: Lock, disk: Disk): Change[] {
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
    return blocker ? hold(change, lock, blocker) : change;
  });
}
