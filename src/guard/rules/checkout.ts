// The git checkout that a path lies in, and a way to ask git about it.
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { attempt, child, isFolder, lstat, parentOf, resolve } from "../../shared/disk.ts";

export interface Checkout {
  top: string;
  /** `.git`, or for a worktree or a submodule the folder that its `.git` file names. */
  gitFolder: string;
}

/** Found by looking at the disk, which is far quicker than starting git. */
export function checkoutOf(folder: string): Checkout | undefined {
  const dotGit = child(folder, ".git");
  if (isFolder(dotGit)) return { top: folder, gitFolder: dotGit };
  const text = lstat(dotGit) && attempt(() => readFileSync(dotGit, "utf8"));
  const named = /^gitdir: *(.*\S)/.exec(text || "")?.[1];
  if (named) return { top: folder, gitFolder: resolve(folder, named) };
  return parentOf(folder) === folder ? undefined : checkoutOf(parentOf(folder));
}

/** The folder that all of a repository's worktrees share. */
export function sharedGitFolder(gitFolder: string): string {
  const file = child(gitFolder, "commondir");
  const named = lstat(file) && attempt(() => readFileSync(file, "utf8").trim());
  return resolve(gitFolder, named ?? "");
}

// Left alone, git refreshes its index as it looks, and runs the programs that its configuration and hooks name.
const LOOK_ONLY = [
  "--no-optional-locks",
  "-c",
  "core.fsmonitor=false",
  "-c",
  "core.hooksPath=/dev/null",
];

export function runGit(
  cwd: string,
  args: string[],
  input?: string | Buffer,
  env?: NodeJS.ProcessEnv,
  timeout?: number,
): SpawnSyncReturns<Buffer> {
  const options = { cwd, input, timeout, env: { ...process.env, ...env }, maxBuffer: 500_000_000 };
  return spawnSync("git", [...LOOK_ONLY, ...args], options);
}

/** What git prints, or undefined if it fails or is not installed. */
export function gitBytes(
  cwd: string,
  args: string[],
  input?: string | Buffer,
  env?: Record<string, string>,
): Buffer | undefined {
  const { status, stdout } = runGit(cwd, args, input, env);
  return status === 0 ? stdout : undefined;
}

/** The same as a list: of lines, or with `-z` of what NUL ends. Empty if git fails. */
export function gitList(cwd: string, args: string[], input?: string): string[] {
  const text = gitBytes(cwd, args, input)?.toString() ?? "";
  return text.split(args.includes("-z") ? "\0" : "\n").filter(Boolean);
}
