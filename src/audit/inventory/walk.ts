import { leadsBack } from "../../pi/resource-folders.ts";
import type { Files } from "../../shared/input/files.ts";
import { WRITING } from "../../shared/paths.ts";

const MOST_FILES = 20_000;
const MOST_FOLDERS = 2000;

/** What Pi and extensions keep for themselves as they run. `.pi/agent` is the user's own Pi folder. */
const RUNTIME =
  /^\.pi\/(npm|git|agent|\.?cache|logs?|tmp)$|\/(node_modules|\.git|\.venv|__pycache__|([\w.]+[-_])?sessions)$/;

/** All under `.pi/` and `.agents/skills/` that is not a folder, nearest first. A folder that links lead to twice is seen once. */
export function walk(files: Files, skipped: Set<string>): { found: string[]; complete: boolean } {
  const found: string[] = [];
  const seen = new Set([...skipped].map((folder) => files.real(folder)));
  const queue = [".pi", ".agents/skills"];
  for (const [index, folder] of queue.entries()) {
    if (index >= MOST_FOLDERS) return { found, complete: false };
    const real = files.real(folder);
    if (seen.has(real) || leadsBack(files, folder)) continue;
    seen.add(real);
    for (const file of files.list(folder)) {
      if (found.length >= MOST_FILES) return { found, complete: false };
      if (RUNTIME.test(file) || file === WRITING) continue;
      (files.shape(file) === "folder" ? queue : found).push(file);
    }
  }
  return { found, complete: true };
}
