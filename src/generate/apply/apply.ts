// The only code that writes to a project. It stages every file, records a journal, then renames each into place.
// Until the journal is gone the run can be undone: at once after an error, or by the next run after a kill.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { lstat } from "../../shared/disk.ts";
import { foldersAbove } from "../../shared/input/files.ts";
import type { Write } from "../plan/change.ts";
import { discard, folderTarget, missingFolders, removeEmpty, writeTarget } from "./inside.ts";

export const JOURNAL = "journal.json";

export interface Journal {
  /** `sha256` is of the new content; a delete has none. The old content, if any, is in `<index>.old`. */
  steps: { path: string; sha256?: string }[];
  folders: string[];
}

const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

export function apply(root: string, workspace: string, writes: Write[]): void {
  const steps = writes
    .toSorted((a, b) => turnOf(a) - turnOf(b))
    .map((write, index) => ({
      ...write,
      target: writeTarget(root, write.path, !write.bytes || write.isLink),
      fresh: path.join(workspace, `${index}.new`),
      old: path.join(workspace, `${index}.old`),
    }));
  const realRoot = fs.realpathSync.native(root);
  const relative = (file: string) => path.relative(realRoot, file);
  const folders = [...new Set(steps.flatMap(({ target }) => missingFolders(path.dirname(target))))];
  const journal: Journal = {
    steps: steps.map(({ target, bytes }) => ({
      path: relative(target),
      sha256: bytes && sha256(bytes),
    })),
    folders: folders.map(relative),
  };

  try {
    for (const { target, bytes, modeOf, isLink, fresh, old } of steps) {
      if (!bytes) continue;
      if (isLink) {
        fs.symlinkSync(fs.readlinkSync(target), old);
        fs.symlinkSync(bytes, fresh);
        continue;
      }
      const replacing = fs.existsSync(target);
      if (replacing) fs.copyFileSync(target, old);
      fs.writeFileSync(fresh, bytes, { flush: replacing });
      const model = fs.statSync(modeOf ? path.join(realRoot, modeOf) : target, {
        throwIfNoEntry: false,
      });
      if (model) fs.chmodSync(fresh, model.mode);
    }
    fs.writeFileSync(path.join(workspace, "journal.new"), JSON.stringify(journal));
    fs.renameSync(path.join(workspace, "journal.new"), path.join(workspace, JOURNAL));

    for (const folder of folders) fs.mkdirSync(folder);
    for (const { target, bytes, fresh, old } of steps) {
      if (bytes) fs.renameSync(fresh, target);
      else fs.renameSync(target, old);
    }
    fs.unlinkSync(path.join(workspace, JOURNAL));
  } catch (error) {
    undo(root, workspace, fs.existsSync(path.join(workspace, JOURNAL)) ? journal : undefined);
    throw error;
  }
  clear(workspace);
  const emptied = steps
    .flatMap(({ target, bytes }) => (bytes ? [] : foldersAbove(relative(target))))
    .filter((folder) => ![".", ".."].includes(path.basename(folder)));
  removeEmpty(emptied.map((folder) => path.join(realRoot, folder)));
}

/** Libraries are written before their importers and deleted after them, so that Pi can start at almost any point of a run. */
function turnOf({ path: file, bytes }: Write): number {
  const inLib = /^(\.pi\/)?lib\//.test(file);
  if (!bytes) return inLib ? 3 : 2;
  return inLib || file.startsWith(".harness/") ? 0 : 1;
}

/** Takes back a run that did not finish. A file that the user has changed since is left as it is. */
export function undo(root: string, workspace: string, journal?: Journal): void {
  if (journal) {
    const { steps, folders } = journal;
    for (const [index, step] of steps.entries()) {
      const target = writeTarget(root, step.path, true);
      const old = path.join(workspace, `${index}.old`);
      const now = digestOf(target);
      const done = now === step.sha256 && !lstat(path.join(workspace, `${index}.new`));
      if (!done) continue;
      if (lstat(old)) fs.renameSync(old, target);
      else if (now) fs.unlinkSync(target);
    }
    removeEmpty(folders.map((folder) => folderTarget(root, folder)));
    fs.unlinkSync(path.join(workspace, JOURNAL));
  }
  clear(workspace);
}

function digestOf(file: string): string | undefined {
  const stats = lstat(file);
  return (
    stats &&
    sha256(stats.isSymbolicLink() ? fs.readlinkSync(file, "buffer") : fs.readFileSync(file))
  );
}

function clear(workspace: string): void {
  for (const name of fs.readdirSync(workspace)) {
    if (/\.(new|old)$/.test(name)) discard(path.join(workspace, name));
  }
}
