// Fetches one commit into a bare repository, which is deleted afterwards.
// Nothing is checked out, so no filter, line-end conversion, hook or submodule can apply.
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Cancelled, messageOf } from "../../shared/errors.ts";
import { git, gitSync } from "../../shared/git.ts";
import { withoutCredentials } from "../../shared/input/credentials.ts";
import { type Login, PROTOCOLS, type Source } from "./source.ts";

export interface TreeEntry {
  kind: "file" | "link" | "submodule";
  size: number;
  bytes(): Buffer;
}

export interface Fetched {
  commit: string;
  /** By path. */
  tree: Map<string, TreeEntry>;
}

/** The message is git's own, less any credentials. */
export class FetchFailed extends Error {}
/** The repository answered, and has no commit of that name. */
export class NoSuchRef extends FetchFailed {}

const MOST_MINUTES = 5;
const WANTED = "refs/harness/wanted";
const KINDS: Record<string, TreeEntry["kind"]> = { 120000: "link", 160000: "submodule" };

/** A git hook that runs us has these set for the project's repository. */
const OF_ANOTHER_REPOSITORY = [
  "GIT_WORK_TREE",
  "GIT_COMMON_DIR",
  "GIT_INDEX_FILE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_QUARANTINE_PATH",
  "GIT_NAMESPACE",
  "GIT_SHALLOW_FILE",
];

/** ssh asks on the terminal even with no stdin, unless it must ask a program. This one always declines. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: "false",
  SSH_ASKPASS_REQUIRE: "force",
};

type Run = (...args: string[]) => Promise<string>;

/** Gives `use` the commit that `ref` names. With `mayPrompt`, git and ssh may ask for a password. */
export async function withFetched<Result>(
  { url, login, ref = "HEAD" }: Source,
  mayPrompt: boolean,
  use: (fetched: Fetched) => Result,
): Promise<Result> {
  const cwd = mkdtempSync(path.join(os.tmpdir(), "harness-fetch-"));
  const env = { ...environment(cwd, login), ...(!mayPrompt && NO_PROMPTS) };
  const stop = new AbortController();
  const cancel = () => stop.abort(new Cancelled());
  const giveUp = () => stop.abort(new FetchFailed(`It took over ${MOST_MINUTES} minutes.`));
  const timer = mayPrompt ? undefined : setTimeout(giveUp, MOST_MINUTES * 60_000);
  const run: Run = (...args) =>
    git([...settings(login), ...args], { cwd, env, signal: stop.signal }).catch((error) => {
      throw stop.signal.reason ?? new FetchFailed(reasonOf(error, login));
    });

  process.once("SIGINT", cancel);
  try {
    await run("init", "--quiet", "--bare", "--template=");
    const commit = await fetchCommit(run, url, ref);
    const listing = await run("ls-tree", "-r", "-l", "-z", commit);
    return use({ commit, tree: treeOf(listing, (id) => blob(id, cwd, env)) });
  } finally {
    process.off("SIGINT", cancel);
    clearTimeout(timer);
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The user's own git config holds, since it has their credential helper, proxy and `insteadOf`. */
const environment = (repository: string, login?: Login): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(OF_ANOTHER_REPOSITORY.map((name) => [name, undefined])),
  GIT_DIR: repository,
  GIT_DEFAULT_HASH: "sha1",
  // It overrules that config, and holds for a URL that was rewritten or redirected.
  GIT_ALLOW_PROTOCOL: PROTOCOLS.join(":"),
  GIT_NO_LAZY_FETCH: "1",
  LC_ALL: "C",
  HARNESS_GIT_USER: login?.user,
  HARNESS_GIT_PASSWORD: login?.password,
});

/** A login goes by the environment, so `ps` does not show it. The user's own helpers are off, or they would store it. */
function settings(login?: Login): string[] {
  const helper = `!f() { printf 'username=%s\\npassword=%s\\n' "$HARNESS_GIT_USER" "$HARNESS_GIT_PASSWORD"; }; f`;
  const forLogin = login
    ? ["credential.helper=", `credential.${login.origin}.helper=${helper}`]
    : [];
  return ["gc.auto=0", "maintenance.auto=false", ...forLogin].flatMap((setting) => ["-c", setting]);
}

async function fetchCommit(run: Run, url: string, ref: string): Promise<string> {
  const fetch = (flags: string[], ...refspecs: string[]) =>
    run(
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-recurse-submodules",
      ...flags,
      "--",
      url,
      ...refspecs,
    );
  const commitOf = (name: string) =>
    run("rev-parse", "--verify", `${name}^{commit}`).then(
      (line) => line.trim(),
      (error) => Promise.reject(error instanceof FetchFailed ? new NoSuchRef() : error),
    );

  try {
    await fetch(["--depth=1"], `${ref}:${WANTED}`).catch((error) => {
      // A plain web server cannot leave the history out.
      if (!/does not support shallow/.test(messageOf(error))) throw error;
      return fetch([], `${ref}:${WANTED}`);
    });
  } catch (error) {
    if (!/find remote ref|not our ref|unadvertised object/.test(messageOf(error))) throw error;
    if (!/^[0-9a-f]{4,40}$/i.test(ref)) throw new NoSuchRef();
    // No server takes a short id, and some give only the tips of branches. The history has the others.
    await fetch([], "refs/heads/*:refs/harness/heads/*", "refs/tags/*:refs/harness/tags/*");
    return commitOf(ref);
  }
  return commitOf(WANTED);
}

function treeOf(listing: string, read: (id: string) => Buffer): Fetched["tree"] {
  const entries = listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g);
  return new Map(
    [...entries].map(([, mode = "", id = "", size, file = ""]) => [
      file,
      { kind: KINDS[mode] ?? "file", size: Number(size), bytes: () => read(id) },
    ]),
  );
}

function blob(id: string, cwd: string, env: NodeJS.ProcessEnv): Buffer {
  const { status, stdout, stderr } = gitSync(cwd, ["cat-file", "blob", id], { env });
  if (status !== 0) throw new FetchFailed(String(stderr).trim());
  return stdout;
}

/** A server may quote the token that it refuses. */
function reasonOf(error: unknown, login?: Login): string {
  const said = messageOf(error).replace(/^git: /, "");
  if (said === "spawn git ENOENT") return "git is not installed.";
  const secrets = [login?.password, login?.user].flatMap((secret) => secret || []);
  const lines = said
    .split(/[\r\n]+/)
    .filter((line) => line.trim() && !line.includes("askpass response from 'false'"))
    .filter((line) => !line.startsWith("remote:") || !secrets.some((one) => line.includes(one)));
  return withoutCredentials(lines.slice(0, 8).join("\n"));
}
