// The project's files at one moment. In git only the uncommitted ones are read, and outside git all of them.
import path from "node:path";
import { changedFiles } from "../../shared/changed-files.ts";
import { entries, lstat } from "../../shared/disk.ts";
import { git, headOrEmptyTree } from "../../shared/git.ts";
import { changesSince, type Snapshot, takeSnapshot } from "../../shared/snapshot.ts";

const DEPENDENCY_OR_CACHE =
  /^(\.git|\.hg|\.svn|\.jj|\.harness|node_modules|\.?venv|__pycache__|\.\w*cache|\.tox|\.gradle)$/;

export interface Baseline {
  /** The project and each repository inside it, with the commit that it was at. Outside git there is none. */
  commits: Map<string, string | undefined>;
  snapshot: Snapshot;
}

export async function takeBaseline(root: string): Promise<Baseline> {
  const commits = new Map([[path.resolve(root), await commitOf(root)]]);
  const files: string[] = [];
  for (const [folder, commit] of commits) {
    for (const file of await listFiles(folder, commit)) {
      // Of a submodule or another inner repository, git names only the folder.
      if (commit && hasRepository(file)) commits.set(file, await commitOf(file));
      else files.push(file);
    }
  }
  return { commits, snapshot: takeSnapshot(files) };
}

/** The full paths of the files that differ now. */
export async function changedSince({ commits, snapshot }: Baseline): Promise<string[]> {
  // Against the commits of that moment, so a commit made since then hides nothing and adds nothing.
  const listed = await Promise.all([...commits].map((pair) => listFiles(...pair)));
  const others = listed.flat().filter((file) => !snapshot.has(file) && !commits.has(file));
  return [...changesSince(snapshot).map(({ file }) => file), ...others];
}

const hasRepository = (folder: string): boolean => !!lstat(path.join(folder, ".git"));

/** None for a folder that a repository above it ignores: git would see no change there. */
async function commitOf(root: string): Promise<string | undefined> {
  const [head, ignoredAs] = await Promise.all([
    headOrEmptyTree(root).catch(() => undefined),
    hasRepository(root) ? "" : git(["check-ignore", "."], { cwd: root }).catch(() => ""),
  ]);
  return ignoredAs ? undefined : head;
}

async function listFiles(folder: string, commit: string | undefined): Promise<string[]> {
  if (!commit) return filesUnder(folder);
  const isSkipped = (file: string) =>
    file.split("/").some((name) => DEPENDENCY_OR_CACHE.test(name));
  return (await changedFiles(folder, commit))
    .filter(({ file, how }) => how !== "created" || !isSkipped(file))
    .map(({ file }) => path.resolve(folder, file));
}

function filesUnder(folder: string): string[] {
  return entries(folder).flatMap((entry) => {
    if (DEPENDENCY_OR_CACHE.test(entry.name)) return [];
    const file = folder + path.sep + entry.name; // In a large project, path.join is slow.
    return entry.isDirectory() ? filesUnder(file) : file;
  });
}
