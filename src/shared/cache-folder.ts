import { existsSync, mkdirSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt, folderAndParents } from "./disk.ts";

/**
 * A folder in the user's cache, made if need be. What it holds is run as code, so there is none unless only this user
 * can reach it: `sudo` may keep another's HOME, and CI may point XDG_CACHE_HOME into a checkout.
 */
export function cacheFolder(name: string): string | undefined {
  return attempt(() => {
    const given = process.env.XDG_CACHE_HOME ?? "";
    const caches = path.isAbsolute(given) ? given : path.join(os.homedir(), ".cache");
    const ours = path.join(caches, "create-harness");
    // Root must not leave a folder of its own in another's home.
    if (!isOwn(folderAndParents(ours).find(existsSync) ?? ours)) return undefined;
    mkdirSync(ours, { recursive: true, mode: 0o700 });
    if (!isOwn(ours) || isOpenToOthers(ours)) return undefined;
    const folder = path.join(ours, name);
    mkdirSync(folder, { recursive: true });
    return folder;
  });
}

// Windows has neither user ids nor modes.
const isOwn = (folder: string): boolean =>
  !process.getuid || statSync(folder).uid === process.getuid();
const isOpenToOthers = (folder: string): boolean =>
  !!process.getuid && (statSync(folder).mode & 0o077) !== 0;
