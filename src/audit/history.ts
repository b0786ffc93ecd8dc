// Asks git about the project. Without git, or past a time limit, the answer is empty.
import { repositoryTop } from "../generate/project/repository.ts";
import { git, splitOnNul } from "../shared/git.ts";

const PATIENCE_MS = 8000;

/** In a partial clone, git would fetch what it lacks. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

export function askGit(root: string, args: string[], input?: string): Promise<string> {
  const options = { cwd: root, env: OFFLINE, input, signal: AbortSignal.timeout(PATIENCE_MS) };
  return git(["-c", "log.showSignature=false", ...args], options).catch(() => "");
}

/** The files that git tracks: all, or those at or under these paths. */
export async function trackedFiles(root: string, paths: string[] = []): Promise<string[]> {
  return splitOnNul(await askGit(root, ["--literal-pathspecs", "ls-files", "-z", "--", ...paths]));
}

/** What is ours, and what is other people's. */
const NOT_SEARCHED = [
  ".harness",
  ".pi/harness.lock",
  ".pi/lib/harness-*",
  ".pi/lib/unbash-*",
  ".pi/npm",
  ".pi/git",
  "*node_modules/*",
];

/** The project's text files that hold one of these words, less those that git ignores. `among` are git's pathspecs. */
export async function filesHolding(
  root: string,
  words: string[],
  among: string[] = [],
): Promise<string[]> {
  const scope = repositoryTop(root) ? ["--untracked"] : ["--no-index", "--exclude-standard"];
  const search = ["grep", ...scope, "--no-full-name", "--no-color", "-lIzwF", "-f", "-"];
  const places = [...among, ...NOT_SEARCHED.map((place) => `:(exclude)${place}`)];
  return splitOnNul(await askGit(root, [...search, "--", ...places], `${words.join("\n")}\n`));
}
