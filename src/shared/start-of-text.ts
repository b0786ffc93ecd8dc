import { closeSync, openSync, readSync } from "node:fs";
import { attempt, stat } from "./disk.ts";

/** At most so many bytes of a plain file. Empty if it is none, or no text. PowerShell's `>` writes UTF-16. */
export function startOfText(file: string, most = 1_000_000): string {
  const stats = stat(file);
  const descriptor = stats?.isFile() ? attempt(() => openSync(file, "r")) : undefined;
  if (!stats || descriptor === undefined) return "";
  const bytes = Buffer.alloc(Math.min(stats.size, most));
  const size = attempt(() => readSync(descriptor, bytes)) ?? 0;
  closeSync(descriptor);
  const text = bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8", 0, size);
  return text.includes("\0") ? "" : text;
}
