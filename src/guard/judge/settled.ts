// Which add-only files are settled: those on the default branch, or every committed one if git cannot tell that branch.
import { changeStamp, child, entries, lstat, startOfText } from "../../shared/disk.ts";
import { gitBytes, gitList } from "../../shared/git.ts";
import type { Place } from "../rules/activity.ts";
import { type Checkout, sharedGitFolder } from "../rules/checkout.ts";
import { matchPath } from "../rules/paths.ts";
import { stampedCache } from "../rules/stamped-cache.ts";

export interface Settled {
  /** Absent: git cannot tell the default branch, and the files are those of the last commit. */
  branch?: string;
  files: string[];
}

/** Where no remote names its default branch, it is the one of these that the repository has. With two, it is unknown. */
const USUAL_NAMES = ["main", "master", "trunk", "develop", "development", "dev"];

const cached = stampedCache<Settled | undefined>();

/** Those that the globs cover, or undefined if git does not work here. */
export function settledFiles(
  checkout: Checkout,
  globs: string[],
  place: Place,
): Settled | undefined {
  const { top } = checkout;
  const filesOf = (ref: string) =>
    gitList(top, ["ls-tree", "-r", "-z", "--name-only", ref])
      .map((name) => child(top, name))
      .filter((file) => matchPath(globs, file, place));
  return cached(top, [stateOfRefs(checkout), place.root, place.cwd, ...globs].join("\0"), () => {
    const { branch, refs } = defaultBranch(top);
    if (branch) return { branch, files: [...new Set(refs.flatMap(filesOf))] };
    const files = filesOf("HEAD");
    return files.length > 0 || gitBytes(top, ["rev-parse", "--git-dir"]) ? { files } : undefined;
  });
}

/** Its refs are the local one and each remote's, since any of them may be ahead. */
function defaultBranch(top: string): { branch?: string; refs: string[] } {
  const format = "--format=%(refname) %(symref)";
  const all = gitList(top, ["for-each-ref", format, "refs/heads", "refs/remotes"]).map((line) =>
    line.split(" "),
  );
  const nameOf = (ref = "") => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
  const named = all.flatMap(([ref, target]) =>
    target && nameOf(ref) === "HEAD" ? nameOf(target) : [],
  );
  const usual = USUAL_NAMES.filter((name) => all.some(([ref]) => nameOf(ref) === name));
  const names = named.length > 0 || usual.length > 1 ? named : usual;
  const refs = all.flatMap(([ref = ""]) => (names.includes(nameOf(ref)) ? ref : []));
  return { branch: [...new Set(names)].join(" or ") || undefined, refs };
}

/** A text that changes whenever HEAD or a branch does, read without starting git. Git moves a new ref file into its folder. */
function stateOfRefs({ gitFolder }: Checkout): string {
  const textIn = (folder: string, name: string) => startOfText(child(folder, name)).trim();
  const head = textIn(gitFolder, "HEAD");
  const shared = sharedGitFolder(gitFolder);
  const tables = [gitFolder, shared].map((folder) => textIn(folder, "reftable/tables.list"));
  const remotes = entries(child(shared, "refs/remotes")).map(({ name }) => `refs/remotes/${name}`);
  const stamps = ["packed-refs", "FETCH_HEAD", "refs/heads", ...remotes].map((name) => {
    const stats = lstat(child(shared, name));
    return stats && changeStamp(stats);
  });
  return [head, textIn(shared, head.replace("ref: ", "")), ...stamps, ...tables].join(" ");
}
