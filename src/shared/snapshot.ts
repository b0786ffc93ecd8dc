// Tells which of some files have changed since a moment, by their content. It keeps no copies, and needs no git.
import { createHash } from "node:crypto";
import fs from "node:fs";
import type { ChangedFile } from "./changed-files.ts";
import { attempt, changeStamp, lstat } from "./disk.ts";

/** A snapshot reads this much, newest files first. For the rest, a touch counts as a change. */
const MOST_READ = { files: 2000, bytes: 32_000_000 };

type FileState = fs.Stats & { hash?: string };

/** By absolute path. A file that is not there has no state. */
export type Snapshot = Map<string, FileState | undefined>;

export function takeSnapshot(files: string[]): Snapshot {
  const snapshot: Snapshot = new Map(files.map((file) => [file, lstat(file)]));
  const left = { ...MOST_READ };
  const newestFirst = [...snapshot].sort(([, a], [, b]) => (b?.mtimeMs ?? 0) - (a?.mtimeMs ?? 0));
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
    const now = lstat(file);
    if (!before || !now) return before === now ? [] : { file, how: now ? "created" : "deleted" };
    if (changeStamp(now) === changeStamp(before)) return [];
    const isSame = before.hash && now.size === before.size && hashOf(file) === before.hash;
    return isSame ? [] : { file, how: "changed" };
  });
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
