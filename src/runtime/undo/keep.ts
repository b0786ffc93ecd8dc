// Copies what is at risk before a call. Afterwards, the copies of what the call left alone are dropped.
import fs from "node:fs";
import type { Activity, Place } from "../rules/activity.ts";
import { matchPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules.ts";
import { maskSecrets } from "../rules/secrets.ts";
import { attempt, child, lstat } from "../shared/disk.ts";
import { type AtRisk, atRisk, fitting, tooLarge } from "./at-risk.ts";
import { indexOf, isStillInGit, objectsOf, packOf, type StagedFile } from "./git-at-risk.ts";
import { type KeptItem, type UndoEntry, UndoStore } from "./store.ts";

const LONGEST_COMMAND = 2000;

export interface Kept {
  /** For the user, if something was left out. */
  notice?: string;
  /** Call it once the call has ended. */
  settle(): void;
}

/** Undefined if the call destroys nothing. Throws if the copies cannot be written. */
export function keep(
  command: string,
  activity: Activity,
  rules: Rules,
  place: Place,
): Kept | undefined {
  const risk = atRisk(activity, rules, place);
  if (risk.files.length + risk.staged.length + risk.commits.length === 0) return undefined;
  const { kept, left } = fitting(risk.files, rules.undo);
  const store = new UndoStore(place.root, !!place.personal);
  const isClosed = (file: string) => !!matchPath(rules.zeroAccessPaths, file, place);
  const entry = writeEntry(
    store,
    maskSecrets(command).slice(0, LONGEST_COMMAND),
    { ...risk, files: kept },
    isClosed,
  );
  const largest = left.at(-1);
  return {
    notice: largest && `${tooLarge(largest, rules, place)}, so it was not kept.`,
    settle() {
      // What runs on in the background may not have done its harm yet.
      if (!activity.outlivesCall) store.save({ ...entry, items: lostItems(store, entry) });
      store.prune(rules.undo);
    },
  };
}

export function writeEntry(
  store: UndoStore,
  command: string,
  { files, staged, commits }: AtRisk,
  isClosed: (file: string) => boolean,
): UndoEntry {
  const entry = store.begin(command);
  const folder = store.folderOf(entry.id);
  try {
    entry.items = files.flatMap((file, index) => copyFile(store, file, folder, `${index}`) ?? []);
    const repositories = new Set([...staged, ...commits].map(({ repository }) => repository));
    for (const [index, repository] of [...repositories].entries()) {
      const isHere = (item: { repository: string }) => item.repository === repository;
      const [blobs, tips] = [staged.filter(isHere), commits.filter(isHere)];
      const objects = [...blobs.map(({ object }) => object), ...objectsOf(tips, isClosed)];
      const where = { repository: store.stored(repository), copy: `${index}.pack` };
      fs.writeFileSync(child(folder, where.copy), packOf(repository, objects));
      entry.items.push(
        ...blobs.map((blob) => ({ ...blob, ...where, path: store.stored(blob.path) })),
        ...tips.map((tip) => ({ ...tip, ...where })),
      );
    }
    store.save(entry);
    return entry;
  } catch (error) {
    store.save({ ...entry, items: [] });
    throw error;
  }
}

function copyFile(
  store: UndoStore,
  file: string,
  folder: string,
  copy: string,
): KeptItem | undefined {
  const found = lstat(file);
  if (!found) return undefined;
  const path = store.stored(file);
  if (found.isSymbolicLink()) return { kind: "link", path, target: fs.readlinkSync(file) };
  fs.copyFileSync(file, child(folder, copy), fs.constants.COPYFILE_FICLONE);
  return { kind: "file", path, mode: found.mode & 0o7777, copy };
}

/** The items that are no longer as they were kept. */
export function lostItems(store: UndoStore, { id, items }: UndoEntry): KeptItem[] {
  const folder = store.folderOf(id);
  const indexes = new Map<string, Map<string, StagedFile>>();
  return items.filter((item) => {
    if (item.kind === "file")
      return !hasSameBytes(store.onDisk(item.path), child(folder, item.copy));
    if (item.kind === "link")
      return attempt(() => fs.readlinkSync(store.onDisk(item.path))) !== item.target;
    const repository = store.onDisk(item.repository);
    if (item.kind !== "staged") return !isStillInGit({ ...item, repository });
    if (!indexes.has(repository)) indexes.set(repository, indexOf(repository));
    return indexes.get(repository)?.get(store.onDisk(item.path))?.object !== item.object;
  });
}

function hasSameBytes(file: string, copy: string): boolean {
  const found = lstat(file);
  if (!found?.isFile() || found.size !== lstat(copy)?.size) return false;
  return fs.readFileSync(file).equals(fs.readFileSync(copy));
}
