// What a project's own files say about where the harness lives. Unlike the answers, it is read anew on every run.
import path from "node:path";
import { readChecks } from "./checks.ts";
import { repositoryTop } from "./repository.ts";

export interface Surroundings {
  /** The project's folder, from the top of its git repository. Empty at the top, and outside git. */
  folder: string;
  /** Jest runs here, and takes a file named `spec.ts` for a test. */
  jest: boolean;
  /** A formatter that heeds `prettier-ignore` rewrites Markdown here. */
  formatsMarkdown: boolean;
}

export function readSurroundings(root: string): Surroundings {
  const folder = path.relative(repositoryTop(root) ?? root, root).replaceAll(path.sep, "/");
  const checks = readChecks(root);
  return {
    folder,
    jest: "jest" in checks,
    formatsMarkdown: "prettier" in checks || "oxfmt" in checks,
  };
}
