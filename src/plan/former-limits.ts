// Release 0.1 kept the limits on child agents in `.pi/lib/limits.ts`. They are now at the top of dispatch.ts.
import { LIB_FOLDER } from "../paths.ts";
import type { Change } from "./change.ts";
import { type Disk, encodeLike } from "./disk.ts";
import { isSame } from "./edited.ts";
import { afterwards } from "./hold.ts";
import type { Lock } from "./lock.ts";

export const FORMER_LIMITS = `${LIB_FOLDER}limits.ts`;
const DISPATCH = ".pi/extensions/dispatch.ts";

/** The three constants, with the comments between them. Both files have them in this shape. */
const CONSTANTS = /^(export )?const CHILD_LIMITS\b[\s\S]*^(export )?const MAX_CONCURRENT\b.*/m;

/** The changes, with the user's limits written into dispatch.ts. Undefined if they cannot be moved there. */
export async function withLimitsMoved(
  changes: Change[],
  lock: Lock,
  disk: Disk,
): Promise<Change[] | undefined> {
  const former = disk.read(FORMER_LIMITS)?.text ?? "";
  const constants = CONSTANTS.exec(former)?.[0];
  const theRest = (text = "") => text.replace(CONSTANTS, "");
  const base = lock.get(FORMER_LIMITS)?.base;
  if (!constants || !(await isSame(FORMER_LIMITS, theRest(base), theRest(former))))
    return undefined;

  // An earlier run has moved them, and the file stayed for other code that imports it.
  if (CONSTANTS.test(disk.read(DISPATCH)?.text ?? "")) return changes;
  const dispatch = afterwards(changes, disk)(DISPATCH) ?? "";
  const [defaults] = CONSTANTS.exec(dispatch) ?? [];
  if (!defaults) return undefined;
  const moved = constants.replace(/^export /gm, "");
  if (await isSame(DISPATCH, defaults, moved)) return changes;

  const text = dispatch.replace(defaults, () => moved);
  if ((await import("../input/syntax.ts")).syntaxError(DISPATCH, text)) return undefined;
  const bytes = encodeLike(disk.read(DISPATCH), text);
  return changes.map((change): Change => {
    if (change.path !== DISPATCH) return change;
    const writes = change.writes.map((write) =>
      write.path === DISPATCH ? { ...write, bytes } : write,
    );
    return { ...change, action: "merge", note: `with your limits from ${FORMER_LIMITS}`, writes };
  });
}
