// What is inside a folder, for `find` and for git's globs. It is listed again only when a folder in it has changed.
import type { Dirent, Stats } from "node:fs";
import path from "node:path";
import { child, lstat, parentOf, walk } from "../../shared/disk.ts";
import { namedInside } from "../rules/paths.ts";
import type { ShellState } from "./shell-state.ts";

/** Timestamps are coarse. A folder modified this recently may change again and keep the same mtime. */
const SETTLED_AFTER_MS = 50;
const MOST_LISTINGS_KEPT = 50;

interface ListedFile {
  file: string;
  name: string;
  /** Its path from the folder. Empty for the folder itself. */
  below: string;
  /** As `find -type` names it. */
  type: string;
}

interface Listing {
  files: ListedFile[];
  complete: boolean;
  /** The folders that were opened, each with the time of its last change. */
  opened: Map<string, number | undefined>;
}

const keptListings = new Map<string, Listing>();

/** The folder, the guarded paths in it that the rules name outright, and with `looksInside` its nearest other files. */
export function listingOf(folder: string, looksInside: boolean, shell: ShellState): Listing {
  const named = shell.guarded.flatMap((globs) => namedInside(globs, folder, shell.place));
  const key = [folder, ...named].join("\0");
  const last = looksInside && keptListings.get(key);
  if (last && [...last.opened].every(([one, time]) => lstat(one)?.ctimeMs === time)) return last;

  const starts = looksInside ? [...named, folder] : [];
  const { found, complete } = walk(starts);
  const kinds = new Map<string, Dirent | Stats | undefined>(
    [folder, ...named].map((file) => [file, lstat(file)]),
  );
  for (const [file, entry] of found) kinds.set(file, entry);
  const files = [...kinds].map(([file, kind]) => ({
    file,
    name: path.basename(file),
    below: file.slice(child(folder, "").length),
    type: kind?.isDirectory() ? "d" : kind?.isSymbolicLink() ? "l" : "f",
  }));
  // The walk opens folders in the order in which it meets them, until it has enough.
  const queue = [
    ...new Set([...starts, ...[...found.keys()].filter((file) => found.get(file)?.isDirectory())]),
  ];
  const end = complete ? queue.length : queue.indexOf(parentOf([...found.keys()].at(-1) ?? "")) + 1;
  const opened = new Map(queue.slice(0, end).map((one) => [one, lstat(one)?.ctimeMs]));

  const listing = { files, complete, opened };
  // A disk that keeps only whole seconds, as FAT does, may not date a folder's changes at all.
  const isSettled = (time = 0) => time % 1000 !== 0 && Date.now() - time > SETTLED_AFTER_MS;
  if (keptListings.size >= MOST_LISTINGS_KEPT) keptListings.clear();
  if (looksInside && [...opened.values()].every(isSettled)) keptListings.set(key, listing);
  return listing;
}
