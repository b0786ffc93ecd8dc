import fs from "node:fs";
import path from "node:path";
import { UserError } from "../errors.ts";

/**
 * Where a write to a project's file really lands, or an error if that is outside the project.
 * A write goes through a link at the path itself; a delete removes that link.
 */
export function landing(root: string, file: string, deleting = false): string {
  const full = path.resolve(root, file);
  const real = deleting
    ? path.join(realPath(path.dirname(full)), path.basename(full))
    : realPath(full);
  const relative = path.relative(realPath(root), real);
  const [first] = relative.split(path.sep);
  if (relative && first !== ".." && first !== ".git" && !path.isAbsolute(relative)) return real;
  throw new UserError(
    `${file}  leads to ${real}, outside the project. Replace the link with a copy of what it points to.`,
  );
}

/** Follows links as far as the path exists, dangling ones included. */
function realPath(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const parent = realPath(path.dirname(file));
  const own = path.join(parent, path.basename(file));
  if (!fs.lstatSync(own, { throwIfNoEntry: false })?.isSymbolicLink()) return own;
  fs.statSync(own, { throwIfNoEntry: false }); // Throws on a loop of links.
  return realPath(path.resolve(parent, fs.readlinkSync(own)));
}

/** The folders that must be made before this one exists, outermost first. */
export function missingFolders(folder: string): string[] {
  return fs.existsSync(folder) ? [] : [...missingFolders(path.dirname(folder)), folder];
}

/** Removes those of the folders that are empty, innermost first. */
export function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      fs.rmdirSync(folder);
    } catch {} // It holds something, or is gone already.
  }
}

/** Deletes a working file. Failing to must not turn a finished run into a failed one: the next run clears it. */
export function discard(file: string): void {
  try {
    fs.unlinkSync(file);
  } catch {}
}
