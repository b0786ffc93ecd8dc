// Puts back what the guard kept. `harness undo` and /undo are both this.
import fs from "node:fs";
import path from "node:path";
import type { Place } from "../rules/activity.ts";
import { gitBytes } from "../rules/checkout.ts";
import { matchPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules.ts";
import { child, isFolder, lstat } from "../shared/disk.ts";
import { branchesOf, indexOf } from "./git-at-risk.ts";
import { lostItems, writeEntry } from "./keep.ts";
import type { KeptItem, UndoEntry, UndoStore } from "./store.ts";

/** Nothing was changed, and the message says what to do. */
export class CannotUndo extends Error {}

export interface Restored {
  id: string;
  /** What was put back. What was already as it was kept is left out. */
  restored: string[];
  /** The entry that holds what was in the way. */
  displaced?: string;
}

/** The named entry, or the newest that has not been put back. Any part of an id will do. */
export function findEntry(store: UndoStore, wanted = ""): UndoEntry {
  const all = store.list();
  const matches = all.filter(({ id, restored }) => (wanted ? id.includes(wanted) : !restored));
  const [entry, second] = matches;
  if (!entry && !wanted)
    throw new CannotUndo("The guard has kept nothing that is still to put back.");
  if (!entry) throw new CannotUndo(`Nothing is kept as ${wanted}. The list shows the ids.`);
  if (wanted && second)
    throw new CannotUndo(`${wanted} fits ${matches.length} ids. Give more of it.`);
  if (entry.version !== 1)
    throw new CannotUndo(`${entry.id} is of a newer format: upgrade create-harness.`);
  return entry;
}

export function describeItem(item: KeptItem): string {
  if ("name" in item) return `${item.kind} ${item.name}`;
  return item.kind === "staged" ? `${item.path} as staged` : item.path;
}

export function describeEntry({ id, time, command, items, restored }: UndoEntry): string {
  const names = items.slice(0, 5).map(describeItem);
  const more = items.length > names.length ? ` and ${items.length - names.length} more` : "";
  const when = new Date(time).toLocaleString("sv") + (restored ? ", put back" : "");
  const lines = [
    `${id}  ${when}`,
    `  for:  ${command.slice(0, 200)}`,
    `  kept: ${names.join(", ")}${more}`,
  ];
  return lines.map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n");
}

export function describeRestored({ restored, displaced }: Restored): string {
  if (restored.length === 0) return "All of it is already as it was kept.";
  const lines = restored.map((name) => `Put back ${name.replace(/\p{Cc}/gu, " ")}`);
  return [...lines, ...(displaced ? [`What was in the way is kept as ${displaced}.`] : [])].join(
    "\n",
  );
}

export function restore(store: UndoStore, entry: UndoEntry, rules: Rules, place: Place): Restored {
  const items = lostItems(store, entry);
  const folder = store.folderOf(entry.id);
  const isClosed = (file: string) => !!matchPath(rules.zeroAccessPaths, file, place);
  for (const item of items) checkItem(store, item, folder, isClosed);

  const files = items.flatMap((item) => ("repository" in item ? [] : store.onDisk(item.path)));
  const inTheWay = {
    files: files.filter((file) => lstat(file)),
    staged: stagedNow(store, items),
    commits: [],
  };
  const displaced = writeEntry(store, `undo ${entry.id}`, inTheWay, isClosed);

  const packs = new Map(
    items.flatMap((item) => ("repository" in item ? [[item.copy, item.repository]] : [])),
  );
  for (const [pack, repository] of packs) {
    gitBytes(
      store.onDisk(repository),
      ["unpack-objects", "-q"],
      fs.readFileSync(child(folder, pack)),
    );
  }
  const restored = items.map((item) => putBack(store, item, folder, entry.id));
  store.save({ ...entry, restored: new Date().toISOString() });
  return {
    id: entry.id,
    restored,
    displaced: displaced.items.length > 0 ? displaced.id : undefined,
  };
}

function checkItem(
  store: UndoStore,
  item: KeptItem,
  folder: string,
  isClosed: (file: string) => boolean,
): void {
  const refuse = (why: string) => new CannotUndo(`${describeItem(item)}  ${why}`);
  if ("copy" in item && !lstat(child(folder, item.copy)))
    throw refuse(`has lost its copy in ${folder}.`);
  if ("repository" in item) return;
  const file = store.onDisk(item.path);
  if (lstat(file)?.isDirectory()) throw refuse("is now a folder. Move that away, and undo again.");
  if (lstat(file) && isClosed(file)) {
    throw refuse("is now a no-access file, which is never copied. Move it away, and undo again.");
  }
  let parent = path.dirname(file);
  while (!lstat(parent) && parent !== path.dirname(parent)) parent = path.dirname(parent);
  if (!isFolder(parent))
    throw refuse(`cannot be written, since ${parent} is a file. Move that away, and undo again.`);
}

/** What the index has now for the paths whose staged state is to be put back. */
function stagedNow(store: UndoStore, items: KeptItem[]) {
  const staged = items.filter((item) => item.kind === "staged");
  const paths = new Set(staged.map((item) => store.onDisk(item.path)));
  const repositories = new Set(staged.map((item) => store.onDisk(item.repository)));
  return [...repositories].flatMap((one) =>
    [...indexOf(one).values()].filter((now) => paths.has(now.path)),
  );
}

/** Gives the name under which it is back. */
function putBack(store: UndoStore, item: KeptItem, folder: string, id: string): string {
  if (item.kind === "file" || item.kind === "link") {
    const file = store.onDisk(item.path);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // By a rename, so that a link in its place is replaced and not written through.
    const fresh = `${file}.${id}`;
    if (item.kind === "link") fs.symlinkSync(item.target, fresh);
    else {
      fs.copyFileSync(child(folder, item.copy), fresh);
      fs.chmodSync(fresh, item.mode);
    }
    fs.renameSync(fresh, file);
    return item.path;
  }

  const repository = store.onDisk(item.repository);
  const run = (...args: string[]) => {
    if (!gitBytes(repository, args))
      throw new Error(`git ${args.join(" ")} failed in ${repository}.`);
  };
  if (item.kind === "staged") {
    const file = path.posix.relative(repository, store.onDisk(item.path));
    run("update-index", "--add", "--cacheinfo", `${item.mode},${item.object},${file}`);
    return describeItem(item);
  }
  if (item.kind === "stash") {
    run("stash", "store", "--message", item.name, item.object);
    return describeItem(item);
  }
  // A branch that has taken the name may be checked out, so it is never moved.
  const isTaken = branchesOf(repository).some(({ name }) => name === item.name);
  const name = isTaken ? `${item.name}-${id}` : item.name;
  run("branch", "--", name, item.object);
  return `branch ${name}`;
}
