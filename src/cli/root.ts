import { existsSync, realpathSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { foldersUpTo, repositoryTop } from "../generate/project/repository.ts";
import { real, within } from "../shared/disk.ts";
import { UserError } from "../shared/errors.ts";
import { ANSWERS, LOCK } from "../shared/paths.ts";

/**
 * The project that a folder belongs to: the nearest at or above it with a harness, generated or not.
 * The search ends at a git repository's top. Pi's own `~/.pi` is no project's harness.
 */
export function findRoot(start = "."): string | undefined {
  if (!statSync(start, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${start} is not a folder. Check the path.`);
  const here = realpathSync(start);
  return upToTop(here).find((folder) => {
    const has = (name: string) => existsSync(path.join(folder, name));
    // Such a folder above the working one, outside git, is the home of someone else or of another shell.
    const isLikeHome =
      folder !== here &&
      !has(".git") &&
      has(".pi/agent") &&
      !has(".pi/settings.json") &&
      !has(".pi/extensions");
    const isPisOwn = folder === real(os.homedir()) || isLikeHome;
    return has(ANSWERS) || has(LOCK) || (has(".pi") && !isPisOwn);
  });
}

/** Outside git, as far as the disk's root. */
const upToTop = (folder: string): string[] => foldersUpTo(repositoryTop(folder) ?? "", folder);

/** The nearest folder above this one that has our answers, in the same repository. None if this one has a harness. */
export function harnessAbove(start: string): string | undefined {
  if (existsSync(path.join(start, ANSWERS)) || existsSync(path.join(start, LOCK))) return undefined;
  const found = upToTop(start)
    .slice(1)
    .find((folder) => folder === os.homedir() || existsSync(path.join(folder, ANSWERS)));
  return found === os.homedir() ? undefined : found;
}

export function requireRoot(start = "."): string {
  const root = findRoot(start);
  if (root) return root;
  throw new UserError(
    `There is no harness (.pi/) in ${path.resolve(start)} or above it. Write one with \`npx create-harness\`.`,
  );
}

/** Where a first module goes: the top of the git repository, or else the working folder. */
export function projectTop(): string {
  const top = repositoryTop(process.cwd());
  // A repository of dotfiles in the home folder is no project's.
  const holdsHome = top && within(os.homedir(), top) && within(process.cwd(), os.homedir());
  return top && !holdsHome ? top : process.cwd();
}
