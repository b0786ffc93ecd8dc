// What a folder's package.json and lock file say.
import { type Folder, managerOf, manifest } from "./folder.ts";

const LOCKS = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

export const packageJson = (folder: Folder) => manifest(folder.text("package.json"), JSON.parse);

export const lockedManager = (folder: Folder): string | undefined => managerOf(folder, LOCKS);

export const pinnedManager = (folder: Folder): string | undefined =>
  /^(npm|pnpm|yarn|bun)@/.exec(String(packageJson(folder)("packageManager")))?.[1];
