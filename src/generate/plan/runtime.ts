// Decides what `.pi/lib/` holds: all that the code which stays imports, whoever wrote that code, and no more.
import { UserError } from "../../shared/errors.ts";
import { isScript } from "../../shared/input/script.ts";
import {
  formerRuntime,
  unlockedBundles,
  wasInRelease01,
  withEditsMoved,
} from "../migrate/migrate.ts";
import { isShipped } from "../modules/catalog.ts";
import type { RenderedFile } from "../render/file.ts";
import { importedBy, pathsNamed } from "../render/imports.ts";
import { isBundle, LIB, runtimeFile } from "../render/runtime.ts";
import type { Change } from "./change.ts";
import { withCopy, YOURS } from "./change.ts";
import { withConflictFiles } from "./conflict.ts";
import { type Disk, encodeLike } from "./disk.ts";
import { isAsLocked, isSame } from "./edited.ts";
import { afterwards, hold } from "./hold.ts";
import type { PlanInput } from "./input.ts";
import type { Lock } from "./lock.ts";
import { entryFor, type LockEntry } from "./lock.ts";
import { planOrphans } from "./orphans.ts";

type TextOf = (file: string) => string | undefined;

/** Adds the changes in `.pi/lib/`. `inLock` is what the lock has there, less the team's files that are rendered. */
export async function withRuntime(
  planned: Change[],
  inLock: Lock,
  input: PlanInput,
): Promise<Change[]> {
  const { disk, lock } = input;
  const scripts = disk.scripts();
  const locked = new Map([...unlockedBundles(scripts, input), ...inLock]);
  const former = formerRuntime(locked, input);
  const changes = withEditsMoved(planned, former, input);
  const textOf = stayingText(changes, input);
  // A file of the former runtime goes even if it is edited, with a copy.
  const choose: PlanInput["choose"] = (file) =>
    former.includes(file.path) ? "replace" : input.choose?.(file);
  const inLib = async (importers: string[]) => {
    const needed = neededBy(importers, locked, textOf);
    for (const file of former) needed.delete(file);
    const unused = new Map([...locked].filter(([file]) => !needed.has(file)));
    const deleted = await planOrphans(unused, { ...input, choose });
    return [...planNeeded(needed, locked, input), ...deleted];
  };

  const importers = [...new Set([...changes.map(({ path }) => path), ...scripts])].filter(
    (file) => isScript(file) && !locked.has(file) && !isBundle(file),
  );
  let runtime = await inLib(importers);
  // Looking through the whole project is slow, so it is done only before something would go or change.
  if (runtime.some(({ path, action }) => locked.has(path) && action !== "unchanged")) {
    importers.push(...disk.importersOfLib());
    runtime = await inLib(importers);
  }

  const all = [...changes, ...runtime];
  const blocker = await checkImports(importers, former, changes, input);
  if (!blocker) return all;
  const waits = ({ action, writes }: Change) => action !== "conflict" && writes.length > 0;
  return all.map((change) => (waits(change) ? hold(change, lock, blocker) : change));
}

function neededBy(importers: string[], locked: Lock, textOf: TextOf): Set<string> {
  const quoted = importers
    .flatMap((file) => pathsNamed(file, textOf(file) ?? ""))
    .flatMap(({ target }) => (locked.has(target) ? target : []));
  return importedBy([...importers, ...quoted], textOf);
}

function planNeeded(needed: Set<string>, locked: Lock, { disk, catalog }: PlanInput): Change[] {
  const changes: Change[] = [];
  for (const path of [...needed].sort()) {
    const [file, entry] = [runtimeFile(path, catalog), locked.get(path)];
    if (file) {
      changes.push(withConflictFiles(planBundle(file, entry, disk), path, entry, disk));
    } else if (entry && disk.read(path)) {
      changes.push({ path, module: LIB, action: "unchanged", writes: [], entry });
    }
  }
  return changes;
}

/**
 * Refuses code that imports what this release's runtime does not export.
 * If only a file in conflict does, it gives that file: it stays as it is, and so must all else.
 */
async function checkImports(
  importers: string[],
  former: string[],
  changes: Change[],
  { files, lock, disk, catalog }: PlanInput,
): Promise<string | undefined> {
  const textOf = afterwards(changes, disk);
  const ours = new Set(catalog.modules.filter(isShipped).map(({ name }) => name));
  const mistakes: string[] = [];
  const replaceable = new Set<string>();
  let blocker: string | undefined;
  for (const file of importers) {
    const [text = "", rendered] = [textOf(file), files.find(({ path }) => path === file)];
    if (rendered?.text === text && ours.has(rendered.module)) continue;
    const isGone = (target: string) =>
      former.includes(target) || (!!rendered && wasInRelease01(target) && !textOf(target));
    if (!pathsNamed(file, text).some(({ target }) => isBundle(target) || isGone(target))) continue;
    const earlier = { isGone, textOf: (bundle: string) => disk.read(bundle)?.text };
    const found = (await import("./private-imports.ts")).privateImports(file, text, earlier);
    if (found.length === 0) continue;
    if (changes.some(({ path, action }) => path === file && action === "conflict")) {
      blocker = file;
      continue;
    }
    mistakes.push(...found.map(({ line, reason, next }) => `${file}:${line}  ${reason} ${next}`));
    const entry = lock.get(file);
    if (rendered && ours.has(rendered.module)) replaceable.add(rendered.module);
    else if (entry?.kept || entry?.module === YOURS)
      mistakes.push(`${file}  is of a module that you removed. If you need it no more, delete it.`);
  }
  if (replaceable.size > 0)
    mistakes.push(
      `Or take this release's files, with a copy of yours: \`add ${[...replaceable].join(" ")} --force\`.`,
    );
  if (mistakes.length > 0) throw new UserError([...new Set(mistakes)].join("\n"));
  return blocker;
}

/** A file's text after this run. For one that the user deleted or that is in conflict, also the text that may yet come. */
function stayingText(changes: Change[], { files, disk }: PlanInput): TextOf {
  const planned = afterwards(changes, disk);
  const pending = changes.filter(({ action }) => action === "absent" || action === "conflict");
  const coming = new Map(
    pending.map(({ path }) => [path, files.find((file) => file.path === path)?.text]),
  );
  return (file) =>
    coming.has(file) ? `${planned(file) ?? ""}\n${coming.get(file) ?? ""}` : planned(file);
}

/** A bundle is ours: it is replaced and never merged, with a copy of anything that was changed in it. */
function planBundle(file: RenderedFile, entry: LockEntry | undefined, disk: Disk): Change {
  const { path, module, text } = file;
  const mine = disk.read(path);
  const bundle = { path, module, entry: entryFor(file) };
  if (isSame(path, text, mine?.text)) return { ...bundle, action: "unchanged", writes: [] };

  const written = { ...bundle, writes: [{ path, bytes: encodeLike(mine, text) }] };
  if (!mine) return { ...written, action: "create", note: entry && "it was missing" };
  if (entry && isAsLocked(path, entry, mine.text)) return { ...written, action: "update" };
  return withCopy({ ...written, action: "replace", note: "it was changed" }, mine, disk);
}
