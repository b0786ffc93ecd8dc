// Writes the steps of an undo to the disk.
import fs from "node:fs";
import { attempt, child, parentOf } from "../../shared/disk.ts";
import { type Blobs, blobId, type StoredBlob } from "./blobs.ts";
import { isPlainFolder, type Step } from "./plan.ts";
import { rawPath, statsAt } from "./raw-names.ts";
import { isSameState, type PathState } from "./state.ts";

const OWNER_ALL = 0o700;

/** Gives the reason for each step that failed. A folder that still holds something stays, which is no failure. */
export async function putBack(steps: Step[], blobs: Blobs): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  const ordered = steps.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  const modes = openFolders(ordered);
  const trying = async ({ file }: Step, work: () => unknown) => {
    try {
      await work();
    } catch (error) {
      failures.set(file, (error as Error).message);
    }
  };
  for (const step of ordered.toReversed()) await trying(step, () => clearAway(step));
  for (const step of ordered) {
    const { file, now, wanted } = step;
    // On a disk that ignores case, removing `A` has removed `a`.
    if (!wanted || failures.has(file) || (isSameState(now, wanted) && statsAt(file))) continue;
    await trying(step, () => write(file, wanted, blobs));
    if (wanted.kind === "folder" && !failures.has(file)) modes.set(file, wanted.mode);
  }
  for (const [folder, mode] of [...modes].sort(([a], [b]) => b.length - a.length)) {
    if (isPlainFolder(folder)) attempt(() => fs.chmodSync(rawPath(folder), mode));
  }
  return failures;
}

/** Makes read-only folders writable for now, and gives their modes. */
function openFolders(steps: Step[]): Map<string, number> {
  const modes = new Map<string, number>();
  for (const folder of new Set(steps.map(({ file }) => parentOf(file)))) {
    const mode = isPlainFolder(folder) ? statsAt(folder)?.mode : undefined;
    if (mode === undefined || (mode & OWNER_ALL) === OWNER_ALL) continue;
    attempt(() => fs.chmodSync(rawPath(folder), mode | OWNER_ALL));
    modes.set(folder, mode & 0o7777);
  }
  return modes;
}

/** A file that is only replaced stays until its replacement is whole. */
function clearAway({ file, now, wanted }: Step): void {
  if (!now || (wanted && (wanted.kind === "folder") === (now.kind === "folder"))) return;
  if (now.kind !== "folder") fs.unlinkSync(rawPath(file));
  else if (fs.readdirSync(rawPath(file)).length === 0) fs.rmdirSync(rawPath(file));
  else if (wanted) throw new Error("it is now a folder. Move that away, and undo again");
}

async function write(file: string, wanted: PathState, blobs: Blobs): Promise<void> {
  makeFolder(wanted.kind === "folder" ? file : parentOf(file));
  if (wanted.kind === "folder") return;
  // By a rename, so that a link in its place is replaced and not written through.
  // After a kill, the next undo takes the same name, and so leaves nothing behind.
  const fresh = rawPath(child(parentOf(file), `.undo-${blobId(Buffer.from(file)).slice(0, 12)}`));
  try {
    fs.rmSync(fresh, { force: true });
    if (wanted.target !== undefined) fs.symlinkSync(rawPath(wanted.target), fresh);
    else {
      await blobs.copyOut(wanted as StoredBlob, fresh);
      fs.chmodSync(fresh, wanted.mode);
    }
    fs.renameSync(fresh, rawPath(file));
  } catch (error) {
    attempt(() => fs.unlinkSync(fresh));
    throw error;
  }
}

function makeFolder(folder: string): void {
  if (isPlainFolder(folder)) return;
  makeFolder(parentOf(folder));
  if (statsAt(folder))
    throw new Error(`${folder} is no longer a folder. Move it away, and undo again`);
  fs.mkdirSync(rawPath(folder));
}
