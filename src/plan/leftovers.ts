// Release 0.1's runtime where the lock does not have it: the lock was lost, or git ignored `lib/`
// and the update was made in another clone. Nothing shows which files are edited, so all are left.
import { LOCK } from "../paths.ts";
import type { Warning } from "../warning.ts";
import type { Change } from "./change.ts";
import type { Disk } from "./disk.ts";
import { DISPATCH, FORMER_LIMITS } from "./former-limits.ts";
import { afterwards, runningAfter } from "./hold.ts";
import { FORMER_READER } from "./older-guard.ts";

/** Files whose text shows that they are release 0.1's, and no user's of the same name. */
const SIGNS = { [FORMER_READER]: "bashToolPatterns", [FORMER_LIMITS]: "CHILD_LIMITS" };

export function leftoverWarnings(changes: Change[], disk: Disk): Warning[] {
  const planned = afterwards(changes, disk);
  const leftovers = Object.entries(SIGNS)
    .filter(([file, sign]) => planned(file)?.includes(sign))
    .map(([file]) => file)
    .filter((file) => !changes.some(({ path }) => path === file));
  if (leftovers.length === 0) return [];

  const running = runningAfter(changes, disk);
  const what = `${leftovers[0]} and the files with it are the runtime of release 0.1, and ${LOCK} does not have them`;
  const message = leftovers.some((file) => running.has(file))
    ? `${what}, so the code that imports them gets no updates. Restore the lock from git and run \`update\`; or \`add <module> --force\` replaces a module's files, keeping a copy.`
    : `${what}. The harness no longer runs them: copy any limits that you changed to ${DISPATCH}, and delete the files that \`audit\` calls unknown.`;
  return [{ code: "former-runtime", message }];
}
