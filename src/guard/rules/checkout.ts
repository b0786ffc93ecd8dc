// The git checkout that a path lies in.
import {
  child,
  folderAndParents,
  isFolder,
  parentOf,
  resolve,
  startOfText,
  within,
} from "../../shared/disk.ts";

export interface Checkout {
  top: string;
  /** `.git`, or for a worktree or a submodule the folder that its `.git` file names. */
  gitFolder: string;
}

/** Found by looking at the disk, which is far quicker than starting git. */
export function checkoutOf(folder: string): Checkout | undefined {
  const dotGit = child(folder, ".git");
  if (isFolder(dotGit)) return { top: folder, gitFolder: dotGit };
  const named = /^gitdir: *(.*\S)/.exec(startOfText(dotGit))?.[1];
  if (named) return { top: folder, gitFolder: resolve(folder, named) };
  return parentOf(folder) === folder ? undefined : checkoutOf(parentOf(folder));
}

/** The folder that all of a repository's worktrees share. */
export const sharedGitFolder = (gitFolder: string): string =>
  resolve(gitFolder, startOfText(child(gitFolder, "commondir")).trim());

/** The checkout's files that may hold an ignore rule for a path. */
export function ignoreListsFor(file: string, { top, gitFolder }: Checkout): string[] {
  const folders = folderAndParents(parentOf(file)).filter((folder) => within(folder, top));
  return [
    ...folders.map((folder) => child(folder, ".gitignore")),
    child(gitFolder, "info/exclude"),
  ];
}
