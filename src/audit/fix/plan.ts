// Turns the safe fixes into the changes that any writing command plans.

import { readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { type Change, withCopy, YOURS } from "../../generate/plan/change.ts";
import { openDisk } from "../../generate/plan/disk.ts";
import { planStore } from "../../generate/plan/housekeeping.ts";
import { findPi } from "../../pi/locate.ts";
import type { AuditOptions } from "../audit.ts";
import { narrowed, selectFiles } from "../only.ts";
import { surveyFor } from "../with-pi.ts";
import { writtenIn } from "./edits.ts";
import { type Problem, problemsOf, safeFixes } from "./safe.ts";

export interface FixPlan {
  changes: Change[];
  fixed: Problem[];
  /** What reading would still find. */
  remaining: Problem[];
}

export async function planFixes(
  root: string,
  catalog: Catalog,
  options: AuditOptions,
): Promise<FixPlan> {
  const { only, timeoutSeconds } = options;
  const found = await surveyFor(findPi(options.pi), root, catalog, timeoutSeconds);
  const selected = only && selectFiles(found, only);
  const { fixed, edits, after } = await safeFixes(
    found,
    catalog,
    problemsOf(narrowed(found, selected)),
  );

  const disk = openDisk(root);
  const moduleOf = (file: string) =>
    after.findings.find(({ path }) => path === file)?.module ?? YOURS;
  const changes = writtenIn(edits).flatMap((path): Change[] => {
    const bytes = edits.overlay.get(path);
    if (!bytes) return [];
    const from = edits.moved.get(path);
    const old = disk.read(from ?? path);
    const writes = [{ path, bytes, modeOf: from }, ...(from ? [{ path: from }] : [])];
    const action = old && !from ? "update" : "create";
    const change: Change = { path, module: moduleOf(path), action, from, writes };
    return [old ? withCopy(change, old, disk) : change];
  });
  for (const [path, to] of edits.links) {
    const writes = [{ path, bytes: Buffer.from(to), isLink: true }];
    const text = readlinkSync(join(root, path));
    const change: Change = { path, module: moduleOf(path), action: "update", writes };
    changes.push(withCopy(change, { text, bytes: Buffer.from(text) }, disk));
  }
  return {
    changes: [...changes, ...planStore(changes, { root, disk })],
    fixed,
    remaining: problemsOf(narrowed(after, selected)),
  };
}
