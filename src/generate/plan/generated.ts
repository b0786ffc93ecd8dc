// A generated file is ours: it is replaced and never merged, with a copy of anything that was changed in it.
import type { RenderedFile } from "../render/file.ts";
import { withCopy } from "./backup.ts";
import type { Change } from "./change.ts";
import { type Disk, encodeLike } from "./disk.ts";
import { isAsLocked, isSame } from "./edited.ts";
import { entryFor, type LockEntry } from "./lock.ts";

export async function planGenerated(
  file: RenderedFile,
  entry: LockEntry | undefined,
  disk: Disk,
): Promise<Change> {
  const { path, module, text } = file;
  const mine = disk.read(path);
  const unchanged: Change = {
    path,
    module,
    action: "unchanged",
    writes: [],
    entry: entryFor(file),
  };
  const written = { ...unchanged, writes: [{ path, bytes: encodeLike(mine, text) }] };

  if (!mine) return { ...written, action: "create", note: entry && "it was missing" };
  if (isSame(path, text, mine.text)) return unchanged;
  if (entry && isAsLocked(path, entry, mine.text)) return { ...written, action: "update" };
  return withCopy({ ...written, action: "replace", note: "it was changed" }, mine, disk);
}
