// The only place that starts git. No shell is involved.
import { execFile, type SpawnSyncReturns, spawnSync } from "node:child_process";

// Left alone, git refreshes its index as it looks, and runs the programs that its configuration and hooks name.
const SAFE_CONFIG = [
  "diff.autoRefreshIndex=false",
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
];
const SAFE_FLAGS = ["--no-optional-locks", ...SAFE_CONFIG.flatMap((setting) => ["-c", setting])];

export interface GitOptions {
  cwd: string;
  signal?: AbortSignal;
  /** A variable that is undefined here is unset. */
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Resolves to stdout, or rejects with stderr. */
export function git(args: string[], { cwd, signal, env, input }: GitOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd, signal, env: { ...process.env, ...env }, maxBuffer: 50_000_000 };
    const child = execFile("git", [...SAFE_FLAGS, ...args], options, (error, stdout, stderr) =>
      error
        ? reject(new Error(`git: ${stderr.trim() || error.message}`, { cause: error }))
        : resolve(stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

interface GitSyncOptions {
  input?: string | Buffer;
  /** Added to `baseEnv`. */
  env?: NodeJS.ProcessEnv;
  baseEnv?: NodeJS.ProcessEnv;
  timeout?: number;
}

/** Never throws: the caller reads the exit status. */
export function gitSync(
  cwd: string,
  args: string[],
  { input, env, baseEnv = process.env, timeout }: GitSyncOptions = {},
): SpawnSyncReturns<Buffer> {
  const options = { cwd, input, timeout, env: { ...baseEnv, ...env }, maxBuffer: 500_000_000 };
  return spawnSync("git", [...SAFE_FLAGS, ...args], options);
}

/** Stdout, or undefined if git fails or is not installed. */
export function gitBytes(
  cwd: string,
  args: string[],
  input?: string | Buffer,
  env?: Record<string, string>,
): Buffer | undefined {
  const { status, stdout } = gitSync(cwd, args, { input, env });
  return status === 0 ? stdout : undefined;
}

/** Stdout's lines, or with `-z` its NUL-separated fields. Empty if git fails. */
export function gitList(cwd: string, args: string[], input?: string): string[] {
  const text = gitBytes(cwd, args, input)?.toString() ?? "";
  return text.split(args.includes("-z") ? "\0" : "\n").filter(Boolean);
}

/** For output asked for with `-z`. */
export const splitOnNul = (output: string): string[] => output.split("\0").filter(Boolean);

/** Throws outside git. */
export async function headOrEmptyTree(cwd: string): Promise<string> {
  const head = await git(["rev-parse", "--verify", "HEAD"], { cwd }).catch(async () => {
    await git(["rev-parse", "--git-dir"], { cwd });
    return git(["hash-object", "-t", "tree", "--stdin"], { cwd });
  });
  return head.trim();
}
