// Release 0.1 kept the limits on child agents in `.pi/lib/limits.ts`. They are now at the top of dispatch.ts.

import { syntaxError } from "../../shared/input/syntax.ts";
import { LIB_FOLDER } from "../../shared/paths.ts";
import { losesName } from "../merge/names.ts";
import type { Change } from "../plan/change.ts";
import { encodeLike } from "../plan/disk.ts";
import { isSame } from "../plan/edited.ts";
import { afterwards } from "../plan/hold.ts";
import type { PlanInput } from "../plan/input.ts";
import { LIB } from "../render/runtime.ts";

export const FORMER_LIMITS = `${LIB_FOLDER}limits.ts`;
const DISPATCH = ".pi/extensions/dispatch.ts";

/** The three constants, with the comments between them. Both files have them in this shape. */
const CONSTANTS = /^(export )?const CHILD_LIMITS\b[\s\S]*^(export )?const MAX_CONCURRENT\b.*/m;

const defaultLimits = ({ files }: PlanInput): string | undefined =>
  CONSTANTS.exec(files.find(({ path }) => path === DISPATCH)?.text ?? "")?.[0];

/** The cap now holds across nesting, so this comment of ours is no longer true. */
const OUTDATED_COMMENT = "/** Children of one Pi that run at once. The rest wait their turn. */";

/** The former constants, as dispatch.ts would have them. */
function formerLimits(input: PlanInput): string | undefined {
  const comment = /.*(?=\r?\nconst MAX_CONCURRENT)/.exec(defaultLimits(input) ?? "")?.[0];
  return CONSTANTS.exec(input.disk.read(FORMER_LIMITS)?.text ?? "")?.[0]
    .replace(/^export /gm, "")
    .replace(OUTDATED_COMMENT, (outdated) => comment ?? outdated);
}

/** Whether the former limits differ from the defaults. They may though the lock has them, if a team's module wrote them. */
export function hasOtherLimits(input: PlanInput): boolean {
  const defaults = defaultLimits(input);
  const former = formerLimits(input);
  if (!defaults || !former) return false;
  return !isSame(DISPATCH, defaults, former);
}

/** The changes, with the user's limits written into dispatch.ts. Undefined if they cannot be moved there. */
export function withLimitsMoved(changes: Change[], input: PlanInput): Change[] | undefined {
  const { lock, disk } = input;
  const moved = formerLimits(input);
  if (!moved) return undefined;
  const former = disk.read(FORMER_LIMITS)?.text ?? "";
  const theRest = (text = "") => text.replace(CONSTANTS, "");
  const base = lock.get(FORMER_LIMITS)?.base ?? former;
  const isForced = input.choose?.({ path: FORMER_LIMITS, module: LIB });
  if (!isForced && !isSame(FORMER_LIMITS, theRest(base), theRest(former))) return undefined;

  const dispatch = afterwards(changes, disk)(DISPATCH) ?? "";
  const [present] = CONSTANTS.exec(dispatch) ?? [];
  // The file is in conflict, so nothing moves yet; or the team is gone.
  if (!present) return changes;
  // Release 0.2 has moved them, and kept the file for other code that imported it.
  const before = [lock.get(DISPATCH)?.base, disk.read(DISPATCH)?.text];
  if (before.every((text) => text === undefined || CONSTANTS.test(text))) return changes;
  const defaults = defaultLimits(input);
  const isSetByHand = !isSame(DISPATCH, defaults, present);
  if (isSetByHand || !hasOtherLimits(input)) return changes;

  const text = dispatch.replace(present, () => moved);
  if (syntaxError(DISPATCH, text)) return undefined;
  if (losesName(DISPATCH, { base: "", mine: dispatch, theirs: dispatch }, text)) return undefined;
  const bytes = encodeLike(disk.read(DISPATCH), text);
  return changes.map((change): Change => {
    if (change.path !== DISPATCH) return change;
    const others = change.writes.filter(({ path }) => path !== DISPATCH);
    const writes = [...others, { path: DISPATCH, bytes }];
    return { ...change, action: "merge", note: `with your limits from ${FORMER_LIMITS}`, writes };
  });
}
