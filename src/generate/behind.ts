// Which of an update's changes are due: the answers, a team's modules or the release have moved, and the files have not.
import { ANSWERS, LOCK, MODULES_LOCK } from "../shared/paths.ts";
import { type Outcome, preview, type Request } from "./pipeline.ts";
import { type Change, OWN } from "./plan/change.ts";
import { readSurroundings, withOtherTools } from "./project/surroundings.ts";

/** What `update` would do, and the part of it that is due. Writes nothing. */
export async function findBehind(
  request: Request,
): Promise<{ outcome: Outcome; behind: Change[] }> {
  const outcome = await preview(request);
  const behind = outcome.changes.filter(isDue);
  const isCurrent = behind.length === 0 || (await fitsOtherTools(request));
  return { outcome, behind: isCurrent ? [] : behind };
}

function isDue({ path, module, action, writes }: Change): boolean {
  if (action === "conflict" || action === "wait") return true;
  // A team may keep it out of git. If it is only missing, nothing has moved.
  if (path === MODULES_LOCK) return !["unchanged", "create"].includes(action);
  // Our other files are housekeeping, which follows the project's tools and each person's ignore rules.
  if (module === OWN && ![ANSWERS, LOCK].includes(path)) return false;
  // A copy or a receipt in `.harness/` belongs to one checkout.
  return writes.some((write) => !write.path.startsWith(".harness/"));
}

/** Whether all that changed is that the project took up or dropped a tool. */
async function fitsOtherTools(request: Request): Promise<boolean> {
  for (const surroundings of withOtherTools(readSurroundings(request.root))) {
    const { changes } = await preview({ ...request, surroundings });
    if (!changes.some(isDue)) return true;
  }
  return false;
}
