import type { Catalog } from "../modules/catalog.ts";
import type { RenderedFile } from "../render/file.ts";
import type { Choice } from "./change.ts";
import type { Disk } from "./disk.ts";
import type { Lock } from "./lock.ts";

export interface PlanInput {
  catalog: Catalog;
  /** The installed modules, after this run. */
  modules: string[];
  files: RenderedFile[];
  lock: Lock;
  disk: Disk;
  /** The lock was lost or damaged, so a file that it lacks may still be ours. */
  rebuilding?: boolean;
  /** Modules whose deleted files come back. */
  restore?: string[];
  /** By path: what to add to files that are the user's after the first write. */
  additions?: Map<string, (text: string) => string>;
  choose?: (file: { path: string; module: string }) => Choice | undefined;
}
