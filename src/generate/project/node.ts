// Which package manager installs a package.json.
import type { Files } from "../../shared/input/files.ts";

export const NODE_LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

/** The manager that a `packageManager` field names. */
export const pinnedManager = (field: unknown): string | undefined =>
  /^(npm|pnpm|yarn|bun)@/.exec(String(field))?.[1];

export const lockedManager = (folder: Files): string | undefined =>
  Object.entries(NODE_LOCK_FILES).find(([file]) => folder.isFile(file))?.[1];

export const nodeManager = (folder: Files): string =>
  pinnedManager(folder.json("package.json").packageManager) ?? lockedManager(folder) ?? "npm";
