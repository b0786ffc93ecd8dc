// Is this still our file? A formatter's pass is not an edit.
import { isSameButForFormatting } from "../merge/formatting.ts";
import { type LockEntry, sha256 } from "./lock.ts";

export const isSame = (file: string, ours: string | undefined, text: string | undefined): boolean =>
  ours !== undefined && text !== undefined && isSameButForFormatting(file, ours, text);

/**
 * Whether a file's text is what the lock has for it, before or after an open conflict.
 * Of a generated file the lock has only a hash, so it takes `released`, that file's text, to see past formatting.
 */
export function isAsLocked(
  file: string,
  entry: LockEntry,
  text: string,
  released?: string,
): boolean {
  if (entry.hashed) return entry.base === sha256(text) || isSame(file, released, text);
  return isSame(file, entry.base, text) || isSame(file, entry.conflict, text);
}
