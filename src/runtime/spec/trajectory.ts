// Flags on how the work was done: tests changed or deleted, writes out of scope, retry storms.
import path from "node:path";
import { matchPath } from "../../guard/rules/paths.ts";
import type { ChangedFile } from "../../shared/changed-files.ts";
import { placeAt } from "../project/place.ts";
import { readMemory, remember } from "./memory.ts";
import type { Spec } from "./store.ts";

/** So many failures of the very same call are a storm. */
export const RETRY_STORM = 3;

const TEST = /(^|\/)(tests?|__tests__|spec|e2e)(\/|$)|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$/;
const NEVER_FLAGGED = /^(\.\.|\.pi|\.harness)(\/|$)|^PLAN\.md$/;

/** Each flag is raised once for a spec, by whichever Pi sees it first. */
export function raise(root: string, spec: Spec | undefined, kind: string, text: string): void {
  const flag = { type: "flag", kind, text, spec: spec?.number ?? 0 } as const;
  const known = readMemory(root).some(
    (memo) => memo.spec === flag.spec && memo.kind === kind && memo.text === text,
  );
  if (!known) remember(root, flag);
}

export function flagChanges(root: string, spec: Spec | undefined, changes: ChangedFile[]): void {
  const place = placeAt(root);
  for (const { file, how } of changes
    .filter(({ file }) => !NEVER_FLAGGED.test(file))
    .slice(0, 50)) {
    if (how !== "created" && TEST.test(file)) raise(root, spec, `test-${how}`, file);
    const inScope =
      !spec?.scope.length || matchPath(spec.scope, path.posix.join(place.root, file), place);
    if (!inScope) raise(root, spec, "out-of-scope", file);
  }
}
