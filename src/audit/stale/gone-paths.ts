// What git shows of paths that are not on disk.

import { splitOnNul } from "../../shared/git.ts";
import type { Files } from "../../shared/input/files.ts";
import { remember } from "../../shared/input/remember.ts";
import type { History } from "../history.ts";

const MOST_COMMITS = 40;
const MOST_RENAMES = 4;
const RENAMES = ["-M", "-z", "--name-status", "--relative", "--diff-filter=DR"];

export interface Repository {
  files: Files;
  git: History;
  /** Tells `git log` which commits to look at. */
  commits: string[];
}

/** For each file, the path that it got, or none if it was deleted. */
type Changes = Map<string, string | undefined>;

/** Of these paths, those that git once had. Each with the path that it has now, if it was renamed. */
export async function fateOf(
  { files, git, commits: range }: Repository,
  asked: string[],
  renames = MOST_RENAMES,
): Promise<Changes> {
  if (asked.length === 0) return new Map();
  const log = [
    "log",
    "--format=%x01%H",
    "--name-only",
    "-z",
    "--no-renames",
    "--relative",
    "--diff-filter=D",
  ];
  const about = (...args: string[]) => git.ask(["--literal-pathspecs", ...args, "--", ...asked]);
  const [deletions, committed] = await Promise.all([
    about(...log, ...range),
    about("ls-tree", "--name-only", "HEAD"),
  ]);
  // Most names were never paths, and need no look at the index, which may be large.
  if (!deletions && !committed) return new Map();
  const [index, uncommitted] = await Promise.all([
    about("ls-files", "-zt").then(splitOnNul),
    committed && git.ask(["diff-index", "--cached", ...RENAMES, "HEAD"]),
  ]);
  const staged = parseChanges(uncommitted);
  const commits = deletions
    .split("\x01")
    .map((commit) => commit.split(/\0\n?|\n/).filter(Boolean))
    .map(([id = "", ...deleted]) => ({ id, deleted }));

  let left = MOST_COMMITS;
  const changesOf = remember(async (id) => {
    const args = ["diff-tree", "-r", ...RENAMES, `${id}^`, id];
    return parseChanges(left-- > 0 ? await git.ask(args) : "");
  });

  const fates: Changes = new Map();
  for (const place of asked) {
    const isAt = (file: string) => file === place || file.startsWith(`${place}/`);
    const commit = commits.find(({ deleted }) => deleted.some(isAt));
    const entries = index.filter((entry) => isAt(entry.slice(2)));
    // `S` marks a file that a sparse checkout leaves out.
    if (entries.some((entry) => entry.startsWith("S"))) continue;
    if (entries.length > 0) fates.set(place, undefined);
    else if ([...staged.keys()].some(isAt)) fates.set(place, newPlace(place, staged));
    else if (commit) fates.set(place, newPlace(place, await changesOf(commit.id)));
  }

  const movedOn = [...fates.values()].flatMap((to) => (to && !files.shape(to) ? to : []));
  const later: Changes =
    renames > 0 ? await fateOf({ files, git, commits: range }, movedOn, renames - 1) : new Map();
  for (const [place, to] of fates) if (to && movedOn.includes(to)) fates.set(place, later.get(to));
  return fates;
}

function parseChanges(output: string): Changes {
  const fields = splitOnNul(output);
  const changes: Changes = new Map();
  for (let at = 0; at < fields.length; at += 2) {
    const from = fields[at + 1] ?? "";
    changes.set(from, fields[at]?.startsWith("R") ? fields[++at + 1] : undefined);
  }
  return changes;
}

/** A folder went where most of its files did. */
function newPlace(place: string, changes: Changes): string | undefined {
  if (changes.has(place)) return changes.get(place);
  const inside = [...changes].filter(([from]) => from.startsWith(`${place}/`));
  const folders = inside.map(([from, to]) => {
    const rest = from.slice(place.length);
    return to?.endsWith(rest) ? to.slice(0, -rest.length) : undefined;
  });
  return [...new Set(folders)].find(
    (folder) => folders.filter((other) => other === folder).length * 2 > inside.length,
  );
}
