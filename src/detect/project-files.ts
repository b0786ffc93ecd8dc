// A project's files, for the detectors: git's own list, and a short look at the disk for what git does not track.
import path from "node:path";
import { gitList } from "../runtime/rules/checkout.ts";
import { Folder } from "./folder.ts";
import { repositoryTop } from "./repository.ts";

/** How many folders the look at the disk opens, nearest first. */
const MOST_FOLDERS = 120;

/** Other people's code and build output, committed or not. */
const NOT_THE_PROJECTS =
  /(^|\/)(\.pi|\.harness|\.yarn|node_modules|vendor|third[_-]party|Pods|\.?venv|site-packages)(\/|$)/;

/** All paths are from the project's root, with `/`. The root itself is "". */
export class ProjectFiles {
  readonly root: string;
  private readonly disk: Folder;
  /** Each folder's file names. */
  private readonly tracked = new Map<string, string[]>();
  private readonly all: Map<string, string[]>;

  constructor(root: string) {
    this.root = root;
    this.disk = new Folder(root);
    for (const file of repositoryTop(root) ? gitList(root, ["ls-files", "-z"]) : []) {
      const slash = file.lastIndexOf("/");
      const folder = file.slice(0, Math.max(slash, 0));
      const name = file.slice(slash + 1);
      if (!this.tracked.get(folder)?.push(name)) this.tracked.set(folder, [name]);
    }
    this.all = new Map([...this.tracked].filter(([folder]) => !NOT_THE_PROJECTS.test(folder)));
    this.lookAtDisk();
  }

  /** The folders that hold a file directly, shallowest first. */
  folders(): string[] {
    return [...this.all]
      .flatMap(([folder, names]) => (names.length > 0 ? folder : []))
      .sort(byDepth);
  }

  /** The names of the files directly in a folder. */
  namesIn(folder: string): string[] {
    return this.all.get(folder) ?? [];
  }

  /** The files, at any depth, whose own name matches. Shallowest first. It goes through every name, so call it sparingly. */
  named(pattern: RegExp): string[] {
    const found = [...this.all].flatMap(([folder, names]) =>
      names.filter((name) => pattern.test(name)).map((name) => path.posix.join(folder, name)),
    );
    return found.sort(byDepth);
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

  private lookAtDisk(): void {
    const queue = [""];
    for (const folder of queue) {
      const names = this.disk.files(folder).map((file) => path.posix.basename(file));
      this.all.set(folder, [...new Set([...this.namesIn(folder), ...names])].sort());
      const inner = this.disk.folders(folder);
      if (folder === "") inner.unshift(".github", ".github/workflows");
      queue.push(...inner.slice(0, Math.max(0, MOST_FOLDERS - queue.length)));
    }
  }
}

export const folderOf = (file: string): string => file.slice(0, Math.max(file.lastIndexOf("/"), 0));

const depthOf = (file: string): number => (file ? file.split("/").length : 0);
const byDepth = (a: string, b: string): number => depthOf(a) - depthOf(b) || (a < b ? -1 : 1);
