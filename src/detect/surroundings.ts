// What a project's own files say about where the harness lives. Unlike the answers, it is read anew on every run.
import { existsSync } from "node:fs";
import path from "node:path";

export interface Surroundings {
  /** The project's folder, from the top of its git repository. Empty at the top, and outside git. */
  folder: string;
}

export function readSurroundings(root: string): Surroundings {
  const folder = path.relative(repositoryTop(root) ?? root, root).replaceAll(path.sep, "/");
  return { folder };
}

/** The nearest folder, at or above this one, that holds `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (existsSync(path.join(folder, ".git"))) return folder;
  return folder === path.dirname(folder) ? undefined : repositoryTop(path.dirname(folder));
}
