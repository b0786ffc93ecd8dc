import path from "node:path";
import { ANSWERS, CONFLICT, LOCK } from "../paths.ts";
import { importedBy } from "../render/imports.ts";
import { LIB, type RenderedFile } from "../render/render.ts";
import { withCopy } from "./backup.ts";
import { type Change, type Choice, OWN, YOURS } from "./change.ts";
import { type Disk, encodeLike } from "./disk.ts";
import { planFile } from "./file.ts";
import { holdBack } from "./hold.ts";
import { fingerprint, formatLock, type Lock, type LockEntry } from "./lock.ts";

export interface PlanInput {
  files: RenderedFile[];
  answersText: string;
  lock: Lock;
  disk: Disk;
  /** The lock was lost or damaged, so a file that it lacks may still be ours. */
  rebuilding?: boolean;
  /** This run overwrites answers, so the old ones are kept. */
  copyAnswers?: boolean;
  /** Modules whose deleted files come back. */
  restore?: string[];
  choose?: (file: { path: string; module: string }) => Choice | undefined;
}

/** Compares a render with the disk and the lock. Writes nothing. */
export async function plan(input: PlanInput): Promise<Change[]> {
  const { files, lock, disk, restore = [], choose } = input;
  const rendered = new Map(files.map((file) => [file.path, file]));
  const orphans = new Map([...lock].filter(([file]) => !rendered.has(file)));
  // What a new or restored file imports must be there, or Pi would not start.
  const arriving = files.filter(
    (file) => restore.includes(file.module) || (!lock.has(file.path) && file.module !== LIB),
  );
  const restored = importedBy(
    arriving.map((file) => file.path),
    (file) => rendered.get(file)?.text,
  );

  let changes: Change[] = [];
  for (const file of files) {
    const at =
      (!lock.has(file.path) && !disk.read(file.path) && formerPath(file, orphans)) || file.path;
    orphans.delete(at);
    const choice = choose?.({ path: at, module: file.module });
    changes.push(
      await planFile(
        { file, at, entry: lock.get(at), choice, restore: restored.has(file.path) },
        disk,
      ),
    );
  }
  for (const [file, entry] of orphans) {
    changes.push(
      ...planOrphan(
        file,
        entry,
        choose?.({ path: file, module: entry.module }) === "replace",
        disk,
      ),
    );
  }
  changes = holdBack(
    changes.map((change) => (change.foreign ? adopt(change, input) : change)),
    lock,
    disk,
  );

  const entries = changes.flatMap(({ path, entry }) => (entry ? [[path, entry] as const] : []));
  const own = [planAnswers(input), ownFile(LOCK, formatLock(new Map(entries)), disk)];
  return [...changes, ...own];
}

/** A module's one file of a kind whose name follows the answers (`<name>-tools.ts`) moves, with its edits. */
function formerPath(file: RenderedFile, orphans: Lock): string | undefined {
  const place = (name: string) => `${path.posix.dirname(name)}/*${path.posix.extname(name)}`;
  const matches = ([name, { module }]: [string, LockEntry]) =>
    module === file.module && place(name) === place(file.path);
  return file.movable ? [...orphans].find(matches)?.[0] : undefined;
}

/** A file that is no longer rendered is deleted only if it holds nothing of the user's. Else it becomes theirs. */
function planOrphan(
  file: string,
  { module, base, conflict }: LockEntry,
  force: boolean,
  disk: Disk,
): Change[] {
  const mine = disk.read(file);
  if (!mine) return [];
  const entry = { module: YOURS, base };
  if (module === YOURS) return [{ path: file, module, action: "unchanged", writes: [], entry }];
  const deletion: Change = { path: file, module, action: "delete", writes: [{ path: file }] };
  const unedited = [base, conflict].includes(fingerprint(file, mine.text));
  const kept: Change = {
    ...deletion,
    action: "keep",
    writes: [],
    note: "you edited it, so it stays, as yours",
    entry,
  };
  const change = unedited ? deletion : force ? withCopy(deletion, mine, disk) : kept;
  const marked = conflict !== undefined && disk.read(file + CONFLICT);
  if (!marked) return [change];
  return [
    withCopy(
      { ...change, writes: [...change.writes, { path: file + CONFLICT }] },
      marked,
      disk,
      file + CONFLICT,
    ),
  ];
}

/** Data that was here first takes in later changes like an edited file. Someone else's code is nothing to merge into. */
function adopt(change: Change, { rebuilding }: PlanInput): Change {
  if (rebuilding)
    return {
      ...change,
      foreign: false,
      note: "it differs from the template, and counts as edited",
    };
  return change.path.endsWith(".ts") ? { ...change, entry: undefined } : change;
}

function planAnswers({ answersText, copyAnswers, disk }: PlanInput): Change {
  const change = ownFile(ANSWERS, answersText, disk);
  const old = disk.read(ANSWERS);
  const losesComment = old?.text
    .match(/#.*/g)
    ?.some((comment) => !answersText.includes(comment.trim()));
  return old && change.action === "update" && (copyAnswers || losesComment)
    ? withCopy(change, old, disk)
    : change;
}

function ownFile(file: string, text: string, disk: Disk): Change {
  const old = disk.read(file);
  if (old?.text === text) return { path: file, module: OWN, action: "unchanged", writes: [] };
  return {
    path: file,
    module: OWN,
    action: old ? "update" : "create",
    writes: [{ path: file, bytes: encodeLike(old, text) }],
  };
}
