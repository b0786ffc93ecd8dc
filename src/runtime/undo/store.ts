// Where the guard keeps what a call destroyed: a folder for each call, with `entry.json` and the copies.
import fs from "node:fs";
import path from "node:path";
import { personalStore } from "../rules/agent-folder.ts";
import { checkoutOf } from "../rules/checkout.ts";
import type { UndoLimits } from "../rules/rules.ts";
import { attempt, child, entries, resolve, slashed, within } from "../shared/disk.ts";

/** `copy` names a file in the entry's folder. For what git held, it is a pack of git's objects. */
export type KeptItem =
  | { kind: "file"; path: string; mode: number; copy: string }
  | { kind: "link"; path: string; target: string }
  | { kind: "staged"; path: string; mode: string; object: string; repository: string; copy: string }
  | { kind: "stash" | "branch"; name: string; object: string; repository: string; copy: string };

export interface UndoEntry {
  version: 1;
  id: string;
  time: string;
  /** The call that it was kept for, less any secret. */
  command: string;
  bytes: number;
  items: KeptItem[];
  /** When it was put back. */
  restored?: string;
}

export const MEGABYTE = 1024 * 1024;
const DAY_MS = 24 * 60 * 60 * 1000;
const MOST_ENTRIES = 500;
const ENTRY_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d{3})[a-z\d]{3}$/;

export class UndoStore {
  /** Paths below this are stored as relative ones, so that the project can be moved. */
  private readonly base: string;
  /** The first takes new entries. A project may have had others before it came into git. */
  readonly folders: [string, ...string[]];

  /** The personal guard leaves nothing in a folder that is not in git. */
  constructor(root: string, isPersonal = false) {
    const checkout = checkoutOf(root);
    const [local, personal] = [child(root, ".harness/undo"), personalStore(root)];
    const outsideGit: [string, string] = isPersonal ? [personal, local] : [local, personal];
    this.base = checkout?.top ?? root;
    // Inside git's own folder it is out of the reach of `git clean`.
    this.folders = checkout
      ? [child(checkout.gitFolder, "harness-undo"), ...outsideGit]
      : outsideGit;
  }

  stored(file: string): string {
    return within(file, this.base) ? slashed(path.relative(this.base, file)) || "." : file;
  }

  onDisk(stored: string): string {
    return resolve(this.base, stored);
  }

  folderOf(id: string): string {
    const places = this.folders.map((folder) => child(folder, id));
    return places.find((place) => fs.existsSync(place)) ?? child(this.folders[0], id);
  }

  /** Makes the folder of a new entry. Ids sort by time. */
  begin(command: string): UndoEntry {
    const time = new Date().toISOString();
    const stamp = time.replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
    const id = stamp + crypto.randomUUID().slice(0, 3);
    const [folder] = this.folders;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(child(folder, ".gitignore"), "*\n");
    fs.mkdirSync(child(folder, id), { mode: 0o700 });
    return { version: 1, id, time, command, bytes: 0, items: [] };
  }

  /** Writes the entry, and drops the copies that it no longer names. With no item left, it goes altogether. */
  save(entry: UndoEntry): void {
    const folder = this.folderOf(entry.id);
    if (entry.items.length === 0) {
      fs.rmSync(folder, { recursive: true, force: true });
      return;
    }
    const copies = new Set(entry.items.flatMap((item) => ("copy" in item ? item.copy : [])));
    let bytes = 0;
    for (const { name } of entries(folder)) {
      if (copies.has(name)) bytes += fs.statSync(child(folder, name)).size;
      else if (name !== "entry.json") fs.rmSync(child(folder, name));
    }
    fs.writeFileSync(child(folder, "entry.new"), JSON.stringify({ ...entry, bytes }));
    fs.renameSync(child(folder, "entry.new"), child(folder, "entry.json"));
  }

  /** Newest first. A folder that a killed Pi left without its entry is passed over. */
  list(): UndoEntry[] {
    return this.ids().flatMap((id) => this.read(id) ?? []);
  }

  /** Drops the oldest entries until the rest are within the limits. The newest always stays. */
  prune({ days, totalMegabytes }: UndoLimits): void {
    let bytes = 0;
    for (const [index, id] of this.ids().entries()) {
      bytes += this.read(id)?.bytes ?? 0;
      const age = Date.now() - Date.parse(id.replace(ENTRY_ID, "$1-$2-$3T$4:$5:$6.$7Z"));
      const isOver =
        index >= MOST_ENTRIES || bytes > totalMegabytes * MEGABYTE || age > days * DAY_MS;
      if (isOver && index > 0) fs.rmSync(this.folderOf(id), { recursive: true, force: true });
    }
  }

  private ids(): string[] {
    const names = this.folders.flatMap((folder) => entries(folder).map(({ name }) => name));
    return names
      .filter((name) => ENTRY_ID.test(name))
      .sort()
      .reverse();
  }

  private read(id: string): UndoEntry | undefined {
    const file = child(this.folderOf(id), "entry.json");
    const entry: UndoEntry | undefined = attempt(() => JSON.parse(fs.readFileSync(file, "utf8")));
    return Array.isArray(entry?.items) ? { ...entry, id } : undefined;
  }
}
