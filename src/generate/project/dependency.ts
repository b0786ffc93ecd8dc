// Whether a project installs create-harness itself, and how.

import path from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { Folder } from "./folder.ts";
import { lockedManager, packageJson, pinnedManager } from "./node.ts";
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
  const places = foldersUpTo(top, project).map((place) => new Folder(place));
  const declaring = places.find((place) => declares(place, top));
  if (!declaring) return undefined;
  const above = places.slice(places.indexOf(declaring));
  const locking = above.find(lockedManager);
  const home = locking ?? declaring;
  return {
    manager: pinnedManager(home) ?? lockedManager(home) ?? "npm",
    folder: path.relative(top, home.root).replaceAll(path.sep, "/") || ".",
    locked: locking !== undefined,
  };
}

/** A path that leaves the repository does not count: no clone has it. */
function declares(place: Folder, top: string): boolean {
  const get = packageJson(place);
  const spec = get(`devDependencies.${manifest.name}`) ?? get(`dependencies.${manifest.name}`);
  if (typeof spec !== "string") return false;
  const target = path.resolve(place.root, spec.replace(/^(file|link):/, ""));
  return path.relative(top, target).split(path.sep)[0] !== "..";
}
