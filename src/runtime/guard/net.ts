// The net under the guard: no parser sees inside `python cleanup.py`. While a tool runs, each no-delete file has a
// second name, a hard link, which costs nothing however large the file is. A file that is gone afterwards is put back.
// It does not catch a file that is emptied in place, one on another file system, or a delete after the call has ended.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { Place } from "../rules/activity.ts";
import { inAgentFolder, PERSONAL } from "../rules/agent-folder.ts";
import { attempt, isFolder, lstat, stat, walk } from "../rules/disk.ts";
import { matchPath, namedInside, SIDECARS, shortPath } from "../rules/paths.ts";
import { storeFolder } from "../shared/store.ts";

const MAX_FILES = 500;
/** How many names the first look through the project may see. Later looks are short. */
const FIRST_LOOK = 20_000;
const NOT_HELD = /(^|\/)\.(git|pi|harness)(\/|$)|-(wal|shm|journal)$/;

interface Held {
  file: string;
  link: string;
  before: fs.Stats;
}

export class Net {
  private readonly place: Place;
  private readonly known = new Set<string>();
  private lookedFor: string[] = [];
  private held: Held[] = [];
  private folder: string | undefined;

  constructor(place: Place) {
    this.place = place;
  }

  /** Links the files that exist now, and returns those that could not be linked. */
  hold(globs: string[]): string[] {
    this.release();
    const missed: string[] = [];
    for (const file of this.guardedFiles(globs)) {
      try {
        const before = fs.lstatSync(file);
        this.folder ??= this.makeFolder();
        const link = path.join(this.folder, `${this.held.length}-${path.basename(file)}`);
        fs.linkSync(file, link);
        for (const suffix of SIDECARS)
          if (lstat(file + suffix)) attempt(() => fs.linkSync(file + suffix, link + suffix));
        this.held.push({ file, link, before });
      } catch {
        missed.push(shortPath(file, this.place));
      }
    }
    return missed;
  }

  /** Puts back what is gone, and says so, a sentence for each file. `ranGit`: git may have changed the branch. */
  restore(ranGit: boolean): string[] {
    return this.held.flatMap((held) => {
      const name = shortPath(held.file, this.place);
      try {
        return this.restoreOne(held, name, ranGit) ?? [];
      } catch (error) {
        // The link may be all that is left of the file, so its folder stays.
        this.folder = undefined;
        const left = lstat(held.link) ? ` It is kept as ${held.link}.` : "";
        return `${name} was deleted, and the guard could not put it back (${(error as Error).message}).${left}`;
      }
    });
  }

  release(): void {
    if (this.folder) fs.rmSync(this.folder, { recursive: true, force: true });
    this.folder = undefined;
    this.held = [];
  }

  private restoreOne(held: Held, name: string, ranGit: boolean): string | undefined {
    const { file, link, before } = held;
    const now = lstat(file);
    if (now?.ino === before.ino) {
      // SQLite removes its log after writing it into the database. If nothing was written, something else removed it.
      const lostLog =
        now.mtimeMs === before.mtimeMs && !lstat(`${file}-wal`) && lstat(`${link}-wal`)?.size;
      if (!lostLog) return;
      restoreSidecars(held);
      return `${name}-wal was deleted, and the guard put it back.`;
    }
    // Editors save text by replacing the file, so only a replaced database counts as deleted.
    if ((now && !isSqlite(link)) || (ranGit && removedByGit(file, this.place.cwd))) return;
    const aside = `${file}.new-${Date.now()}`;
    for (const suffix of now ? ["", ...SIDECARS] : []) {
      const newer = lstat(file + suffix);
      if (newer && newer.ino !== lstat(link + suffix)?.ino)
        fs.renameSync(file + suffix, aside + suffix);
    }
    fs.mkdirSync(path.dirname(file), { recursive: true });
    restoreSidecars(held);
    fs.linkSync(link, file);
    if (!now) return `${name} was deleted, and the guard put it back.`;
    return `${name} was replaced, and the guard put it back. The new one is ${shortPath(aside, this.place)}.`;
  }

  private guardedFiles(globs: string[]): string[] {
    const { place } = this;
    // The default rules guard only .git, which needs no look at all.
    if (globs.every((glob) => glob.startsWith("!") || /^(\.\/)?\.(git|pi)\/?$/.test(glob)))
      return [];
    const limit = globs === this.lookedFor ? undefined : FIRST_LOOK;
    this.lookedFor = globs;
    const named = namedInside(globs, "/", place);
    const seen = walk([...named, place.root, place.cwd], limit).found.keys();
    const isHeld = (file: string) =>
      matchPath(globs, file, place) && !NOT_HELD.test(shortPath(file, place));
    const files = [...new Set([...named, ...this.known, ...seen])].filter(isHeld);
    const kept = files.slice(0, MAX_FILES).filter((file) => lstat(file)?.isDirectory() === false);
    this.known.clear();
    for (const file of kept) this.known.add(file);
    return kept;
  }

  /** Inside .git if there is one, since a clean-up script that empties the working tree leaves that alone. */
  private makeFolder(): string {
    const git = path.join(this.place.root, ".git");
    const parent = isFolder(git) ? git : outsideGit(this.place);
    return fs.mkdtempSync(path.join(parent, "guard-net-"));
  }
}

/** The personal guard leaves nothing in the folder that it works in. */
function outsideGit({ root, personal }: Place): string {
  if (!personal) return storeFolder(root);
  const folder = inAgentFolder(PERSONAL.data);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** A journal that is older than the database's last write is spent. Put back, it would undo newer rows. */
function restoreSidecars({ file, link, before }: Held): void {
  const written = fs.lstatSync(link).mtimeMs;
  const current = (suffix: string) =>
    written === before.mtimeMs || (stat(link + suffix)?.mtimeMs ?? 0) > written;
  for (const suffix of SIDECARS) {
    const wanted = lstat(link + suffix) && current(suffix === "-shm" ? "-wal" : suffix);
    if (wanted && !lstat(file + suffix)) fs.linkSync(link + suffix, file + suffix);
  }
}

function isSqlite(file: string): boolean {
  const header = Buffer.alloc(15);
  const descriptor = attempt(() => fs.openSync(file, "r"));
  if (descriptor === undefined) return false;
  fs.readSync(descriptor, header);
  fs.closeSync(descriptor);
  return header.toString() === "SQLite format 3";
}

/** The commit that was checked out a moment ago has the file, and this one has not, or has another. */
function removedByGit(file: string, cwd: string): boolean {
  const args = ["diff", "--quiet", "--diff-filter=DM", "HEAD@{1}", "HEAD", "--", file];
  return spawnSync("git", args, { cwd }).status === 1;
}
