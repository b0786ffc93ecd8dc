import { existsSync, realpathSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { repositoryTop } from "../generate/project/repository.ts";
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
  for (let folder = realpathSync(start); ; folder = path.dirname(folder)) {
    const has = (name: string) => existsSync(path.join(folder, name));
    // Such a folder above the working one, outside git, is the home of someone else or of another shell.
    const isLikeHome =
      folder !== realpathSync(start) &&
      !has(".git") &&
      has(".pi/agent") &&
      !has(".pi/settings.json") &&
      !has(".pi/extensions");
    const isPisOwn = folder === real(os.homedir()) || isLikeHome;
    if (has(ANSWERS) || has(LOCK) || (has(".pi") && !isPisOwn)) return folder;
    if (has(".git") || folder === path.dirname(folder)) return undefined;
  }
}

/** The nearest folder above this one that has our answers, in the same repository. None if this one has a harness. */
export function harnessAbove(start: string): string | undefined {
  if (existsSync(path.join(start, ANSWERS)) || existsSync(path.join(start, LOCK))) return undefined;
  for (let folder = start; !existsSync(path.join(folder, ".git")); ) {
    const above = path.dirname(folder);
    if (above === folder || above === os.homedir()) break;
    if (existsSync(path.join(above, ANSWERS))) return above;
    folder = above;
  }
  return undefined;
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
