// What a repository holds besides files: HEAD, refs, stashes and staged text. Only git can read those.

import { child, lstat, parentOf, real } from "../../shared/disk.ts";
import { gitSync } from "../../shared/git.ts";
import { type Checkout, checkoutOf, sharedGitFolder } from "../rules/checkout.ts";
import { blobId } from "./blobs.ts";
import type { LostRef } from "./entry.ts";

export interface GitState {
  head?: string;
  refs: Record<string, string>;
  /** Oldest first, which is the order in which they go back. */
  stashes: LostRef[];
  /** For each path: the version in HEAD, and the one in the index. */
  staged: Record<string, [string, string]>;
  /** The index holds a conflict, or perhaps an intent to add. */
  isIndexSpecial: boolean;
}

export interface Repository extends Checkout {
  /** What all its worktrees share. */
  common: string;
  /** Changes if the repository is made anew. */
  born: string;
  /** Absent if git fails, and then `failure` says why. */
  state?: GitState;
  failure?: string;
}

/** Of `git diff-index --raw -z`: both modes, both objects, the kind of change and the path. */
const RAW_DIFFERENCE = /:(\d+) (\d+) (\w+) (\w+) (\w+)\0([^\0]*)\0/g;

const EMPTY_BLOB = /^(e69de29bb2d1|473a0f4c3be8)/;

export class GitFailure extends Error {}

export interface AskOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** The exit status that only means "none". */
  none?: number;
}

/** Runs git in exactly this repository. A failure throws, so that it is never taken for an empty answer. */
export function askGit(top: string, args: string[], { input, env, none }: AskOptions = {}): Buffer {
  const { status, stdout, stderr, error } = gitSync(top, args, {
    input,
    env: {
      ...{ GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined },
      ...{ GIT_CEILING_DIRECTORIES: parentOf(top), GIT_NO_LAZY_FETCH: "1" },
      ...env,
    },
  });
  if (status === 0 || status === none) return stdout;
  const [said] = `${error?.message ?? stderr}`.trim().split("\n");
  throw new GitFailure(said?.replace(/^(fatal|error): /, "") || `git ${args[0]} failed`);
}

export const gitLines = (top: string, args: string[], options?: AskOptions): string[] =>
  askGit(top, args, options).toString().split("\n").filter(Boolean);

export const commonFolder = ({ gitFolder }: Checkout): string => real(sharedGitFolder(gitFolder));

export function readRepository(top: string): Repository | undefined {
  const checkout = checkoutOf(top);
  if (checkout?.top !== top) return undefined;
  const common = commonFolder(checkout);
  const objects = lstat(child(common, "objects"));
  const born = `${objects?.ino} ${objects?.birthtimeMs}`;
  const repository = { top, gitFolder: real(checkout.gitFolder), common, born };
  try {
    return { ...repository, state: readGitState(top) };
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    return { ...repository, failure: error.message };
  }
}

function readGitState(top: string): GitState {
  const named = gitLines(top, ["show-ref", "--head"], { none: 1 }).map(toRef);
  const all = Object.fromEntries(named.map(({ name, object }) => [name, object]));
  const { HEAD: head, "refs/stash": stash, ...others } = all;
  // Remote-tracking refs are not saved, since a fetch restores them.
  const isOwn = ([name]: [string, string]) => !/^refs\/(remotes|prefetch|bisect)\//.test(name);
  const stashes = stash ? gitLines(top, ["log", "-g", "--format=%H %gs", "refs/stash", "--"]) : [];

  const base = head ?? gitLines(top, ["hash-object", "-t", "tree", "--stdin"])[0] ?? "";
  const raw = askGit(top, ["diff-index", "--cached", "--raw", "-z", "--no-renames", base, "--"]);
  const version = (mode = "", object = "") => (Number(mode) === 0 ? "" : `${mode} ${object}`);
  const listed = [...raw.toString().matchAll(RAW_DIFFERENCE)];
  const staged = listed
    .filter((match) => match[5] !== "U")
    .map(([, oldMode, mode, oldObject, object, , file]) => [
      file,
      [version(oldMode, oldObject), version(mode, object)],
    ]);
  return {
    head,
    refs: Object.fromEntries(Object.entries(others).filter(isOwn)),
    stashes: stashes.map(toRef).reverse(),
    staged: Object.fromEntries(staged),
    isIndexSpecial: listed.some((match) => match[5] === "U" || EMPTY_BLOB.test(match[4] ?? "")),
  };
}

function toRef(line: string): LostRef {
  const [object = "", name = ""] = line.split(/ (.*)/s);
  return { name, object };
}

/** Tells whether someone has committed, stashed or staged in a repository. Empty if it has no commit. */
export function digestOf(repository: Repository | undefined): string {
  const state = repository?.state;
  if (!state?.head) return "";
  const { head, staged, isIndexSpecial, refs, stashes } = state;
  const shared = repository?.common === repository?.gitFolder && [refs, stashes];
  return blobId(Buffer.from(JSON.stringify([head, staged, isIndexSpecial, shared])));
}

/** Such as "rebase", if git has stopped half-way through one. */
export function unfinishedIn(top: string): string | undefined {
  const folder = checkoutOf(top)?.gitFolder;
  const marks = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    MERGE_HEAD: "merge",
    CHERRY_PICK_HEAD: "cherry-pick",
    REVERT_HEAD: "revert",
  };
  return Object.entries(marks).find(([name]) => folder && lstat(child(folder, name)))?.[1];
}

/** The index's version of each path. */
export function indexVersions(top: string): Map<string, string> {
  const lines = askGit(top, ["ls-files", "-z", "--stage"]).toString();
  const matches = [...lines.matchAll(/(\d+ \w+) \d\t([^\0]*)\0/g)];
  return new Map(matches.map(([, version = "", file = ""]) => [file, version]));
}

/** For each name such as `HEAD:a.ts`, its object, if there is one. */
export function objectsNamed(top: string, names: string[], env?: AskOptions["env"]): string[] {
  if (names.length === 0) return [];
  // A name with a line break in it cannot be asked for.
  const input = names.map((name) => `${/[\r\n]/.test(name) ? "" : name}\n`).join("");
  const printed = askGit(top, ["cat-file", "--batch-check=%(objectname)"], { input, env });
  return printed
    .toString()
    .split("\n", names.length)
    .map((line) => (/^[\da-f]+$/.test(line) ? line : ""));
}

/** The text of each of these blobs, byte for byte. */
export function textsInGit(top: string, objects: string[]): Map<string, string> {
  const texts = new Map<string, string>();
  if (objects.length === 0) return texts;
  const printed = askGit(top, ["cat-file", "--batch"], { input: `${objects.join("\n")}\n` });
  for (let at = 0; at < printed.length; ) {
    const end = printed.indexOf("\n", at);
    const [object = "", , size] = printed.toString("latin1", at, end).split(" ");
    at = end + 1;
    if (size === undefined) continue;
    texts.set(object, printed.toString("latin1", at, at + Number(size)));
    at += Number(size) + 1;
  }
  return texts;
}
