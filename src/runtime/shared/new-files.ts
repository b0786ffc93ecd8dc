// Git's diff passes over files that were never added. These are shown in the same form.
import fs from "node:fs";
import path from "node:path";

/** Pi cuts a tool's result at about this size, so more is not read. */
const MOST_BYTES_SHOWN = 50_000;

export function newFilePatches(files: string[], cwd: string): string {
  const sizes = new Map(files.map((file) => [file, fs.lstatSync(path.join(cwd, file)).size]));
  const smallestFirst = [...sizes].sort(([, a], [, b]) => a - b);
  let patches = "";
  for (const [file] of smallestFirst) {
    if (patches.length > 2 * MOST_BYTES_SHOWN) break;
    patches += `--- /dev/null\n+++ b/${file}\n${addedLines(path.join(cwd, file))}\n`;
  }
  return patches;
}

function addedLines(file: string): string {
  const stat = fs.lstatSync(file);
  // Never what a link leads to, which may be closed.
  if (stat.isSymbolicLink()) return `[A link to ${fs.readlinkSync(file)}]`;
  if (!stat.isFile()) return "[A repository of its own]";
  if (stat.size === 0) return "[Empty]";
  if (stat.size > MOST_BYTES_SHOWN) return `[${stat.size} bytes, too large to show here]`;
  const bytes = fs.readFileSync(file);
  if (bytes.includes(0)) return `[Binary, ${stat.size} bytes]`;
  return `+${bytes.toString().replace(/\n$/, "").replaceAll("\n", "\n+")}`;
}
