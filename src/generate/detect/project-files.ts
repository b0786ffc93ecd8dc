// A project's files, for the detectors: git's own list, and a bounded scan of the disk for what git does not track.
import type { Dirent } from "node:fs";
import path from "node:path";
import { entries, firstEntries, lstat, readBytes, stat } from "../../shared/disk.ts";
import { gitBytes } from "../../shared/git.ts";
import { Files } from "../../shared/input/files.ts";
import { repositoryTop } from "../project/repository.ts";

/** Other people's code and build output, committed or not. */
const NOT_THE_PROJECTS =
  /(^|\/)(\.pi|\.harness|\.yarn|node_modules|vendor|third[_-]party|Pods|Carthage|renv|\.dart_tool|\.terraform|\.?venv|site-packages)(\/|$)/;

const NOT_SOURCE =
  /^(\..*|node_modules|vendor|third_party|venv|renv|env|Pods|Carthage|DerivedData|target|dist|build|out|coverage|tmp|__pycache__|.*\.egg-info)$/;

/** Limits on the scan of the disk and on samples of names, so that they cost the same in a project of any size. */
const MOST = {
  folders: 120,
  subfolders: 30,
  entries: 300,
  entriesAtRoot: 5000,
  sampled: 1000,
};
const SMALL_FOLDER_BYTES = 16_384;
const HEAD_BYTES = 4096;
const UTF8 = new TextDecoder();

/** The names of the files directly in each folder. */
type Listing = Map<string, string[]>;

/** All paths are from the project's root, with `/`. The root itself is "". Git is asked only at need. */
export class ProjectFiles {
  readonly root: string;
  private readonly disk: Files;
  private readonly scanned: Listing;
  private readonly searches = new Map<string, string[]>();
  private readonly cache: {
    tracked?: Listing;
    all?: Listing;
    folders?: string[];
  } = {};

  constructor(root: string) {
    this.root = root;
    this.disk = new Files(root);
    this.scanned = scanDisk(root);
  }

  /** The files that the scan of the disk found, nearest first. */
  onDisk(name: RegExp): string[] {
    return pathsNamed(this.scanned, name);
  }

  /** The folders that hold a file directly, shallowest first. */
  folders(): string[] {
    this.cache.folders ??= shallowestFirst(
      [...this.all.keys()].filter((one) => this.namesIn(one).length > 0),
    );
    return [...this.cache.folders];
  }

  /** Those of them that are this folder or lie in it. */
  foldersIn(outer: string): string[] {
    const inside = outer && `${outer}/`;
    return this.folders().filter((folder) => folder === outer || folder.startsWith(inside));
  }

  /** The names of the files directly in a folder. */
  namesIn(folder: string): string[] {
    return this.all.get(folder) ?? [];
  }

  /** Those whose path ends so. */
  foldersEnding(ending: RegExp): string[] {
    const key = `folders ${ending}`;
    const found = this.searches.get(key) ?? this.folders().filter((one) => ending.test(one));
    this.searches.set(key, found);
    return found;
  }

  /** Names from all through a folder's list. Each stands for `weight` files. */
  sampleOf(folder: string): { names: string[]; weight: number } {
    const all = this.namesIn(folder);
    const length = Math.max(1, Math.floor(MOST.sampled / this.all.size));
    if (all.length <= length) return { names: all, weight: 1 };
    const weight = all.length / length;
    // The uneven step keeps it from seeing only one of each pair, such as `a.go` and `a_test.go`.
    const names = Array.from(
      { length },
      (_, at) =>
        all[Math.floor((at + (((at + all.length + folder.length) * 0.618) % 1)) * weight)] ?? "",
    );
    return { names, weight };
  }

  /** The files, at any depth, whose own name matches. Shallowest first. It goes through every name, so call it sparingly. */
  named(pattern: RegExp): string[] {
    const found =
      this.searches.get(String(pattern)) ?? shallowestFirst(pathsNamed(this.all, pattern));
    this.searches.set(String(pattern), found);
    return [...found];
  }

  has(file: string): boolean {
    return this.namesIn(folderOf(file)).includes(path.posix.basename(file));
  }

  isTracked(file: string): boolean {
    return this.tracked.get(folderOf(file))?.includes(path.posix.basename(file)) ?? false;
  }

  /** Empty if it cannot be read. */
  text(file: string): string {
    return this.disk.text(file) ?? "";
  }

  /** The start of a plain file. Empty for a link, which may lead anywhere. */
  head(file: string): string {
    const absolute = path.join(this.root, file);
    const stats = lstat(absolute);
    return stats?.isFile() && stats.size > 0 ? UTF8.decode(readBytes(absolute, HEAD_BYTES)) : "";
  }

  private get tracked(): Listing {
    this.cache.tracked ??= listTracked(this.root);
    return this.cache.tracked;
  }

  private get all(): Listing {
    if (this.cache.all) return this.cache.all;
    const all = new Map([...this.tracked].filter(([folder]) => !NOT_THE_PROJECTS.test(folder)));
    for (const [folder, names] of this.scanned) {
      const tracked = all.get(folder) ?? [];
      if (names.join() !== tracked.join())
        all.set(folder, [...new Set([...tracked, ...names])].sort());
    }
    this.cache.all = all;
    return all;
  }
}

function pathsNamed(listing: Listing, pattern: RegExp): string[] {
  const found: string[] = [];
  for (const [folder, names] of listing)
    for (const name of names)
      if (pattern.test(name)) found.push(folder ? `${folder}/${name}` : name);
  return found;
}

/** Git lists a folder's files together, so the pattern takes a whole run of them in one match. */
function listTracked(root: string): Listing {
  const listing: Listing = new Map();
  const text = (repositoryTop(root) && gitBytes(root, ["ls-files", "-z"])?.toString()) ?? "";
  for (const [run, prefix = ""] of text.matchAll(/([^\0]*\/|)[^\0/]+\0(?:\1[^\0/]+\0){0,999}/g)) {
    const folder = prefix.slice(0, -1);
    const names = run.slice(prefix.length, -1).split(`\0${prefix}`);
    if (!listing.get(folder)?.push(...names)) listing.set(folder, names);
  }
  return listing;
}

/** The root and the folders of source below it, breadth first. */
function scanDisk(root: string): Listing {
  const listing: Listing = new Map();
  const queue = ["", ".github", ".github/workflows"];
  for (const folder of queue) {
    const files: string[] = [];
    const folders: string[] = [];
    for (const entry of someEntries(
      path.join(root, folder),
      folder ? MOST.entries : MOST.entriesAtRoot,
    ))
      (entry.isDirectory() ? folders : files).push(entry.name);
    listing.set(folder, files.sort());
    const inner = folders
      .sort()
      .filter((name) => !NOT_SOURCE.test(name))
      .slice(0, MOST.subfolders);
    queue.push(
      ...inner.slice(0, MOST.folders - queue.length).map((name) => path.posix.join(folder, name)),
    );
  }
  return listing;
}

/** It is quicker to read a folder whole, if its own size shows that it is small. Windows gives no size. */
function someEntries(folder: string, most: number): Dirent[] {
  const size = stat(folder)?.size ?? 0;
  return size > 0 && size <= SMALL_FOLDER_BYTES
    ? entries(folder).slice(0, most)
    : firstEntries(folder, most);
}

/** Whether a path is this folder or lies in it. The root, "", holds all. */
export const isIn = (file: string, folder: string): boolean =>
  !folder || file === folder || file.startsWith(`${folder}/`);

export const folderOf = (file: string): string => file.slice(0, Math.max(file.lastIndexOf("/"), 0));

function shallowestFirst(paths: string[]): string[] {
  const levels: string[][] = [];
  for (const one of paths) {
    const depth = one ? one.split("/").length : 0;
    levels[depth] ??= [];
    levels[depth].push(one);
  }
  return levels.flatMap((level) => level.sort());
}
