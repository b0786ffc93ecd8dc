// Which files a call is about to change, and afterwards which of them it did change.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { type Effect, UNKNOWN } from "../../guard/rules/activity.ts";
import type { Touch } from "../../shared/changed-files.ts";
import { attempt } from "../../shared/disk.ts";

export interface Planned {
  touch: Touch;
  fullPath: string;
  /** Of the file before the call. */
  hash?: string;
}

/** A larger file is not read, so a touch counts as a change to it. */
const MOST_BYTES = 4_000_000;

export function planTouches(changes: Effect[], cwd: string): Planned[] {
  return changes
    .filter(({ maybe, path: fullPath }) => !maybe && !fullPath.includes(UNKNOWN))
    .map(({ action, path: fullPath }) => {
      const file = path.relative(cwd, fullPath).replaceAll(path.sep, "/");
      const how = action === "delete" ? "deleted" : fs.existsSync(fullPath) ? "changed" : "created";
      return { touch: { file, how }, fullPath, hash: hashOf(fullPath) };
    });
}

export const touchesMade = (planned: Planned[]): Touch[] =>
  planned
    .filter(({ fullPath, hash }) => !hash || hashOf(fullPath) !== hash)
    .map(({ touch }) => touch);

function hashOf(file: string): string | undefined {
  return attempt(() => {
    const stat = fs.statSync(file);
    if (!stat.isFile() || stat.size > MOST_BYTES) return undefined;
    return createHash("sha1").update(`${stat.mode} `).update(fs.readFileSync(file)).digest("hex");
  });
}
