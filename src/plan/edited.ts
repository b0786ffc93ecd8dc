// Is this still our file? A formatter's pass is not an edit.
import { type LockEntry, sha256 } from "./lock.ts";

export async function isSame(file: string, a: string | undefined, b: string): Promise<boolean> {
  if (a === undefined || a === b) return a === b;
  // Most runs meet no changed file, and the parsers are slow to load.
  return (await import("../merge/formatting.ts")).isSameButForFormatting(file, a, b);
}

/** Whether a file's text is what the lock has for it, before or after an open conflict. */
export async function isAsLocked(file: string, entry: LockEntry, text: string): Promise<boolean> {
  if (entry.hashed) return entry.base === sha256(text);
  return (await isSame(file, entry.base, text)) || isSame(file, entry.conflict, text);
}
