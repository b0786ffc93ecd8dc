// Brings the undo entries of release 0.2 into the store. It kept a folder for each call, inside the project.
import fs from "node:fs";
import { child, entries, lstat, resolve } from "../../shared/disk.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { pathHash } from "../rules/paths.ts";
import type { UndoLimits } from "../rules/rules-format.ts";
import { ENTRY_ID, type RepositoryChange, type UndoEntry } from "./entry.ts";
import { readJson, type UndoStore } from "./store.ts";

/** `copy` names a file in the entry's folder. For what git held, it is a pack of git's objects. */
type FormerItem =
  | { kind: "file"; path: string; mode: number; copy: string }
  | { kind: "link"; path: string; target: string }
  | { kind: "staged"; path: string; mode: string; object: string; repository: string; copy: string }
  | { kind: "stash" | "branch"; name: string; object: string; repository: string; copy: string };

interface FormerEntry extends Pick<UndoEntry, "time" | "command" | "restored"> {
  version: number;
  items: FormerItem[];
}

export function formerStores({ root, host }: Place): string[] {
  const git = checkoutOf(root)?.gitFolder;
  const folders = [child(root, ".harness/undo"), resolve(host.dataFolder, "undo", pathHash(root))];
  return [...(git ? [child(git, "harness-undo")] : []), ...folders].filter(lstat);
}

/** Without `move`, the project is left as it is. An entry that cannot be read stays where it is. */
export async function importFormat1(
  store: UndoStore,
  place: Place,
  limits: UndoLimits,
  { move = false } = {},
): Promise<void> {
  const base = checkoutOf(place.root)?.top ?? place.root;
  for (const former of formerStores(place)) {
    for (const { name: id } of entries(former).filter(({ name }) => ENTRY_ID.test(name))) {
      const folder = child(former, id);
      const old = readJson<FormerEntry>(child(folder, "entry.json"));
      const copies = old?.items?.flatMap((item) =>
        "copy" in item ? child(folder, item.copy) : [],
      );
      if (old?.version !== 1 || !copies?.every(lstat)) continue;
      if (!store.read(id)) {
        store.open(store.info()?.limits ?? limits);
        store.save({ ...(await converted(old, folder, base, store)), id });
      }
      if (move) fs.rmSync(folder, { recursive: true, force: true });
    }
    if (move && entries(former).every(({ name }) => name === ".gitignore"))
      fs.rmSync(former, { recursive: true, force: true });
  }
}

async function converted(old: FormerEntry, folder: string, base: string, store: UndoStore) {
  const { time, command, restored } = old;
  const entry: Omit<UndoEntry, "id"> = {
    version: 2,
    time,
    command,
    restored,
    files: [],
    repositories: [],
  };
  const blobOf = (copy: string) =>
    store.blobs.putFile(child(folder, copy), lstat(child(folder, copy))?.size ?? 0);
  const repositories = new Map<string, RepositoryChange>();
  for (const item of old.items) {
    if (item.kind === "file" || item.kind === "link") {
      const own =
        item.kind === "file"
          ? { mode: item.mode, ...(await blobOf(item.copy)) }
          : { target: item.target };
      const before = { kind: item.kind, mode: 0o777, size: 0, ino: 0, mtime: 0, ...own };
      entry.files.push({ path: store.stored(resolve(base, item.path)), before, timing: "open" });
      continue;
    }
    const top = resolve(base, item.repository);
    const change = repositories.get(top) ?? {
      ...{ top: store.stored(top), refs: [], stashes: [], staged: [] },
      pack: await blobOf(item.copy),
      mayLackParents: true,
    };
    repositories.set(top, change);
    const { object } = item;
    if (item.kind === "staged") {
      const path = resolve(base, item.path).slice(child(top, "").length);
      change.staged.push({ path, before: `${item.mode} ${object}` });
    } else if (item.kind === "stash") change.stashes.push({ name: item.name, object });
    else change.refs.push({ name: `refs/heads/${item.name}`, object });
  }
  return { ...entry, repositories: [...repositories.values()] };
}
