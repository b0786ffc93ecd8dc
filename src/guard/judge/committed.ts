// What git holds of a checkout's files.
import { child, lstat, startOfText } from "../../shared/disk.ts";
import { gitBytes, gitList } from "../../shared/git.ts";
import { type Checkout, sharedGitFolder } from "../rules/checkout.ts";

const lastListed = new Map<string, { head: string; files: string[] | undefined }>();

/** The files of the last commit, or undefined if git cannot say. The list stays the same object until HEAD moves. */
export function committedFiles(checkout: Checkout): string[] | undefined {
  const head = stateOfHead(checkout);
  const last = lastListed.get(checkout.top);
  if (last?.head === head) return last.files;
  const files = listHead(checkout.top);
  lastListed.set(checkout.top, { head, files });
  return files;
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
