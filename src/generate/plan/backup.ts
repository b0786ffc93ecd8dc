import { BACKUPS, withoutClimb } from "../../shared/paths.ts";
import type { Change } from "./change.ts";
import type { Disk, DiskFile } from "./disk.ts";

/** Adds a copy of the user's file to a change that would lose some of it. An earlier copy is never overwritten. */
export function withCopy(
  change: Change,
  old: DiskFile,
  disk: Disk,
  source = change.from ?? change.path,
): Change {
  const first = `${BACKUPS}/${withoutClimb(source)}`;
  let copy = first;
  for (let number = 2; disk.read(copy); number++) copy = `${first}.${number}`;
  const writes = [{ path: copy, bytes: old.bytes, modeOf: source }, ...change.writes];
  return { ...change, copy: change.copy ?? copy, writes };
}
