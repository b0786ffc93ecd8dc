// Asks git which states of some files its commits hold.
import { attempt, child, startOfText } from "../../shared/disk.ts";
import { type Blobs, blobId, type StoredBlob } from "./blobs.ts";
import { gitLines, objectsNamed } from "./repository.ts";
import type { PathState } from "./state.ts";

/** What git has at one file's path. An empty text means nothing. */
export interface InGit {
  /** In the commit that HEAD was at before the call. */
  committed: string;
  /** The same after it. */
  committedNow: string;
  /** Whether one of the commits holds this state of it. */
  holds(state: PathState): boolean;
}

export interface LookUp {
  /** The folder that git's names start from. */
  top: string;
  /** HEAD before the call, HEAD after it, and any others. */
  commits: (string | undefined)[];
  blobs: Blobs;
  /** Where to run git, if `top` is gone. */
  cwd?: string;
  env?: Record<string, string>;
}

const SHA256_LENGTH = 64;

export const objectOf = ({ id, target }: PathState): string | undefined =>
  target === undefined ? id : blobId(Buffer.from(target));

export function lookUpInGit(files: { file: string }[], lookUp: LookUp): Map<string, InGit> {
  const { top, commits, cwd = top, env } = lookUp;
  const distinct = [...new Set(commits.filter((commit) => commit !== undefined))];
  const names = files.map(({ file }) => file.slice(child(top, "").length));
  const asked = names.flatMap((name) => distinct.map((commit) => `${commit}:${name}`));
  const objects = objectsNamed(cwd, asked, env);
  const attributes = startOfText(child(top, ".gitattributes"));
  const isFiltered = /\b(filter|ident|working-tree-encoding)\b/.test(attributes);
  return new Map(
    files.map(({ file }, at) => {
      const own = objects.slice(at * distinct.length, (at + 1) * distinct.length);
      const objectIn = (commit?: string) => own[distinct.indexOf(commit ?? "")] ?? "";
      const holds = (state: PathState) =>
        own.includes(objectOf(state) ?? "none") ||
        (own.some(Boolean) && isStoredOtherwise(state, own, lookUp, isFiltered && names[at]));
      return [file, { committed: objectIn(commits[0]), committedNow: objectIn(commits[1]), holds }];
    }),
  );
}

/** Git may have a file with other line ends, under another hash, or as a filter such as LFS left it. */
function isStoredOtherwise(
  state: PathState,
  objects: string[],
  { top, blobs }: LookUp,
  filteredName: string | false | undefined,
): boolean {
  const input = attempt(() =>
    state.target === undefined ? blobs.read(state as StoredBlob) : Buffer.from(state.target),
  );
  if (!input) return false;
  const algorithm = objects.some(({ length }) => length === SHA256_LENGTH) ? "sha256" : "sha1";
  const withLf = Buffer.from(input.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  if ([input, withLf].some((bytes) => objects.includes(blobId(bytes, algorithm)))) return true;
  if (!filteredName) return false;
  const hashing = ["hash-object", "--stdin", `--path=${filteredName}`];
  return objects.includes(attempt(() => gitLines(top, hashing, { input })[0]) ?? "none");
}
