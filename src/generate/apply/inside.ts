import fs from "node:fs";
import path from "node:path";
import { attempt } from "../../shared/disk.ts";
import { UserError } from "../../shared/errors.ts";
import { CONFLICT, workflowPath } from "../../shared/paths.ts";
import { folderInRepository, realPath } from "../project/repository.ts";

/**
 * Where a write to a project's file really lands, or an error if that is outside the project and not its workflow.
 * A write goes through a link at the path itself; a delete removes that link.
 */
export function writeTarget(root: string, file: string, deleting = false): string {
  const full = path.resolve(realPath(root), file);
  const real = deleting
    ? path.join(realPath(path.dirname(full)), path.basename(full))
    : realPath(full);
  const relative = path.relative(realPath(root), real);
  const [first] = relative.split(path.sep);
  if (relative && first !== ".." && first !== ".git" && !path.isAbsolute(relative)) return real;
  const workflow = workflowOf(root);
  if (real === full && [workflow, workflow + CONFLICT].includes(full)) return real;
  throw new UserError(
    `${file}  leads to ${real}, outside the project. Replace the link with a copy of what it points to.`,
  );
}

/** Where the project's workflow belongs. Below a repository's top, that is outside the project. */
const workflowOf = (root: string): string =>
  path.resolve(realPath(root), workflowPath(folderInRepository(root)));

/** Where a folder that we may make or remove really is: in the project, or one of the two that hold its workflow. */
export function folderTarget(root: string, folder: string): string {
  const full = path.resolve(realPath(root), folder);
  const workflows = path.dirname(workflowOf(root));
  const holdsWorkflow = [workflows, path.dirname(workflows)].includes(full);
  return holdsWorkflow && realPath(full) === full ? full : writeTarget(root, folder, true);
}

/** The folders that must be made before this one exists, outermost first. */
export function missingFolders(folder: string): string[] {
  return fs.existsSync(folder) ? [] : [...missingFolders(path.dirname(folder)), folder];
}

/** Removes those of the folders that are empty, innermost first. */
export function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    attempt(() => fs.rmdirSync(folder));
}

/** Deletes a working file. Failing to must not turn a finished run into a failed one: the next run clears it. */
export const discard = (file: string): void => attempt(() => fs.unlinkSync(file));
