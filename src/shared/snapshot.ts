// Tells which of some files have changed since a moment, by their content. It keeps no copies, and needs no git.
import { createHash } from "node:crypto";
import fs from "node:fs";
import type { ChangedFile } from "./changed-files.ts";
import { attempt, changeStamp, lstat } from "./disk.ts";

/** A snapshot reads this much, newest files first. For the rest, a touch counts as a change. */
const MOST_READ = { files: 2000, bytes: 32_000_000 };

interface FileState {
  stamp: string;
  size: number;
  modified: number;
  hash?: string;
}

/** By absolute path. A file that is not there has no state. */
export type Snapshot = Map<string, FileState | undefined>;

export function takeSnapshot(files: string[]): Snapshot {
  const snapshot = new Map(files.map((file) => [file, stateOf(file)]));
  const left = { ...MOST_READ };
  const newestFirst = [...snapshot].sort(([, a], [, b]) => (b?.modified ?? 0) - (a?.modified ?? 0));
  for (const [file, state] of newestFirst) {
    if (!state || state.size > left.bytes) continue;
    state.hash = hashOf(file);
    left.bytes -= state.size;
    if (--left.files === 0) break;
  }
  return snapshot;
}

export function changesSince(snapshot: Snapshot): ChangedFile[] {
  return [...snapshot].flatMap(([file, before]): ChangedFile | [] => {
    const now = stateOf(file);
    if (now?.stamp === before?.stamp) return [];
    if (!before || !now) return { file, how: now ? "created" : "deleted" };
    const isSame = before.hash && now.size === before.size && hashOf(file) === before.hash;
    return isSame ? [] : { file, how: "changed" };
  });
}

function stateOf(file: string): FileState | undefined {
  const stats = lstat(file);
  return stats && { stamp: changeStamp(stats), size: stats.size, modified: stats.mtimeMs };
}

/** Of a folder it takes the names, and of a pipe nothing, since reading one would never end. */
function hashOf(file: string): string | undefined {
  return attempt(() => {
    const stats = fs.lstatSync(file);
    const hash = createHash("sha1").update(`${stats.mode} `);
    if (stats.isFile()) hash.update(fs.readFileSync(file));
    if (stats.isSymbolicLink()) hash.update(fs.readlinkSync(file));
    if (stats.isDirectory()) hash.update(fs.readdirSync(file).join("/"));
    return hash.digest("hex");
  });
}
