import path from "node:path";
import { ANSWERS, LOCK, withoutClimb } from "../../shared/paths.ts";
import type { RenderedFile } from "../render/file.ts";
import { importedBy } from "../render/imports.ts";
import { LIB } from "../render/runtime.ts";
import { withCopy } from "./backup.ts";
import { type Change, OWN } from "./change.ts";
import { type Disk, encodeLike } from "./disk.ts";
import { planFile } from "./file.ts";
import { planGenerated } from "./generated.ts";
import { waitForConflicts } from "./hold.ts";
import type { PlanInput } from "./input.ts";
import { formatLock, type Lock, type LockEntry } from "./lock.ts";
import { planOrphans } from "./orphans.ts";
import { withRuntime } from "./runtime.ts";

/** Compares a render with the disk and the lock. Writes nothing. */
export async function plan(input: PlanInput): Promise<Change[]> {
  const { lock, disk, restore = [], choose } = input;
  // The runtime follows what the other files come to import, so it is planned last.
  const files = input.files.filter((file) => !(file.generated && file.module === LIB));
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
    if (file.generated) {
      changes.push(await planGenerated(file, lock.get(file.path), disk));
      continue;
    }
    const at =
      (!lock.has(file.path) && !disk.read(file.path) && formerPath(file, orphans)) || file.path;
    orphans.delete(at);
    const choice = choose?.({ path: at, module: file.module });
    changes.push(
      await planFile(
        {
          file,
          at,
          entry: lock.get(at),
          choice,
          restore: restored.has(file.path),
          addition: input.additions?.get(at),
        },
        disk,
      ),
    );
  }
  const inLib = new Map([...orphans].filter(([, { module }]) => module === LIB));
  const others = new Map([...orphans].filter(([file]) => !inLib.has(file)));
  changes = changes.map((change) => (change.foreign ? adopt(change, input) : change));
  changes = waitForConflicts([...changes, ...(await planOrphans(others, input))], lock, disk);
  changes = await withRuntime(changes, inLib, input);

  const entries = changes.flatMap(({ path, entry }) => (entry ? [[path, entry] as const] : []));
  const own = [planAnswers(input), ownFile(LOCK, formatLock(new Map(entries)), disk)];
  return [...changes, ...own];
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
