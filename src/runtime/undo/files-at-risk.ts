import { type Activity, type Effect, type Place, UNKNOWN } from "../rules/activity.ts";
import { checkoutOf, gitList } from "../rules/checkout.ts";
import { expandGlob, quote } from "../rules/glob.ts";
import { isTemporary, matchPath } from "../rules/paths.ts";
import type { Rules } from "../rules/rules.ts";
import { child, entries, lstat, real, realButLast, resolve, walk, within } from "../shared/disk.ts";
import { MEGABYTE } from "./store.ts";

/** Past this many files in one call, the rest is not looked at. */
export const MOST_FILES = 10_000;

/** False for what is never copied: a no-access file, a disposable one, and the guard's own stores. */
export function isKeepable(file: string, rules: Rules, place: Place): boolean {
  return (
    !matchPath(rules.zeroAccessPaths, file, place) &&
    !matchPath(rules.disposablePaths, file, place) &&
    !within(file, child(place.root, ".git")) &&
    !within(file, child(place.root, ".harness/undo")) &&
    !isTemporary(file, place)
  );
}

const isLoss = ({ action, inPlace }: Effect): boolean =>
  action === "delete" || action === "replace" || !!inPlace;

/** The files and folders that the call names, that are there, and that it would delete or overwrite. */
export function namedTargets({ effects }: Activity, rules: Rules, place: Place): string[] {
  const losses = effects.filter((effect) => isLoss(effect) && !effect.byGit && !effect.rebuilt);
  if (losses.length === 0) return [];
  const targets = new Set<string>();
  for (const effect of isOnlyRenaming(losses, rules, place) ? [] : losses) {
    for (const file of pathsOf(effect, place)) {
      const target = whereItLands(effect, file);
      const found = lstat(target);
      if (!found || (found.isDirectory() && effect.action !== "delete")) continue;
      const isClosed = matchPath(rules.zeroAccessPaths, file, place);
      if (!isClosed && isKeepable(target, rules, place)) targets.add(target);
    }
  }
  return [...targets];
}

/** A script's own output is kept only where it is small, or a few builds would push all other copies out. */
export function smallOutput({ effects }: Activity, rules: Rules, place: Place): string[] {
  const targets = effects
    .filter(({ rebuilt }) => rebuilt)
    .map((effect) => whereItLands(effect, effect.path));
  return targets.flatMap((target) => {
    if (!isKeepable(target, rules, place) || !walk([target]).complete) return [];
    const files = filesBelow([target], rules, place);
    const bytes = files.reduce((sum, file) => sum + (lstat(file)?.size ?? 0), 0);
    return bytes <= MEGABYTE ? files : [];
  });
}

/** A move loses nothing, so long as each file goes to a free, lasting place, and stays there. */
function isOnlyRenaming(losses: Effect[], rules: Rules, place: Place): boolean {
  const others = losses.filter(({ moved }) => !moved);
  if (others.length === losses.length) return false;
  const isFree = ({ action, path: file }: Effect) =>
    action === "replace" &&
    !file.includes(UNKNOWN) &&
    !lstat(file) &&
    isKeepable(file, rules, place);
  return (
    others.every(isFree) && new Set(others.map((effect) => effect.path)).size === others.length
  );
}

/** For a path with an unknown part, all that it may stand for. */
function pathsOf({ path: file }: Effect, { cwd }: Place): string[] {
  if (!file.includes(UNKNOWN)) return [file];
  const pattern = quote(file).replaceAll(UNKNOWN, "*");
  return file.startsWith(UNKNOWN) ? [] : expandGlob(pattern, cwd, true);
}

/** A write goes through a link. A delete removes the link, unless its name ends in a slash. */
function whereItLands({ action }: Effect, file: string): string {
  const plain = resolve(file);
  if (action !== "delete" || file.endsWith("/")) return real(plain);
  return realButLast(plain);
}

const DESTROYS_WHAT_IT_FINDS =
  /^(g?rm|unlink|shred|truncate|mv|(g?sed|perl) (.* )?-\w*i|find .* -delete)/;

/** Folders in which the call may destroy files that cannot be named beforehand. */
export function unnamedTargets({ effects, unseen, texts }: Activity, { cwd }: Place): string[] {
  const isUnknown = ({ action, path: file, byGit }: Effect) => {
    if (byGit || !file.includes(UNKNOWN)) return false;
    // Outside git, all files would have to be copied. That is worth it only after a yes to a delete.
    return (
      action === "delete" || (action === "replace" && file.startsWith(UNKNOWN) && !!checkoutOf(cwd))
    );
  };
  const destroysUnseen =
    unseen.length > 0 && texts.some(({ text }) => DESTROYS_WHAT_IT_FINDS.test(text));
  return [...(effects.some(isUnknown) ? [cwd] : []), ...(destroysUnseen ? unseen : [])];
}

/** The files and links at and below these paths. */
export function filesBelow(targets: string[], rules: Rules, place: Place): string[] {
  const files: string[] = [];
  const queue = new Set(targets);
  for (const target of queue) {
    if (files.length > MOST_FILES) break;
    const found = isKeepable(target, rules, place) ? lstat(target) : undefined;
    if (found?.isDirectory())
      for (const { name } of entries(target)) queue.add(child(target, name));
    else if (found?.isFile() || found?.isSymbolicLink()) files.push(target);
  }
  return files;
}

/** How many paths go on one command line. Windows allows 32,000 characters. */
const PATHS_AT_ONCE = 150;

/** Leaves out the files that are, byte for byte, in the last commit. The index is not read, since that grows with the project. */
export function withoutCommitted(files: string[], { cwd }: Place): string[] {
  const top = checkoutOf(cwd)?.top;
  if (!top) return files;
  const inside = files.filter((file) => within(file, top) && !file.includes("\n"));
  const committed = new Set<string>();
  for (let at = 0; at < inside.length; at += PATHS_AT_ONCE) {
    const batch = inside.slice(at, at + PATHS_AT_ONCE);
    const listed = gitList(top, [
      "--literal-pathspecs",
      "ls-tree",
      "-z",
      "-l",
      "HEAD",
      "--",
      ...batch,
    ]);
    const sameSize = listed.flatMap((line) => {
      const [, object, size, name = ""] = /^100\d+ blob (\w+) +(\d+)\t(.*)/s.exec(line) ?? [];
      const file = child(top, name);
      return lstat(file)?.size === Number(size) ? { file, object } : [];
    });
    if (sameSize.length === 0) continue;
    const hashes = gitList(top, [
      "hash-object",
      "--no-filters",
      "--",
      ...sameSize.map(({ file }) => file),
    ]);
    for (const [index, { file, object }] of sameSize.entries()) {
      if (hashes[index] === object) committed.add(file);
    }
  }
  return files.filter((file) => !committed.has(file));
}
