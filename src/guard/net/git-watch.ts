// Tells whether git removed or replaced a file during a call, from git's state before and after.
// It starts git only when it is asked about a lost file, and only if that state has changed.
import fs from "node:fs";
import { attempt, child, lstat, resolve } from "../../shared/disk.ts";
import { gitBytes } from "../../shared/git.ts";
import { type Checkout, sharedGitFolder } from "../rules/checkout.ts";

/** Every move of HEAD, the index or the stash rewrites one of these, also a move there and back. */
const STATE_FILES = ["HEAD", "index", "logs/HEAD", "gitdir"];
const STASH_LOG = "logs/refs/stash";
/** From `git ls-files --stage --debug -t -z`: the tag, object, stage, path, time of change and size. */
const INDEX_RECORD = /(\S) \d+ (\w+) (\d)\t([^\0]*)\0.*\n +mtime: (\S+)\n.*\n.*\n +size: (\d+)/g;
/** The time that git notes for a file that it has listed without writing or seeing it. */
const NEVER_SEEN = "0:0";

interface IndexEntry {
  object: string;
  mtime: string;
  size: number;
  /** In a conflict, or outside a sparse checkout. Git may keep such a file off the disk. */
  mayBeAbsent: boolean;
}

/** A file that is gone or replaced, and where its old bytes are. */
export interface Loss {
  file: string;
  copy: string;
}

/**
 * `git-saved`: git did it, and has the old bytes. `git-discarded`: git did it, and has not.
 * `outdated`: git wrote another version, which something else then deleted. `other`: git did not do it.
 */
export type LossCause = "git-saved" | "git-discarded" | "outdated" | "other";

export class GitWatch {
  private readonly top: string;
  private readonly gitFolder: string;
  /** What all worktrees share: the objects and the stash. */
  private readonly common: string;
  private readonly state: string;
  private readonly index: Buffer;
  private readonly listed: Map<string, boolean>;
  private readonly headLogSize: number;
  private readonly stashLog: string;

  /** An `earlier` watch of the same checkout saves reading an index that has not changed. */
  constructor({ top, gitFolder }: Checkout, earlier?: GitWatch) {
    this.top = top;
    this.gitFolder = gitFolder;
    this.common = sharedGitFolder(gitFolder);
    this.state = this.stateNow();
    const same = earlier?.state === this.state ? earlier : undefined;
    this.index = same?.index ?? gitFile(gitFolder, "index");
    this.listed = same?.listed ?? new Map();
    this.headLogSize = lstat(child(gitFolder, "logs/HEAD"))?.size ?? 0;
    this.stashLog = `${gitFile(this.common, STASH_LOG)}`;
  }

  /** A quick guess from the index's bytes, where a name stands between its length and a NUL. */
  seemsTracked(file: string): boolean {
    const name = Buffer.from(this.nameOf(file));
    const record = Buffer.concat([Buffer.of(name.length), name, Buffer.of(0)]);
    const isListed = this.listed.get(file) ?? this.index.includes(record);
    this.listed.set(file, isListed);
    return isListed;
  }

  /** Git has changed its state since the watch began, or is about to. */
  hasMoved(): boolean {
    return this.stateNow() !== this.state || !!lstat(child(this.gitFolder, "index.lock"));
  }

  /** `scratch` is a folder to write in, and `since` the disk's time when the watch began. */
  attributeLosses(losses: Loss[], scratch: string, since: number): LossCause[] {
    if (!this.hasMoved()) return losses.map(() => "other");
    if (this.isRemovedWorktree())
      return losses.map(({ file, copy }) =>
        this.has(this.objectOf(file, copy)) ? "git-saved" : "git-discarded",
      );
    const oldIndex = child(scratch, "index");
    fs.writeFileSync(oldIndex, this.index);
    const [before, after] = [this.entries(oldIndex), this.entries()];
    fs.rmSync(oldIndex);
    return losses.map((loss) => {
      const name = this.nameOf(loss.file);
      const [was, is] = [before.get(name), after.get(name)];
      if (lstat(loss.file)) return this.causeOfReplacement(loss, was, is);
      if (is) return this.causeOfAbsence(loss, was, is);
      const object = this.objectOf(loss.file, loss.copy, was);
      const isSaved = was
        ? object === was.object || this.has(object)
        : this.wasCommittedOrStashed(name, object, after, since);
      return isSaved ? "git-saved" : "other";
    });
  }

  /** Writes the index's version of a file, and leaves the index as it is. */
  checkOut(file: string): boolean {
    return !!gitBytes(this.top, ["checkout-index", "--", this.nameOf(file)]);
  }

  private causeOfReplacement({ file, copy }: Loss, was?: IndexEntry, is?: IndexEntry): LossCause {
    const [old, now] = [this.objectOf(file, copy, was), this.objectOf(file, file)];
    const isRewritten = !!is && (is.object !== was?.object || is.mtime !== was.mtime);
    const mayBeRewritten = isRewritten || is?.mtime === NEVER_SEEN;
    if (this.has(old)) return mayBeRewritten || this.has(now) ? "git-saved" : "other";
    return isRewritten && is.object === now ? "git-discarded" : "other";
  }

  /** The file is gone, though the index lists it. */
  private causeOfAbsence(loss: Loss, was: IndexEntry | undefined, is: IndexEntry): LossCause {
    const object = this.objectOf(loss.file, loss.copy, was);
    // As after `git stash pop` of a delete: git took the file out, and then listed it again.
    const isRelisted = is.mtime === NEVER_SEEN && was?.mtime !== NEVER_SEEN;
    if (is.mayBeAbsent || isRelisted) return this.has(object) ? "git-saved" : "other";
    const isOutdated = is.object !== was?.object && is.object !== object;
    return isOutdated && this.has(object) ? "outdated" : "other";
  }

  /** Whether an untracked file went into a commit or a stash during the call. */
  private wasCommittedOrStashed(
    name: string,
    object: string,
    index: Map<string, IndexEntry>,
    since: number,
  ) {
    const asked = this.newCommits().flatMap((id) => [`${id}:${name}\n`, `${id}^3:${name}\n`]);
    const found = gitBytes(this.top, ["cat-file", "--batch-check"], asked.join(""));
    if (object && found?.includes(`${object} blob`)) return true;
    // A stash that has been dropped again leaves only its objects.
    const loose = lstat(child(this.common, `objects/${object.slice(0, 2)}/${object.slice(2)}`));
    const isNew = !!loose?.isFile() && loose.mtimeMs >= since;
    return isNew && ![...index.values()].some((entry) => entry.object === object);
  }

  private newCommits(): string[] {
    const moves = `${gitFile(this.gitFolder, "logs/HEAD").subarray(this.headLogSize)}`.split("\n");
    const stashes = `${gitFile(this.common, STASH_LOG)}`.split("\n");
    const idOf = (line: string) => line.split(" ")[1] ?? [];
    const newStashes = stashes.flatMap(idOf).filter((id) => !this.stashLog.includes(id));
    return [...moves.flatMap(idOf), ...newStashes];
  }

  /** `git worktree remove` and `move` take the folder away, and change the record of where it is. */
  private isRemovedWorktree(): boolean {
    if (this.common === this.gitFolder || lstat(child(this.top, ".git"))) return false;
    const recorded = `${gitFile(this.gitFolder, "gitdir")}`.trim();
    return resolve(this.gitFolder, recorded) !== child(this.top, ".git");
  }

  /** The name that git has, or would have, for the bytes of `copy` at the place of `file`. */
  private objectOf(file: string, copy: string, entry?: IndexEntry): string {
    const found = lstat(copy);
    if (entry && found && isAsListed(found, entry)) return entry.object;
    const cwd = lstat(this.top) ? this.top : this.common;
    const printed = found?.isSymbolicLink()
      ? gitBytes(cwd, ["hash-object", "--stdin"], fs.readlinkSync(copy))
      : gitBytes(cwd, ["hash-object", `--path=${this.nameOf(file)}`, "--", copy]);
    return `${printed ?? ""}`.trim();
  }

  private has(object: string): boolean {
    return !!gitBytes(this.common, ["--git-dir=.", "cat-file", "-e", object]);
  }

  private entries(indexFile?: string): Map<string, IndexEntry> {
    const env = indexFile ? { GIT_INDEX_FILE: indexFile } : undefined;
    const printed = gitBytes(this.top, ["ls-files", "--stage", "--debug", "-t", "-z"], "", env);
    const records = [...`${printed ?? ""}`.matchAll(INDEX_RECORD)];
    return new Map(
      records.map(([, tag, object = "", stage, name = "", mtime = "", size]) => [
        name,
        { object, mtime, size: Number(size), mayBeAbsent: tag === "S" || stage !== "0" },
      ]),
    );
  }

  private nameOf(file: string): string {
    return file.slice(child(this.top, "").length);
  }

  private stateNow(): string {
    const files = STATE_FILES.map((name) => child(this.gitFolder, name));
    const found = [...files, child(this.common, STASH_LOG)].map(lstat);
    return found.map((one) => `${one?.ino} ${one?.size} ${one?.mtimeMs}`).join();
  }
}

function isAsListed(found: fs.Stats, { mtime, size }: IndexEntry): boolean {
  const [seconds = 0, nanoseconds = 0] = mtime.split(":").map(Number);
  const listedMs = seconds * 1000 + nanoseconds / 1e6;
  return found.size === size && Math.abs(found.mtimeMs - listedMs) < 0.01;
}

/** Empty if it is not there. */
function gitFile(folder: string, name: string): Buffer {
  const file = child(folder, name);
  return (lstat(file) && attempt(() => fs.readFileSync(file))) ?? Buffer.alloc(0);
}
