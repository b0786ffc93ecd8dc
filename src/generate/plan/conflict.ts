// Deleting a marked-up merge is how the user says that a conflict is settled. A clone lacks that file too,
// so each checkout keeps a receipt, out of git, of the conflicts that it was shown.
import { CONFLICT, CONFLICTS_SHOWN } from "../../shared/paths.ts";
import type { Change, Write } from "./change.ts";
import { withCopy } from "./change.ts";
import type { Disk } from "./disk.ts";
import { type LockEntry, sha256 } from "./lock.ts";

const receiptOf = (file: string, conflict: string): string =>
  `${CONFLICTS_SHOWN}/${sha256(`${file}\n${conflict}`).slice(0, 16)}`;

export function hasOpenConflict(file: string, entry: LockEntry | undefined, disk: Disk): boolean {
  if (entry?.conflict === undefined) return false;
  return !!disk.read(file + CONFLICT) || !disk.read(receiptOf(file, entry.conflict));
}

/** Adds to a file's change what becomes of its marked-up merge and its receipt. `before` is the lock's entry. */
export function withConflictFiles(
  change: Change,
  file: string,
  before: LockEntry | undefined,
  disk: Disk,
): Change {
  const [was, is] = [before?.conflict, change.entry?.conflict];
  const receipts: Write[] = [];
  if (was !== undefined && was !== is && disk.read(receiptOf(file, was))) {
    receipts.push({ path: receiptOf(file, was) });
  }
  if (is !== undefined && !disk.read(receiptOf(file, is))) {
    receipts.push({ path: receiptOf(file, is), bytes: Buffer.from(`${file}\n`) });
  }

  const marked = was !== undefined && disk.read(file + CONFLICT);
  if (!marked) return { ...change, writes: [...change.writes, ...receipts] };
  if (was === is) return { ...change, writes: receipts };
  // The user may have begun to settle it in the marked-up file, so that is never dropped without a copy.
  const dropped = is === undefined ? [{ path: file + CONFLICT }] : [];
  const writes = [...change.writes, ...dropped, ...receipts];
  return withCopy({ ...change, writes }, marked, disk, file + CONFLICT);
}
