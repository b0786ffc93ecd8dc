// A safety net for programs that the guard cannot analyse, such as `python cleanup.py`. While a tool runs, each
// no-delete file is held by a hard link or an open descriptor, whatever its size. A file that is missing afterwards
// is restored, unless git removed it.
// A file that is emptied in place, or is on another file system, is left to the checkpoint.
import fs from "node:fs";
import path from "node:path";
import {
  attempt,
  child,
  ignoresCase,
  isWindows,
  lstat,
  parentOf,
  stat,
  walk,
  withDiskCache,
} from "../../shared/disk.ts";
import { hasSqliteHeader } from "../checkpoints/databases.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { matchPath, namedInside, SIDECARS, shortPath } from "../rules/paths.ts";
import { GitWatch, type Loss, type LossCause } from "./git-watch.ts";
import {
  clearAbandonedLinks,
  keepPermanently,
  makeNetFolder,
  removeNetFolder,
} from "./net-folders.ts";

const MAX_FILES = 500;
/** How many names the first walk of the project may see. Later walks are short. */
const FIRST_WALK_LIMIT = 20_000;
const NOT_HELD = /(^|\/)\.(git|pi|harness)(\/|$)|-(wal|shm|journal)$/;

interface Held {
  file: string;
  /** The file's second name. While `descriptor` holds the file, nothing is there yet. */
  link: string;
  descriptor?: number;
  before: fs.Stats;
  git?: GitWatch;
}

export class Net {
  /** For the user only. The host removes each one that it shows. */
  readonly notices: string[] = [];
  private readonly place: Place;
  private known: string[] = [];
  private walkedFor: string[] = [];
  private held: Held[] = [];
  private watches = new Map<string, GitWatch>();
  private folder: string | undefined;
  private since = 0;
  private hasCleared = false;

  constructor(place: Place) {
    this.place = place;
  }

  /** Clears what a killed agent left, the first time that it is called. */
  clearAbandoned(): void {
    if (!this.hasCleared) this.notices.push(...clearAbandonedLinks(this.place));
    this.hasCleared = true;
  }

  /** Holds the files that exist now, and returns those that could not be held. */
  hold(globs: string[]): string[] {
    this.release();
    const files = this.guardedFiles(globs);
    const watches = withDiskCache(() => this.watchGit(files));
    const missed: string[] = [];
    for (const [at, file] of files.entries()) {
      try {
        this.folder ??= this.makeFolder();
        const link = child(this.folder, `${at}-${path.basename(file)}`);
        this.held.push(holdFile(file, link, watches[at]));
      } catch {
        missed.push(shortPath(file, this.place));
      }
    }
    return missed;
  }

  /** Puts back what is gone, and says so, a sentence for each file. `midway`: git may still be at work. */
  restore(midway = false): string[] {
    const lost = this.held.filter((held) => isLost(held) && !(midway && held.git?.hasMoved()));
    const causes = this.causesOf(lost.filter((held) => attempt(() => writeOut(held))));
    return lost.flatMap((held) => {
      const name = shortPath(held.file, this.place);
      try {
        writeOut(held);
        return this.restoreOne(held, name, causes.get(held) ?? "other") ?? [];
      } catch (error) {
        // The link may be all that is left of the file, so its folder stays.
        this.folder = undefined;
        const left = lstat(held.link) ? ` It is kept as ${held.link}.` : "";
        return `${name} was deleted, and the guard could not put it back (${(error as Error).message}).${left}`;
      }
    });
  }

  release(): void {
    for (const { descriptor } of this.held) if (descriptor !== undefined) fs.closeSync(descriptor);
    this.held = [];
    if (this.folder) removeNetFolder(this.folder);
    this.folder = undefined;
  }

  /** The watch for each file. They may lie in several checkouts: submodules, worktrees, or none. */
  private watchGit(files: string[]): (GitWatch | undefined)[] {
    const earlier = this.watches;
    this.watches = new Map();
    return files.map((file) => {
      const checkout = checkoutOf(parentOf(file));
      if (!checkout) return undefined;
      const { top } = checkout;
      if (!this.watches.has(top)) this.watches.set(top, new GitWatch(checkout, earlier.get(top)));
      return this.watches.get(top);
    });
  }

  private causesOf(lost: Held[]): Map<Held, LossCause | undefined> {
    const causes = new Map<Held, LossCause | undefined>();
    for (const git of this.watches.values()) {
      const own = lost.filter((held) => held.git === git);
      if (!own[0]) continue;
      const scratch = parentOf(own[0].link);
      const found = attempt(() => git.attributeLosses(own.map(lossOf), scratch, this.since));
      for (const [at, held] of own.entries()) causes.set(held, found?.[at]);
    }
    return causes;
  }

  private restoreOne(held: Held, name: string, cause: LossCause): string | undefined {
    const { file, link } = held;
    if (
      cause === "git-saved" ||
      cause === "git-discarded" ||
      (cause === "outdated" && held.git?.checkOut(file))
    ) {
      this.held = this.held.filter((other) => other !== held);
      if (cause === "git-discarded") this.keepLastCopy(link, name);
      return cause === "outdated" ? `${name} was deleted, and the guard put it back.` : undefined;
    }
    if (isInPlace(held)) {
      restoreSidecars(held);
      return `${name}-wal was deleted, and the guard put it back.`;
    }
    const now = lstat(file);
    const aside = `${file}.new-${Date.now()}`;
    for (const suffix of now ? ["", ...SIDECARS] : []) {
      const newer = lstat(file + suffix);
      if (newer && newer.ino !== lstat(link + suffix)?.ino)
        fs.renameSync(file + suffix, aside + suffix);
    }
    fs.mkdirSync(parentOf(file), { recursive: true });
    restoreSidecars(held);
    fs.linkSync(link, file);
    if (!now) return `${name} was deleted, and the guard put it back.`;
    return `${name} was replaced, and the guard put it back. The new one is ${shortPath(aside, this.place)}.`;
  }

  private keepLastCopy(link: string, name: string): void {
    // After `git worktree move` the file lives on under another name.
    if (lstat(link)?.nlink !== 1) return;
    const kept = shortPath(keepPermanently(link, this.place), this.place);
    this.notices.push(
      `Git discarded a version of ${name} that it had no copy of. It is kept as ${kept}.`,
    );
  }

  private guardedFiles(globs: string[]): string[] {
    const { place } = this;
    // The default rules guard only .git, which needs no walk.
    if (globs.every((glob) => glob.startsWith("!") || /^(\.\/)?\.(git|pi)\/?$/.test(glob)))
      return [];
    const limit = globs === this.walkedFor ? undefined : FIRST_WALK_LIMIT;
    this.walkedFor = globs;
    const named = namedInside(globs, undefined, place);
    const seen = walk([...named, place.root, place.cwd], limit).found.keys();
    const isHeld = (file: string) =>
      matchPath(globs, file, place) && !NOT_HELD.test(shortPath(file, place));
    const files = inOneSpelling([...new Set([...named, ...this.known, ...seen])].filter(isHeld));
    this.known = files.slice(0, MAX_FILES).filter((file) => lstat(file)?.isDirectory() === false);
    return this.known;
  }

  private makeFolder(): string {
    const folder = makeNetFolder(this.place);
    this.since = fs.lstatSync(folder).mtimeMs;
    return folder;
  }
}

/** A rule may name a file in another case than the disk and git do. The last spelling is the disk's. */
function inOneSpelling(files: string[]): string[] {
  const last = new Map(files.map((file) => [file.toLowerCase(), file]));
  return files.filter((file) => last.get(file.toLowerCase()) === file || !ignoresCase(file));
}

/**
 * A new link changes a file's ctime. Git then takes a tracked file for edited, and `git merge --abort` or `git am`
 * refuses to run. So such a file is held open instead. On Windows, ctime is the time of creation.
 */
function holdFile(file: string, link: string, git: GitWatch | undefined): Held {
  const before = fs.lstatSync(file);
  const sidecars = SIDECARS.filter((suffix) => lstat(file + suffix));
  if (before.isFile() && sidecars.length === 0 && !isWindows() && git?.seemsTracked(file))
    return { file, link, before, git, descriptor: fs.openSync(file, "r") };
  fs.linkSync(file, link);
  for (const suffix of sidecars) attempt(() => fs.linkSync(file + suffix, link + suffix));
  return { file, link, before, git };
}

/** Writes out a file that is only held open. */
function writeOut(held: Held): true {
  const { descriptor, link } = held;
  if (descriptor === undefined) return true;
  const { mode, atimeMs, mtimeMs } = fs.fstatSync(descriptor);
  const chunk = Buffer.allocUnsafe(1024 * 1024);
  fs.writeFileSync(link, "");
  for (let at = 0, length = 1; length > 0; at += length) {
    length = fs.readSync(descriptor, chunk, 0, chunk.length, at);
    fs.appendFileSync(link, chunk.subarray(0, length));
  }
  fs.chmodSync(link, mode);
  fs.utimesSync(link, atimeMs / 1000, mtimeMs / 1000);
  fs.closeSync(descriptor);
  held.descriptor = undefined;
  held.before = fs.lstatSync(link);
  return true;
}

const isInPlace = ({ file, before }: Held): boolean => lstat(file)?.ino === before.ino;

function isLost(held: Held): boolean {
  const { file, link, before } = held;
  const now = lstat(file);
  // Editors save text by replacing the file, so only a replaced database counts as deleted.
  if (now?.ino !== before.ino) return !now || hasSqliteHeader(held.descriptor ?? link);
  // SQLite removes its log after writing it into the database. If nothing was written, something else removed it.
  return now.mtimeMs === before.mtimeMs && !lstat(`${file}-wal`) && !!lstat(`${link}-wal`)?.size;
}

function lossOf(held: Held): Loss {
  const suffix = isInPlace(held) ? "-wal" : "";
  return { file: held.file + suffix, copy: held.link + suffix };
}

/** A journal that is older than the database's last write is stale. Put back, it would undo newer rows. */
function restoreSidecars({ file, link, before }: Held): void {
  const written = fs.lstatSync(link).mtimeMs;
  const current = (suffix: string) =>
    written === before.mtimeMs || (stat(link + suffix)?.mtimeMs ?? 0) > written;
  for (const suffix of SIDECARS) {
    const wanted = lstat(link + suffix) && current(suffix === "-shm" ? "-wal" : suffix);
    if (wanted && !lstat(file + suffix)) fs.linkSync(link + suffix, file + suffix);
  }
}
