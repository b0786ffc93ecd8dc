import { BACKUPS } from "../paths.ts";
import { type Change, OWN } from "./change.ts";
import type { Disk, DiskFile } from "./disk.ts";

/** Adds a copy of the user's file to a change that would lose some of it. An earlier copy is never overwritten. */
export function withCopy(
  change: Change,
  old: DiskFile,
  disk: Disk,
  source = change.from ?? change.path,
): Change {
  let copy = `${BACKUPS}/${source}`;
  for (let number = 2; disk.read(copy); number++) copy = `${BACKUPS}/${source}.${number}`;
  const writes = [{ path: copy, bytes: old.bytes, modeOf: source }, ...change.writes];
  return { ...change, copy: change.copy ?? copy, writes };
}

/** `.harness/` keeps itself out of git, from the first copy on. */
export function ignoreBackups(changes: Change[], disk: Disk): Change[] {
  const path = ".harness/.gitignore";
  if (!changes.some((change) => change.copy) || disk.read(path)) return [];
  return [{ path, module: OWN, action: "create", writes: [{ path, bytes: Buffer.from("*\n") }] }];
}
