// Finds the main checkout of a git worktree.
import path from "node:path";
import { checkoutOf, sharedGitFolder } from "../../guard/rules/checkout.ts";
import { resolve } from "../../shared/disk.ts";

/** The same folder in the main checkout, if this one is in a linked git worktree. Git copies no ignored file into a worktree. */
export function inMainCheckout(folder: string): string | undefined {
  const checkout = checkoutOf(resolve(folder));
  const shared = checkout && sharedGitFolder(checkout.gitFolder);
  // A bare repository has no main checkout.
  if (!shared || shared === checkout.gitFolder || path.basename(shared) !== ".git") return;
  return path.join(path.dirname(shared), path.relative(checkout.top, folder));
}
