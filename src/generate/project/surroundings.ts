// What a project's own files say about where the harness lives. Unlike the answers, it is read anew on every run.

import path from "node:path";
import { toTop } from "../../shared/paths.ts";
import { readChecks } from "./checks.ts";
import { type Dependency, findDependency } from "./dependency.ts";
import { folderInRepository, realPath } from "./repository.ts";

export interface Surroundings {
  /** The project's folder, from the top of its git repository. Empty at the top, and outside git. */
  folder: string;
  /** How the project installs create-harness, if it does. */
  dependency?: Dependency;
  /** Jest runs here, and takes a file named `spec.ts` for a test. */
  jest: boolean;
  /** A formatter that heeds `prettier-ignore` rewrites Markdown here. */
  formatsMarkdown: boolean;
}

export function readSurroundings(root: string): Surroundings {
  const folder = folderInRepository(root);
  const project = realPath(root);
  const top = path.resolve(project, toTop(folder));
  const checks = readChecks(root);
  return {
    folder,
    dependency: findDependency(top, project),
    jest: "jest" in checks,
    formatsMarkdown: "prettier" in checks || "oxfmt" in checks,
  };
}

/** The same project with each other choice of the tools that templates heed. */
export function withOtherTools(now: Surroundings): Surroundings[] {
  const [jest, formatsMarkdown] = [!now.jest, !now.formatsMarkdown];
  return [{ formatsMarkdown }, { jest }, { jest, formatsMarkdown }].map((tools) => ({
    ...now,
    ...tools,
  }));
}
