import path from "node:path";
import { LOCK, withoutClimb } from "../../shared/paths.ts";
import type { RenderedFile } from "../render/file.ts";
import { importedBy } from "../render/imports.ts";
import { LIB } from "../render/runtime.ts";
import { type Change, changeText } from "./change.ts";
import { withConflictFiles } from "./conflict.ts";
import type { Disk } from "./disk.ts";
import { planFile } from "./file.ts";
import { waitForConflicts } from "./hold.ts";
import type { PlanInput } from "./input.ts";
import { formatLock, type Lock, type LockEntry } from "./lock.ts";
import { planOrphans } from "./orphans.ts";
import { withRuntime } from "./runtime.ts";

/** Compares a render with the disk and the lock. Writes nothing. */
export async function plan(input: PlanInput): Promise<Change[]> {
  const { lock, disk, restore = [] } = input;
  // The runtime follows what the other files come to import, so it is planned last.
  const files = input.files.filter((file) => !file.generated);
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
    const change = await planFile(file, at, restored.has(file.path), input);
    changes.push(withConflictFiles(change, at, lock.get(at), disk));
  }
  const inLib = new Map([...orphans].filter(([, { module }]) => module === LIB));
  const others = new Map([...orphans].filter(([file]) => !inLib.has(file)));
  changes = changes.map((change) => (change.foreign ? adopt(change, input) : change));
  changes = waitForConflicts([...changes, ...(await planOrphans(others, input))], lock, disk);
  return withRuntime(changes, inLib, input);
}

/** A module's one file of a kind whose name follows the answers (`<name>-tools.ts`) moves, with its edits. */
function formerPath(file: RenderedFile, orphans: Lock): string | undefined {
  const place = (name: string) =>
    `${path.posix.dirname(withoutClimb(name))}/*${path.posix.extname(name)}`;
  const matches = ([name, { module }]: [string, LockEntry]) =>
    module === file.module && place(name) === place(file.path);
  return file.movable ? [...orphans].find(matches)?.[0] : undefined;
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

/** The lock that these changes leave. */
export function planLock(changes: Change[], disk: Disk): Change {
  const entries = changes.flatMap(({ path, entry }) => (entry ? [[path, entry] as const] : []));
  return changeText(LOCK, formatLock(new Map(entries)), disk);
}
