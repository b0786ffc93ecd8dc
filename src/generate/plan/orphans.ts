// Files that the lock has and that are no longer rendered. A module goes whole, or stays whole.

import { isScript } from "../../shared/input/script.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import type { Catalog } from "../modules/catalog.ts";
import { targetOf } from "../modules/manifest-values.ts";
import { LIB, runtimeFile } from "../render/runtime.ts";
import { type Change, withCopy, YOURS } from "./change.ts";
import { withConflictFiles } from "./conflict.ts";
import { type DiskFile, encodeLike, isText } from "./disk.ts";
import { isAsLocked } from "./edited.ts";
import type { PlanInput } from "./input.ts";
import type { Lock, LockEntry } from "./lock.ts";

interface Orphan {
  path: string;
  entry: LockEntry;
  mine: DiskFile;
  edited: boolean;
  forced: boolean;
}

export async function planOrphans(entries: Lock, input: PlanInput): Promise<Change[]> {
  const { disk, choose, catalog } = input;
  const orphans: Orphan[] = [];
  for (const [path, entry] of entries) {
    const mine = disk.read(path);
    if (!mine) continue;
    const ours = entry.hashed ? runtimeFile(path, catalog)?.text : undefined;
    const edited = !isAsLocked(path, entry, mine.text, ours);
    const forced = choose?.({ path, module: entry.module }) === "replace";
    orphans.push({ path, entry, mine, edited, forced });
  }

  const kept = keptModules(orphans, input);
  const changes: Change[] = [];
  for (const orphan of orphans) {
    const cause = kept.get(orphan.entry.module);
    const change = cause ? keepWithModule(orphan, cause) : await letGo(orphan, input);
    changes.push(withConflictFiles(change, orphan.path, orphan.entry, disk));
  }
  return changes;
}

/**
 * Edited code cannot be deleted, and goes on running. So the rest of its module stays, with the modules
 * that it needs. Gives each such module, and the edited file that keeps it.
 */
function keptModules(orphans: Orphan[], { catalog, modules }: PlanInput): Map<string, Orphan> {
  const isRemoved = (name: string) => ![...modules, LIB, YOURS].includes(name);
  const causes = orphans.filter(
    ({ path, entry, edited, forced }) =>
      edited && !forced && !entry.hashed && isScript(path) && isRemoved(entry.module),
  );
  const kept = new Map(causes.map((cause) => [cause.entry.module, cause]));
  for (const [name, cause] of kept) {
    for (const need of manifestOf(catalog, name)?.needs.filter(isRemoved) ?? []) {
      if (!kept.has(need)) kept.set(need, cause);
    }
  }
  return kept;
}

const manifestOf = (catalog: Catalog, module: string) =>
  catalog.modules.find(({ name }) => name === module);

function keepWithModule(orphan: Orphan, cause: Orphan): Change {
  const { path } = orphan;
  const { module, base, kept } = orphan.entry;
  const change = { path, module, writes: [], entry: { module, base, kept: true } };
  if (kept) return { ...change, action: "unchanged" };
  if (orphan !== cause) return { ...change, action: "keep", note: `${cause.path} needs it` };
  const message = `${module} is kept whole, and still runs, since you edited ${path}. \`remove ${module} --force\` deletes it, keeping a copy.`;
  const warning = { code: "module-kept", message };
  return { ...change, action: "keep", note: "you edited it, so its module stays", warning };
}

/** A file is deleted only if it holds nothing of the user's. Else it becomes theirs. */
async function letGo(orphan: Orphan, { disk, catalog }: PlanInput): Promise<Change> {
  const { path, mine, edited, forced } = orphan;
  const { module, base, hashed } = orphan.entry;
  const entry = { module: YOURS, base, hashed };
  if (module === YOURS) return { path, module, action: "unchanged", writes: [], entry };
  const deletion: Change = { path, module, action: "delete", writes: [{ path }] };
  if (!edited) return deletion;
  if (forced || hashed) return withCopy(deletion, mine, disk);

  const isShared = manifestOf(catalog, module)?.files.some(
    (file) => file.shared && targetOf(file) === path,
  );
  const rest = isShared && isText(mine) ? await withoutOurKeys(path, base, mine.text) : undefined;
  if (rest === undefined) {
    const note = "you edited it, so it stays, as yours";
    return { ...deletion, action: "keep", writes: [], note, entry };
  }
  const writes = [{ path, bytes: encodeLike(mine, rest) }];
  // A key with our value may have been the user's before it was ours.
  return withCopy(
    { path, module, action: "merge", note: "only your keys are left", writes },
    mine,
    disk,
  );
}

/** Undefined if the file does not parse. */
async function withoutOurKeys(
  file: string,
  base: string,
  mine: string,
): Promise<string | undefined> {
  const { mergeFile } = await import("../merge/merge.ts");
  if (syntaxError(file, mine)) return undefined;
  const [ours, users] = [base, mine].map((text) => JSON.parse(text));
  // Pi needs both to find a model, so if the user chose one of them, both are theirs.
  const pair = ["defaultProvider", "defaultModel"];
  const staying = pair.some((key) => users?.[key] !== ours[key]) ? pair : [];
  const theirs = JSON.stringify(Object.fromEntries(staying.map((key) => [key, ours[key]])));
  return mergeFile(file, { base, mine, theirs }, "mine")?.text;
}
