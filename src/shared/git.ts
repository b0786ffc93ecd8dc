// Runs git without a shell.
import { execFile } from "node:child_process";

// Left alone, git refreshes its index as it looks, and runs the programs that its configuration and hooks name.
const QUIET = ["diff.autoRefreshIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null"];

export interface GitOptions {
  cwd: string;
  signal?: AbortSignal;
  env?: Record<string, string>;
  input?: string;
}

/** Gives what it prints, or throws what it complains of. */
export function git(args: string[], { cwd, signal, env, input }: GitOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const all = ["--no-optional-locks", ...QUIET.flatMap((setting) => ["-c", setting]), ...args];
    const options = { cwd, signal, env: { ...process.env, ...env }, maxBuffer: 50_000_000 };
    const child = execFile("git", all, options, (error, stdout, stderr) =>
      error ? reject(new Error(`git: ${stderr.trim() || error.message}`)) : resolve(stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** For output asked for with -z. */
export const names = (output: string): string[] => output.split("\0").filter(Boolean);

/** The last commit, or before the first one the empty tree. Throws outside git. */
export async function headOf(cwd: string): Promise<string> {
  const head = await git(["rev-parse", "--verify", "HEAD"], { cwd }).catch(async () => {
    await git(["rev-parse", "--git-dir"], { cwd });
    return git(["hash-object", "-t", "tree", "--stdin"], { cwd });
  });
  return head.trim();
}
