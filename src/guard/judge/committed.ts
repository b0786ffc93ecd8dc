// What git holds of a checkout's files.
import { child, lstat, startOfText } from "../../shared/disk.ts";
import { gitBytes, gitList } from "../../shared/git.ts";
import type { Place } from "../rules/activity.ts";
import { type Checkout, sharedGitFolder } from "../rules/checkout.ts";
import { matchPath } from "../rules/paths.ts";
import { stampedCache } from "../rules/stamped-cache.ts";

const covered = stampedCache<string[] | undefined>();

/** The files of the last commit that the globs cover, or undefined if git cannot say. */
export function committedFiles(
  checkout: Checkout,
  globs: string[],
  place: Place,
): string[] | undefined {
  const { top } = checkout;
  const head = stateOfHead(checkout);
  return covered(top, [head, place.root, place.cwd, ...globs].join("\0"), () =>
    listHead(top)?.filter((file) => matchPath(globs, file, place)),
  );
}

function listHead(top: string): string[] | undefined {
  const names = gitList(top, ["ls-tree", "-r", "-z", "--name-only", "HEAD"]);
  const gitWorks = names.length > 0 || gitBytes(top, ["rev-parse", "--git-dir"]);
  return gitWorks ? names.map((name) => child(top, name)) : undefined;
}

/** A text that changes whenever HEAD does, read without starting git. */
function stateOfHead({ gitFolder }: Checkout): string {
  const textIn = (folder: string, name: string) => startOfText(child(folder, name)).trim();
  const head = textIn(gitFolder, "HEAD");
  const shared = sharedGitFolder(gitFolder);
  const tables = [gitFolder, shared].map((folder) => textIn(folder, "reftable/tables.list"));
  const packed = lstat(child(shared, "packed-refs"))?.mtimeMs;
  return [head, textIn(shared, head.replace("ref: ", "")), packed, ...tables].join(" ");
}
