// One project's checkpoints, in a folder that only the user can read. docs/undo.md lists what is in it.
import fs from "node:fs";
import path from "node:path";
import { attempt, child, entries, lstat, resolve, slashed, within } from "../../shared/disk.ts";
import { withLock } from "../../shared/file-lock.ts";
import type { Place } from "../rules/activity.ts";
import type { UndoLimits } from "../rules/rules-format.ts";
import { checkpointsFolder, storeFolderOf } from "../rules/state-folder.ts";
import { Blobs, writeWhole } from "./blobs.ts";
import { ENTRY_ID, type UndoEntry } from "./entry.ts";

/** `project.json`. */
export interface StoreInfo {
  version: 1;
  project: string;
  /** Finds the store again once the project has moved. */
  identity?: string;
  limits: UndoLimits;
  /** The newest entry that the limits have dropped. */
  dropped?: string;
}

const STORE_PARTS = ["blobs", "entries", "running", "trees", "tmp"] as const;

export const readJson = <Value>(file: string): Value | undefined =>
  attempt(() => JSON.parse(fs.readFileSync(file, "utf8")));

function identityOf(project: string): string | undefined {
  const found = lstat(project);
  return found?.birthtimeMs ? `${found.ino} ${found.birthtimeMs}` : undefined;
}

export function allStores(place: Place): UndoStore[] {
  const parent = checkpointsFolder(place);
  return entries(parent).flatMap(({ name }) => {
    const info = readJson<StoreInfo>(child(parent, `${name}/project.json`));
    return info?.version === 1 ? new UndoStore(info.project, child(parent, name)) : [];
  });
}

/** Nothing is written, unless the project has moved and its store must follow. */
export function storeFor(project: string, place: Place): UndoStore {
  const store = new UndoStore(project, storeFolderOf(project, place));
  const identity = identityOf(project);
  if (lstat(store.folder) || !identity) return store;
  const former = allStores(place).find(
    (one) => one.info()?.identity === identity && !lstat(one.project),
  );
  const info = former?.info();
  if (former && info) {
    fs.renameSync(former.folder, store.folder);
    store.open(info.limits);
  }
  return store;
}

export class UndoStore {
  readonly project: string;
  readonly folder: string;
  readonly blobs: Blobs;

  constructor(project: string, folder: string) {
    this.project = project;
    this.folder = folder;
    this.blobs = new Blobs(this.at("blobs"), () => this.scratch());
  }

  at(name: string): string {
    return child(this.folder, name);
  }

  scratch(): string {
    return this.at(`tmp/${crypto.randomUUID()}`);
  }

  namesOf(part: (typeof STORE_PARTS)[number]): string[] {
    return (attempt(() => fs.readdirSync(this.at(part))) ?? []).sort();
  }

  stored(file: string): string {
    return within(file, this.project) ? slashed(path.relative(this.project, file)) || "." : file;
  }

  onDisk(stored: string): string {
    return resolve(this.project, stored);
  }

  info(): StoreInfo | undefined {
    return readJson(this.at("project.json"));
  }

  /** Makes the store if need be, and notes that it is in use. */
  open(limits: UndoLimits): void {
    const [was, { project }] = [this.info(), this];
    if (!was || !lstat(this.blobs.folder)) {
      for (const part of STORE_PARTS) fs.mkdirSync(this.at(part), { recursive: true, mode: 0o700 });
      // The state folder may lie in a repository, such as one of dotfiles.
      fs.writeFileSync(this.at("../.gitignore"), "*\n");
      this.newGeneration();
    }
    const info: StoreInfo = { ...was, version: 1, project, identity: identityOf(project), limits };
    if (JSON.stringify(info) !== JSON.stringify(was)) this.write("project.json", info);
    else fs.utimesSync(this.at("project.json"), new Date(), new Date());
  }

  write(name: string, value: unknown): void {
    writeWhole(this.at(name), JSON.stringify(value), this.scratch());
  }

  /** Changes whenever blobs are deleted, so that every agent knows to look for those that it counts on. */
  generation(): string | undefined {
    return readJson(this.at("generation"));
  }

  newGeneration(): void {
    this.write("generation", crypto.randomUUID());
  }

  /** No blob is deleted by another process while `work` runs. */
  locked<Result>(work: () => Result): Promise<Result> {
    return withLock(this.at("sweep"), work);
  }

  /** Newest first. */
  ids(): string[] {
    const names = this.namesOf("entries").map((name) => name.replace(/\.json$/, ""));
    return names.filter((name) => ENTRY_ID.test(name)).reverse();
  }

  read(id: string): UndoEntry | undefined {
    return readJson(this.at(`entries/${id}.json`));
  }

  /** Newest first. Those of a later format are left to the release that wrote them. */
  list(ids = this.ids()): UndoEntry[] {
    return ids.flatMap((id) => this.read(id) ?? []).filter(({ version }) => version === 2);
  }

  save(entry: UndoEntry): void {
    this.write(`entries/${entry.id}.json`, entry);
  }

  erase(): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
