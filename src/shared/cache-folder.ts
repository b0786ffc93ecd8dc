import { mkdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt, lstat } from "./disk.ts";

/** Where Node keeps compiled code. Pi makes it when it first runs. */
export const nodeCache = (): string =>
  path.resolve(process.env.NODE_COMPILE_CACHE ?? path.join(os.tmpdir(), "node-compile-cache"));

/**
 * A folder for compiled code, inside Node's cache if there is one, so that an audit leaves nothing in any other place.
 * What it holds is run, so there is none unless only this user can reach it.
 */
export function cacheFolder(name: string): string | undefined {
  return attempt(() => {
    if (!isOwn(nodeCache(), 0o002)) return undefined;
    const ours = path.join(nodeCache(), "create-harness");
    mkdirSync(ours, { recursive: true, mode: 0o700 });
    if (!isOwn(ours, 0o077)) return undefined;
    mkdirSync(path.join(ours, name), { recursive: true });
    return path.join(ours, name);
  });
}

/** A folder of this user's, that has none of these permissions. Windows has neither user ids nor modes. */
function isOwn(folder: string, forbidden: number): boolean {
  const stats = lstat(folder);
  if (!stats?.isDirectory()) return false;
  return !process.getuid || (stats.uid === process.getuid() && (stats.mode & forbidden) === 0);
}
