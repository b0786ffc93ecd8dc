// Turns the safe fixes into the changes that any writing command plans.

import type { Catalog } from "../../generate/modules/catalog.ts";
import { type Change, withCopy, YOURS } from "../../generate/plan/change.ts";
import { openDisk } from "../../generate/plan/disk.ts";
import { planStore } from "../../generate/plan/housekeeping.ts";
import { narrowed, selectFiles } from "../only.ts";
import { survey } from "../survey.ts";
import { type Problem, problemsOf, safeFixes } from "./safe.ts";

export interface FixPlan {
  changes: Change[];
  fixed: Problem[];
  /** What reading would still find. */
  remaining: Problem[];
}

/** `only` are paths from the root. Absent: the whole harness. */
export async function planFixes(root: string, catalog: Catalog, only?: string[]): Promise<FixPlan> {
  const found = await survey(root, catalog);
  const selected = only && selectFiles(found, only);
  const { fixed, edits, after } = await safeFixes(
    found,
    catalog,
    problemsOf(narrowed(found, selected)),
  );

  const disk = openDisk(root);
  const moduleOf = (file: string) =>
    after.findings.find(({ path }) => path === file)?.module ?? YOURS;
  const changes = [...edits.overlay].flatMap(([path, bytes]): Change[] => {
    if (!bytes) return [];
    const from = edits.moved.get(path);
    const old = disk.read(from ?? path);
    const writes = [{ path, bytes, modeOf: from }, ...(from ? [{ path: from }] : [])];
    const action = old && !from ? "update" : "create";
    const change: Change = { path, module: moduleOf(path), action, from, writes };
    return [old ? withCopy(change, old, disk) : change];
  });
  return {
    changes: [...changes, ...planStore(changes, { root, disk })],
    fixed,
    remaining: problemsOf(narrowed(after, selected)),
  };
}
