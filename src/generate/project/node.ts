// What a folder's package.json and lock file say.
import { type Folder, managerOf, manifest } from "./folder.ts";

export const LOCKS = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

export const packageJson = (folder: Folder) => manifest(folder.text("package.json"), JSON.parse);

export const lockedManager = (folder: Folder): string | undefined => managerOf(folder, LOCKS);

/** The manager that a `packageManager` field names. */
export const pinnedIn = (field: unknown): string | undefined =>
  /^(npm|pnpm|yarn|bun)@/.exec(String(field))?.[1];

export const pinnedManager = (folder: Folder): string | undefined =>
  pinnedIn(packageJson(folder)("packageManager"));
