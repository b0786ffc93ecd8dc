import { type Dirent, opendirSync, readFileSync } from "node:fs";
import path from "node:path";
import { valueAt } from "../../shared/narrow.ts";

/** A look at a project that costs the same however large it is. What cannot be read counts as absent. */
export class Folder {
  readonly root: string;
  private readonly listings = new Map<string, Dirent[]>();

  constructor(root: string) {
    this.root = root;
  }

  has(name: string): boolean {
    return this.entries("").some((entry) => entry.name === name);
  }

  text(file: string): string {
    try {
      return new TextDecoder().decode(readFileSync(path.join(this.root, file)));
    } catch {
      return "";
    }
  }

  files(folder = ""): string[] {
    return this.names(folder, (entry) => !entry.isDirectory());
  }

  /** The same without their folder, and in no order. */
  fileNames(folder: string): string[] {
    return this.entries(folder)
      .filter((entry) => !entry.isDirectory())
      .map(({ name }) => name);
  }

  folders(folder = ""): string[] {
    return this.names(folder, (entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name)).slice(
      0,
      30,
    );
  }

  /** The root, which is "", and the folders of source below it, nearest first. */
  nearestFolders(): string[] {
    const queue = [""];
    for (const folder of queue) {
      const inner = this.folders(folder);
      if (folder === "") inner.unshift(".github", ".github/workflows");
      queue.push(...inner.slice(0, Math.max(0, MOST_FOLDERS - queue.length)));
    }
    return queue;
  }

  private names(folder: string, wanted: (entry: Dirent) => boolean): string[] {
    const names = this.entries(folder).filter(wanted);
    return names.map((entry) => path.posix.join(folder, entry.name)).sort();
  }

  private entries(folder: string): Dirent[] {
    const listing =
      this.listings.get(folder) ?? list(path.join(this.root, folder), folder ? 300 : 5000);
    this.listings.set(folder, listing);
    return listing;
  }
}

const MOST_FOLDERS = 120;

const NOT_SOURCE =
  /^(\..*|node_modules|vendor|third_party|venv|env|target|dist|build|out|coverage|tmp|__pycache__|.*\.egg-info)$/;

function list(folder: string, most: number): Dirent[] {
  const entries: Dirent[] = [];
  try {
    const directory = opendirSync(folder, { bufferSize: 300 });
    for (
      let entry = directory.readSync();
      entry && entries.length < most;
      entry = directory.readSync()
    )
      entries.push(entry);
    directory.closeSync();
  } catch {}
  return entries;
}

export function managerOf(folder: Folder, managers: Record<string, string>): string | undefined {
  return Object.entries(managers).find(([file]) => folder.has(file))?.[1];
}

/** Looks up dotted keys in a manifest. One that does not parse has none: detection refuses nothing. */
export function manifest(text: string, parse: (text: string) => unknown): (key: string) => unknown {
  try {
    const data = parse(text);
    return (key) => valueAt(data, key.split("."));
  } catch {
    return () => undefined;
  }
}
