// The git checkout that a path lies in.
import { readFileSync } from "node:fs";
import { attempt, child, isFolder, lstat, parentOf, resolve } from "../../shared/disk.ts";

export interface Checkout {
  top: string;
  /** `.git`, or for a worktree or a submodule the folder that its `.git` file names. */
  gitFolder: string;
}

/** Found by looking at the disk, which is far quicker than starting git. */
export function checkoutOf(folder: string): Checkout | undefined {
  const dotGit = child(folder, ".git");
  if (isFolder(dotGit)) return { top: folder, gitFolder: dotGit };
  const text = lstat(dotGit) && attempt(() => readFileSync(dotGit, "utf8"));
  const named = /^gitdir: *(.*\S)/.exec(text || "")?.[1];
  if (named) return { top: folder, gitFolder: resolve(folder, named) };
  return parentOf(folder) === folder ? undefined : checkoutOf(parentOf(folder));
}

/** The folder that all of a repository's worktrees share. */
export function sharedGitFolder(gitFolder: string): string {
  const file = child(gitFolder, "commondir");
  const named = lstat(file) && attempt(() => readFileSync(file, "utf8").trim());
  return resolve(gitFolder, named ?? "");
}
