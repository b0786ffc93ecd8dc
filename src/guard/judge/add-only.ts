// `addOnlyPaths`: a new file is free, and one that is on the default branch stays as it is.

import { isFolder, lstat, real, walk, within } from "../../shared/disk.ts";
import { type Effect, type Place, UNKNOWN } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { globRegExp, quote } from "../rules/glob.ts";
import { matchPath, namedInside } from "../rules/paths.ts";
import { trackingOf } from "../rules/tracked.ts";
import { settledFiles } from "./settled.ts";

interface FrozenFile {
  file: string;
  /** It asks where the effect may miss the file, or no git says that it is committed. */
  decision: "ask" | "block";
  /** The rule. */
  why: string;
  advice?: string;
}

/** The first add-only file that a change would reach and that is not new. `target` is where its path leads. */
export function frozenFile(
  effect: Effect,
  target: string,
  globs: string[],
  place: Place,
): FrozenFile | undefined {
  if (globs.length === 0 || effect.path.startsWith(UNKNOWN) || leavesCommitted(effect)) return;
  if (effect.action !== "delete" && !matchPath(globs, target, place)) return;
  // A program that is given a folder adds to it, unless it rewrites what is there.
  const rewrites = effect.action === "delete" || effect.inPlace || effect.byGit;
  if (isFolder(target) && !rewrites) return;

  const known = target.includes(UNKNOWN) ? target.replace(/\/[^/]*\uE000.*/s, "") : target;
  const checkout = checkoutOf(known || "/");
  const settled = checkout && settledFiles(checkout, globs, place);
  const files = settled?.files ?? presentIn(known, globs, place);
  // The default branch may have files that this one has yet to get.
  const file = files
    .filter(reachedFrom(target))
    .find((one) => !settled?.branch || !isYetToCome(one));
  if (!file) return;

  const rule = `(addOnlyPaths: ${matchPath(globs, file, place)})`;
  if (!settled)
    return { file, decision: "ask", why: `, and without git it may not be new ${rule}` };
  const certain = known === target && (effect.action === "delete" || !isFolder(target));
  const decision = certain ? "block" : "ask";
  const where = settled.branch ? `on ${settled.branch}` : "committed";
  return { file, decision, why: `, which is ${where} ${rule}`, advice: "Add a new file instead" };
}

const isYetToCome = (file: string): boolean => !lstat(file) && trackingOf(file) === "untracked";

/** `git restore` gives a file its committed text, and `git clean` takes only untracked ones. */
const leavesCommitted = ({ restores, byGit, maybe }: Effect): boolean =>
  !!restores || (!!byGit && !!maybe);

function reachedFrom(target: string): (file: string) => boolean {
  if (target.includes(UNKNOWN)) {
    const regex = globRegExp(quote(target).replaceAll(UNKNOWN, "*"));
    return (file) => regex.test(file);
  }
  // On a disk that ignores case, the real path has the case that git knows.
  const spelled = lstat(target)?.isSymbolicLink() ? target : real(target);
  return (file) => within(file, spelled);
}

function presentIn(start: string, globs: string[], place: Place): string[] {
  const starts = [start, ...namedInside(globs, start, place)];
  const paths = [...starts, ...walk(starts).found.keys()];
  return paths.filter((file) => matchPath(globs, file, place) && lstat(file)?.isFile());
}
