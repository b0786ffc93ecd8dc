// Reads the disk by absolute paths with forward slashes. It never throws or blocks: what cannot be read counts as absent.
// input/files.ts reads a project by relative paths on top of this.
import {
  closeSync,
  type Dirent,
  lstatSync,
  opendirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import path from "node:path";

/** Too large to look through, and what they hold is not the project's own. */
export const FOREIGN = new Set([
  ".git",
  ".harness",
  "node_modules",
  ".venv",
  "venv",
  "__pycache__",
]);

/** A disk's clock may tick this slowly, and two changes within one tick leave the same times. */
export const SLOWEST_TICK_MS = 2000;

/** It differs once a file has been changed or replaced. */
export const changeStamp = ({ ino, size, mtimeMs, ctimeMs }: Stats): string =>
  `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

/** How many names one look through a folder may see, so that a decision costs the same in a project of any size. */
const WALK_LIMIT = 400;

export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Read at each call, as Pi does. */
export const isWindows = (): boolean => process.platform === "win32" || path.sep === "\\";
const systemPaths = () => (isWindows() ? path.win32 : path);

export const slashed = (file: string): string => (isWindows() ? file.replaceAll("\\", "/") : file);
export const isAbsolutePath = (file: string): boolean => systemPaths().isAbsolute(file);
export const parentOf = (file: string): string => systemPaths().dirname(file);
export const child = (folder: string, name: string): string =>
  (folder.endsWith("/") ? folder : `${folder}/`) + name;

/** The folder and those above it, nearest first. */
export function folderAndParents(folder: string): string[] {
  const parent = parentOf(folder);
  return parent === folder ? [folder] : [folder, ...folderAndParents(parent)];
}

/** An absolute path in one spelling. On Windows that is `C:/a/b` or `//server/share/a`. */
export function resolve(...parts: string[]): string {
  if (!isWindows()) return path.resolve(...parts);
  // Git Bash has devices of its own, which lie on no drive.
  const fromRoot = parts.slice(Math.max(parts.findLastIndex(isAbsolutePath), 0));
  if (/^\/dev(\/|$)/.test(fromRoot[0] ?? "")) return path.posix.join(...fromRoot);
  return slashed(path.win32.resolve(...parts.map(withDrive)))
    .replace(/^\/\/[?.]\/UNC\//i, "//")
    .replace(/^\/\/(?:[?.]\/([a-z]):|localhost\/([a-z])\$)(?:\/|$)/i, "$1$2:/")
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/::\$DATA$/i, "");
}

/** Git Bash, WSL and Cygwin write `C:/` as `/c/`, `/mnt/c/` and `/cygdrive/c/`. */
function withDrive(file: string): string {
  if (file.includes("\\")) return file;
  return file.replace(/^(?:\/mnt|\/cygdrive)?\/([a-z])(?:\/|$)/i, "$1:/");
}

export function within(file: string, folder: string): boolean {
  const start = file.slice(0, folder.length);
  const endsThere = folder.endsWith("/") || (file[folder.length] ?? "/") === "/";
  if (!endsThere || start === folder) return endsThere;
  return start.toLowerCase() === folder.toLowerCase() && ignoresCase(start);
}

/** Whether the folder that holds this path takes `A` for `a`. Linux and macOS each have disks of both kinds. */
export function ignoresCase(file: string): boolean {
  if (isWindows()) return true;
  const folder = parentOf(file);
  const names = entries(folder).map(({ name }) => name);
  const name = names.find((one) => /[a-z]/i.test(one));
  if (!name) return folder !== file && ignoresCase(folder);
  const other = name.replace(/[a-z]/i, (one) =>
    one < "a" ? one.toLowerCase() : one.toUpperCase(),
  );
  return !names.includes(other) && !!lstat(child(folder, other));
}

/** A cache of file-system lookups, by function and path. It exists only during `withDiskCache`. */
let cache: Map<unknown, Map<string, unknown>> | undefined;

/** For work that changes nothing on disk, such as one decision of the guard. */
export function withDiskCache<T>(work: () => T): T {
  if (cache) return work();
  cache = new Map();
  try {
    return work();
  } finally {
    cache = undefined;
  }
}

function cached<T>(lookUp: (file: string) => T): (file: string) => T | undefined {
  return (file) => {
    const results = cache?.get(lookUp) ?? new Map<string, unknown>();
    if (results.has(file)) return results.get(file) as T | undefined;
    const result = attempt(() => lookUp(file));
    cache?.set(lookUp, results.set(file, result));
    return result;
  };
}

const listing = cached((folder) => readdirSync(folder, { withFileTypes: true }));
export const lstat = cached((file): Stats | undefined =>
  lstatSync(file, { throwIfNoEntry: false }),
);
export const stat = cached((file): Stats | undefined =>
  lstat(file)?.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : lstat(file),
);
export const isFolder = (file: string): boolean => stat(file)?.isDirectory() ?? false;
export const entries = (folder: string): readonly Dirent[] => listing(folder) ?? [];

/** Costs the same however large the folder is. The entries are in no order. */
export function firstEntries(folder: string, most: number): Dirent[] {
  const found: Dirent[] = [];
  const directory = attempt(() => opendirSync(folder, { bufferSize: 300 }));
  while (found.length < most) {
    const entry = attempt(() => directory?.readSync());
    if (!entry) break;
    found.push(entry);
  }
  directory?.closeSync();
  return found;
}

/** The first `most` bytes of a regular file. A pipe or a device is not opened, since that may block. */
export function readBytes(file: string, most: number): Buffer | undefined {
  const stats = stat(file);
  const descriptor = stats?.isFile() ? attempt(() => openSync(file, "r")) : undefined;
  if (!stats || descriptor === undefined) return undefined;
  const bytes = Buffer.alloc(Math.min(stats.size, most));
  const read = attempt(() => bytes.subarray(0, readSync(descriptor, bytes)));
  closeSync(descriptor);
  return read;
}

/** The same as text. Empty for a binary file. PowerShell's `>` writes UTF-16. */
export function startOfText(file: string, most = 1_000_000): string {
  const bytes = readBytes(file, most);
  const text = bytes?.toString(bytes[0] === 0xff ? "utf16le" : "utf8") ?? "";
  return text.includes("\0") ? "" : text;
}

/** Follows every symlink, also where the path's end does not exist yet. */
export const real = (file: string): string => realPath(file) ?? file;

/** The same, but a symlink at the path's end stays as it is. */
export function realButLast(file: string): string {
  const folder = parentOf(file);
  return folder === file ? file : child(real(folder), path.basename(file));
}

const realPath = cached((file) => followLinks(file, 0));

function followLinks(file: string, hops: number): string {
  const found = stat(file) && attempt(() => realpathSync.native(file));
  if (found) return isWindows() ? resolve(found) : found;
  const folder = parentOf(file);
  if (folder === file) return file;
  const own = resolve(hops > 0 ? followLinks(folder, hops) : real(folder), path.basename(file));
  const dangling = hops < 8 && lstat(own)?.isSymbolicLink();
  return dangling ? followLinks(resolve(parentOf(own), readlinkSync(own)), hops + 1) : own;
}

/** What is inside these folders, nearest first. */
export function walk(
  folders: string[],
  limit = WALK_LIMIT,
): { found: Map<string, Dirent>; complete: boolean } {
  const found = new Map<string, Dirent>();
  const queue = new Set(folders.filter((folder) => !FOREIGN.has(path.basename(folder))));
  for (const folder of queue) {
    for (const entry of entries(folder)) {
      if (found.size >= limit) return { found, complete: false };
      const file = child(folder, entry.name);
      found.set(file, entry);
      if (entry.isDirectory() && !FOREIGN.has(entry.name)) queue.add(file);
    }
  }
  return { found, complete: true };
}
