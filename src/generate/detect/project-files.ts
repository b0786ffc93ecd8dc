// A project's files, for the detectors: git's own list, and a short look at the disk for what git does not track.
import path from "node:path";
import { gitBytes } from "../../shared/git.ts";
import { Folder } from "../project/folder.ts";
import { repositoryTop } from "../project/repository.ts";

/** Other people's code and build output, committed or not. */
const NOT_THE_PROJECTS =
  /(^|\/)(\.pi|\.harness|\.yarn|node_modules|vendor|third[_-]party|Pods|\.?venv|site-packages)(\/|$)/;

/** All paths are from the project's root, with `/`. The root itself is "". */
export class ProjectFiles {
  readonly root: string;
  /** What the look at the disk found besides, nearest first. */
  readonly untracked: string[] = [];
  private readonly disk: Folder;
  /** Each folder's file names. */
  private readonly tracked = new Map<string, string[]>();
  private readonly all: Map<string, string[]>;
  private readonly searches = new Map<string, string[]>();
  private sorted?: string[];

  constructor(root: string) {
    this.root = root;
    this.disk = new Folder(root);
    if (repositoryTop(root)) this.listTracked();
    this.all = new Map([...this.tracked].filter(([folder]) => !NOT_THE_PROJECTS.test(folder)));
    this.lookAtDisk();
  }

  /** The folders that hold a file directly, shallowest first. */
  folders(): string[] {
    this.sorted ??= shallowestFirst(
      [...this.all.keys()].filter((one) => this.namesIn(one).length > 0),
    );
    return [...this.sorted];
  }

  /** The names of the files directly in a folder. */
  namesIn(folder: string): string[] {
    return this.all.get(folder) ?? [];
  }

  /** The files, at any depth, whose own name matches. Shallowest first. It goes through every name, so call it sparingly. */
  named(pattern: RegExp): string[] {
    const found = this.searches.get(String(pattern)) ?? this.search(pattern);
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
    return this.disk.text(file).replaceAll("\r\n", "\n");
  }

  private search(pattern: RegExp): string[] {
    const found: string[] = [];
    for (const [folder, names] of this.all)
      for (const name of names)
        if (pattern.test(name)) found.push(folder ? `${folder}/${name}` : name);
    return shallowestFirst(found);
  }

  /** Git lists a folder's files together, so the pattern takes a whole run of them in one match. */
  private listTracked(): void {
    const listing = gitBytes(this.root, ["ls-files", "-z"])?.toString() ?? "";
    for (const [run, prefix = ""] of listing.matchAll(
      /([^\0]*\/|)[^\0/]+\0(?:\1[^\0/]+\0){0,999}/g,
    )) {
      const folder = prefix.slice(0, -1);
      const names = run.slice(prefix.length, -1).split(`\0${prefix}`);
      if (!this.tracked.get(folder)?.push(...names)) this.tracked.set(folder, names);
    }
  }

  private lookAtDisk(): void {
    for (const folder of this.disk.nearestFolders()) {
      const known = new Set(this.namesIn(folder));
      const others = this.disk.fileNames(folder).filter((name) => !known.has(name));
      this.all.set(folder, [...known, ...others].sort());
      this.untracked.push(...others.sort().map((name) => path.posix.join(folder, name)));
    }
  }
}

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
