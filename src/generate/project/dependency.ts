// Whether a project installs create-harness itself, and how.

import path from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { slashed } from "../../shared/disk.ts";
import { Files } from "../../shared/input/files.ts";
import { asRecord } from "../../shared/narrow.ts";
import { lockedManager, nodeManager } from "./node.ts";
import { foldersUpTo } from "./repository.ts";

export interface Dependency {
  /** npm, pnpm, yarn or bun. */
  manager: string;
  /** Where the manager runs, from the repository's top. */
  folder: string;
  locked: boolean;
}

/** Looks in the project's folder and in each above it, as far as the repository's top. */
export function findDependency(top: string, project: string): Dependency | undefined {
  const folders = foldersUpTo(top, project).map((folder) => new Files(folder));
  const declaring = folders.find((folder) => declares(folder, top));
  if (!declaring) return undefined;
  const above = folders.slice(folders.indexOf(declaring));
  const locking = above.find(lockedManager);
  const home = locking ?? declaring;
  return {
    manager: nodeManager(home),
    folder: slashed(path.relative(top, home.root)) || ".",
    locked: locking !== undefined,
  };
}

/** A path that leaves the repository does not count: no clone has it. */
function declares(folder: Files, top: string): boolean {
  const { devDependencies, dependencies } = folder.json("package.json");
  const spec = asRecord(devDependencies)[manifest.name] ?? asRecord(dependencies)[manifest.name];
  if (typeof spec !== "string") return false;
  const target = path.resolve(folder.root, spec.replace(/^(file|link):/, ""));
  return path.relative(top, target).split(path.sep)[0] !== "..";
}
