// What a call did to one repository: the refs, stashes and staged text that it lost, and which files only followed HEAD.
import fs from "node:fs";
import path from "node:path";
import { attempt, child, parentOf, within } from "../shared/disk.ts";
import { type Blobs, blobId, type StoredBlob } from "./blobs.ts";
import type { LostRef, RepositoryChange, StagedChange } from "./entry.ts";
import { askGit, type GitState, gitLines, objectsNamed, type Repository } from "./repository.ts";
import { LINKED, type PathState } from "./state.ts";
import type { UndoStore } from "./store.ts";
import type { Difference } from "./tree.ts";

/** For each file, what git has at its path. An empty text means nothing. */
export interface InGit {
  /** In the commit that HEAD was at before the call. */
  committed: string;
  /** The same after it. */
  committedNow: string;
  /** Whether a commit or a stash holds this state of it. */
  holds(state: PathState): boolean;
}

export const objectOf = ({ id, target }: PathState): string | undefined =>
  target === undefined ? id : blobId(Buffer.from(target));

export function packOf(top: string, objects: string[], blobs: Blobs, env = {}) {
  if (objects.length === 0) return undefined;
  const input = `${objects.join("\n")}\n`;
  return blobs.putBytes(askGit(top, ["pack-objects", "--stdout", "-q"], { input, env }));
}

/** A submodule's commit is in another repository. */
export const stagedObjects = (staged: StagedChange[]): string[] =>
  staged.flatMap(({ before, asIn }) => (asIn ? [] : (/^1[02]\d+ (\w+)/.exec(before)?.[1] ?? [])));

export class GitChanges {
  /** Branches and stashes whose work is now nowhere else. */
  readonly discarded: string[] = [];
  private readonly top: string;
  private readonly was: GitState;
  private readonly is: GitState;
  private readonly store: UndoStore;
  private readonly scratch: string;
  /** Lets git read the objects that the call removed, as `git gc` does. */
  private readonly env: Record<string, string> = {};

  constructor(
    { top, common }: Repository,
    [was, is]: [GitState, GitState],
    ownFiles: Difference[],
    store: UndoStore,
  ) {
    this.top = top;
    this.was = was;
    this.is = is;
    this.store = store;
    this.scratch = store.scratch();
    const objects = child(common, "objects");
    for (const { file, before } of ownFiles) {
      if (!before?.id || !within(file, objects)) continue;
      const copy = this.scratch + file.slice(objects.length);
      fs.mkdirSync(parentOf(copy), { recursive: true });
      const blob = before as StoredBlob;
      if (blob.id.startsWith(LINKED)) fs.linkSync(store.blobs.pathOf(blob.id), copy);
      else fs.writeFileSync(copy, store.blobs.read(blob));
      this.env.GIT_ALTERNATE_OBJECT_DIRECTORIES = this.scratch.includes(path.delimiter)
        ? JSON.stringify(this.scratch)
        : this.scratch;
    }
  }

  close(): void {
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }

  /** `sharesRefs`: another worktree's change has the refs and the stashes. */
  change(changed: Difference[], sharesRefs: boolean): RepositoryChange {
    const { was, is, top } = this;
    const moved = Object.entries(sharesRefs ? {} : was.refs)
      .filter(([name, object]) => is.refs[name] !== object)
      .map(([name, object]) => ({ name, object }));
    const wasDetached = was.head !== is.head && !Object.values(was.refs).includes(was.head ?? "");
    if (was.head && wasDetached) moved.push({ name: "HEAD", object: was.head });
    const isKept = ({ object }: LostRef) => is.stashes.some((one) => one.object === object);
    const stashes = sharesRefs ? [] : was.stashes.filter((stash) => !isKept(stash));

    const orphans = this.onlyReachedFrom([...moved, ...stashes]);
    const isOrphan = ({ object }: LostRef) => orphans.has(object);
    const isGone = ({ name }: LostRef) => name !== "HEAD" && !(name in is.refs);
    const refs = moved.filter((ref) => isGone(ref) || isOrphan(ref));
    this.discarded.push(
      ...refs.filter((ref) => isGone(ref) && isOrphan(ref)).map(({ name }) => describeRef(name)),
      ...stashes.filter((one) => !this.wasApplied(one, changed)).map(({ name }) => `stash ${name}`),
    );
    const staged = this.staged();
    const objects = [...orphans, ...stagedObjects(staged)];
    return {
      ...{ top: this.store.stored(top), refs, stashes, staged },
      pack: packOf(top, objects, this.store.blobs, this.env),
      from: was.head === is.head ? undefined : (was.head ?? ""),
    };
  }

  /** HEAD went to another commit, and took files along. A reset to an earlier commit does not count: that discards. */
  hasHeadTravelled(): boolean {
    const { was, is } = this;
    if (was.head === is.head || !is.head) return false;
    const isSameBranch = Object.keys(was.refs).some(
      (name) => was.refs[name] === was.head && is.refs[name] === is.head,
    );
    return !isSameBranch || this.lines(["rev-list", "-1", `${was.head}..${is.head}`]).length > 0;
  }

  lookUp(files: string[]): Map<string, InGit> {
    const { was, is } = this;
    const tips = Object.keys(is.refs).filter((name) => is.refs[name] !== was.refs[name]);
    const stashes = is.stashes.filter(
      (one) => !was.stashes.some((old) => old.object === one.object),
    );
    const others = [
      ...tips.slice(0, 5).map((name) => is.refs[name]),
      ...stashes.flatMap(({ object }) => [object, `${object}^3`]),
    ];
    return lookUpInGit(this.top, files, [was.head, is.head, ...others], this.store.blobs, this.env);
  }

  /** The objects that no ref leads to any more. */
  private onlyReachedFrom(tips: LostRef[]): Set<string> {
    if (tips.length === 0) return new Set();
    const input = tips.map(({ object }) => `${object}\n`).join("");
    const listed = this.lines(
      ["rev-list", "--objects", "--missing=allow-any", "--stdin", "--not", "--all"],
      input,
    );
    return new Set(listed.flatMap((line) => /^[\da-f]{40,}/.exec(line) ?? []));
  }

  /** As by `git stash pop`. */
  private wasApplied({ object }: LostRef, changed: Difference[]): boolean {
    if (changed.length === 0) return false;
    const files = changed.map(({ file }) => file);
    const found = lookUpInGit(
      this.top,
      files,
      [`${object}^`, object, `${object}^3`],
      undefined,
      this.env,
    );
    return changed.some(({ file, after }) => {
      const { committed, committedNow, holds } = found.get(file) as InGit;
      const isBase = (after ? objectOf(after) : "") === committed;
      return !isBase && (committed !== committedNow || (!!after && holds(after)));
    });
  }

  private staged(): StagedChange[] {
    const { was, is } = this;
    const hasMoved = was.head !== is.head;
    const paths = [...new Set(Object.keys({ ...was.staged, ...(!hasMoved && is.staged) }))];
    const names = hasMoved ? paths.map((file) => `${is.head}:${file}`) : [];
    const committed = objectsNamed(this.top, names);
    return paths.flatMap((file, at): StagedChange[] => {
      const [before, after] = [was.staged[file], is.staged[file]];
      if (!before)
        return [
          { path: file, before: after?.[0] ?? "", after: after?.[1], asIn: is.head ?? "none" },
        ];
      if (before[1] === after?.[1]) return [];
      if (!hasMoved) return [{ path: file, before: before[1], after: after?.[1] ?? before[0] }];
      // Most often it has been committed.
      const isCommitted = (before[1].split(" ")[1] ?? "") === committed[at];
      const isTakenAlong = !!committed[at] && this.hasHeadTravelled();
      return isCommitted || isTakenAlong ? [] : [{ path: file, before: before[1] }];
    });
  }

  private lines(args: string[], input?: string): string[] {
    return gitLines(this.top, args, { input, env: this.env });
  }
}

export function describeRef(name: string): string {
  if (name === "HEAD") return "a detached commit";
  return name.replace(/^refs\/heads\//, "branch ").replace(/^refs\/tags\//, "tag ");
}

/** `commits` begins with HEAD before the call and after it. With `blobs`, line ends and filters are allowed for. */
export function lookUpInGit(
  top: string,
  files: string[],
  commits: (string | undefined)[],
  blobs?: Blobs,
  env?: Record<string, string>,
): Map<string, InGit> {
  const distinct = [...new Set(commits.filter((commit) => commit !== undefined))];
  const nameOf = (file: string) => file.slice(child(top, "").length);
  const names = files.flatMap((file) => distinct.map((commit) => `${commit}:${nameOf(file)}`));
  const objects = objectsNamed(top, names, env);
  const entryFor = (file: string, at: number): [string, InGit] => {
    const own = objects.slice(at * distinct.length, (at + 1) * distinct.length);
    const [committed = "", committedNow = ""] = commits.map(
      (one) => own[distinct.indexOf(one ?? "")],
    );
    const holds = (state: PathState) => {
      if (own.includes(objectOf(state) ?? "none")) return true;
      if (!blobs || !state.id || !own.some(Boolean)) return false;
      const input = attempt(() => blobs.read(state as StoredBlob));
      const withLf = input?.toString("latin1").replaceAll("\r\n", "\n") ?? "";
      if (own.includes(blobId(Buffer.from(withLf, "latin1")))) return true;
      if (committed === committedNow) return false;
      const hashing = ["hash-object", "--stdin", `--path=${nameOf(file)}`];
      return own.includes(attempt(() => gitLines(top, hashing, { input })[0]) ?? "none");
    };
    return [file, { committed, committedNow, holds }];
  };
  return new Map(files.map(entryFor));
}
