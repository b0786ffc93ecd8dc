// Where the net keeps its links, and the clearing of those that a killed agent left.
import fs from "node:fs";
import path from "node:path";
import { attempt, child, entries, lstat, parentOf, slashed, stat } from "../../shared/disk.ts";
import { isOwnerAlive, ownerName } from "../../shared/owner.ts";
import { storeFolder } from "../../shared/store.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { pathHash, SIDECARS, shortPath } from "../rules/paths.ts";
import { checkpointsFolder } from "../rules/state-folder.ts";

const NET_PREFIX = "guard-net-";
/** A folder from another machine or an older guard has no process id to check, so it expires by age. */
const UNOWNED_FOR_MS = 24 * 60 * 60 * 1000;

/** Beside the checkpoints, where a script that empties the project does not reach. One folder serves each project. */
function besideCheckpoints(place: Place): string {
  return child(checkpointsFolder(place), `${NET_PREFIX}${pathHash(place.root)}`);
}

/** Inside git's folder if there is one, since a clean-up script that empties the working tree leaves that alone. */
function inProject(place: Place): string {
  const git = checkoutOf(place.root)?.gitFolder;
  return git && stat(git)?.dev === stat(place.root)?.dev ? git : outsideGit(place);
}

/** A hard link must be on the disk of its file. */
export function makeNetFolder(place: Place): string {
  const makeIn = (parent: string) =>
    slashed(fs.mkdtempSync(child(parent, `${NET_PREFIX}${ownerName()}-`)));
  const away = attempt(() => {
    fs.mkdirSync(checkpointsFolder(place), { recursive: true, mode: 0o700 });
    if (stat(checkpointsFolder(place))?.dev !== stat(place.root)?.dev) return undefined;
    fs.mkdirSync(besideCheckpoints(place), { recursive: true });
    return makeIn(besideCheckpoints(place));
  });
  return away ?? makeIn(inProject(place));
}

export function removeNetFolder(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true });
  if (path.basename(parentOf(folder)).startsWith(NET_PREFIX))
    attempt(() => fs.rmdirSync(parentOf(folder)));
}

/** Nothing is left in a folder that has no harness. */
function outsideGit({ root, host }: Place): string {
  if (host.hasHarness(root)) return storeFolder(root);
  fs.mkdirSync(host.dataFolder, { recursive: true });
  return host.dataFolder;
}

/** Moves a link and its sidecars to a folder that the guard never clears, and gives its new path. */
export function keepPermanently(link: string, place: Place): string {
  const folder = slashed(fs.mkdtempSync(child(inProject(place), "guard-kept-")));
  const kept = child(folder, path.basename(link).replace(/^\d+-/, ""));
  for (const suffix of ["", ...SIDECARS])
    if (lstat(link + suffix)) fs.renameSync(link + suffix, kept + suffix);
  return kept;
}

/** Gives a sentence for each file of which only a link was left. */
export function clearAbandonedLinks(place: Place): string[] {
  const parents = [
    besideCheckpoints(place),
    checkoutOf(place.root)?.gitFolder ?? [],
    child(place.root, ".harness"),
    place.host.dataFolder,
  ].flat();
  const folders = parents.flatMap((parent) =>
    entries(parent)
      .filter((entry) => entry.isDirectory() && entry.name.startsWith(NET_PREFIX))
      .map(({ name }) => child(parent, name)),
  );
  // Another agent may be clearing the same folder.
  const kept = folders
    .filter(isAbandoned)
    .flatMap((one) => attempt(() => clearFolder(one, place)) ?? []);
  return kept.map(
    (file) =>
      `An earlier Pi was killed while the guard held ${path.basename(file)}. The only copy of that version is ${shortPath(file, place)}: move it back, or delete it.`,
  );
}

function isAbandoned(folder: string): boolean {
  const isAlive = isOwnerAlive(path.basename(folder).slice(NET_PREFIX.length));
  const age = Date.now() - (lstat(folder)?.mtimeMs ?? Date.now());
  return isAlive === undefined ? age > UNOWNED_FOR_MS : !isAlive;
}

function clearFolder(folder: string, place: Place): string[] {
  const names = entries(folder).map(({ name }) => name);
  const links = names.filter((name) => /^\d+-/.test(name) && !/-(wal|shm|journal)$/.test(name));
  const kept = links
    .map((name) => child(folder, name))
    .filter(isLastCopy)
    .map((link) => keepPermanently(link, place));
  removeNetFolder(folder);
  return kept;
}

/** The file has no other name, or its log has none and holds rows that the database lacks. */
function isLastCopy(link: string): boolean {
  const [file, log] = [lstat(link), lstat(`${link}-wal`)];
  if (!file || file.nlink === 1) return !!file;
  return log?.nlink === 1 && log.size > 0 && log.mtimeMs > file.mtimeMs;
}
