import { BACKUPS } from "../paths.ts";
import type { Change } from "./change.ts";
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
