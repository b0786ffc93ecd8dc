// Queries git about the project. If git fails, that is reported as a warning, and never treated as an empty result.
import { repositoryTop } from "../generate/project/repository.ts";
import { messageOf } from "../shared/errors.ts";
import { git, splitOnNul } from "../shared/git.ts";
import { valueAt } from "../shared/narrow.ts";
import { oneLine } from "../shared/text.ts";

/** In a partial clone, git would fetch what it lacks. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", LC_ALL: "C" };
const NO_COMMIT_YET = /(bad revision|ambiguous argument|valid object name) '?HEAD/;

/** The harness's own generated files, and third-party code. */
const NOT_SEARCHED = [
  ".harness",
  ".pi/harness.lock",
  ".pi/harness-modules.lock",
  ".pi/lib/harness-*",
  ".pi/lib/unbash-*",
  ".pi/npm",
  ".pi/git",
  "*node_modules/*",
];

class NoAnswer extends Error {}

export interface Incomplete {
  code: "incomplete";
  message: string;
}

export const incomplete = (check: string, why: string): Incomplete => ({
  code: "incomplete",
  message: `${check} could not finish: ${why}`,
});

/** For a `catch`: the warning that git did not answer this check. Any other error goes on. */
export function unanswered(check: string, error: unknown): Incomplete {
  if (error instanceof NoAnswer) return incomplete(check, error.message);
  throw error;
}

export class History {
  private readonly root: string;
  private readonly seconds: number;
  /** Trying out a fix asks the same again. */
  private readonly answers = new Map<string, Promise<string>>();
  private tooSlow: NoAnswer | undefined;

  constructor(root: string, seconds = 20) {
    this.root = root;
    this.seconds = seconds;
  }

  ask(args: string[], input?: string): Promise<string> {
    const key = JSON.stringify([args, input]);
    const answer = this.answers.get(key) ?? this.run(args, input);
    this.answers.set(key, answer);
    return answer;
  }

  /** The files that git tracks: all, or those at or under these paths. */
  async tracked(paths: string[] = []): Promise<string[]> {
    return splitOnNul(await this.ask(["--literal-pathspecs", "ls-files", "-z", "--", ...paths]));
  }

  /** The project's text files that hold one of these words, less those that git ignores. `among` are git's pathspecs. */
  async filesHolding(words: string[], among: string[] = []): Promise<string[]> {
    const scope = repositoryTop(this.root) ? ["--untracked"] : ["--no-index", "--exclude-standard"];
    const search = ["grep", ...scope, "--no-full-name", "--no-color", "-lIzwF", "-f", "-"];
    const places = [...among, ...NOT_SEARCHED.map((place) => `:(exclude)${place}`)];
    return splitOnNul(await this.ask([...search, "--", ...places], `${words.join("\n")}\n`));
  }

  private async run(args: string[], input?: string): Promise<string> {
    if (this.tooSlow) throw this.tooSlow;
    const signal = AbortSignal.timeout(Math.ceil(this.seconds * 1000));
    try {
      const options = { cwd: this.root, env: OFFLINE, input, signal };
      return await git(["-c", "log.showSignature=false", ...args], options);
    } catch (error) {
      const message = messageOf(error);
      const foundNothing = args[0] === "grep" && valueAt(error, ["cause", "code"]) === 1;
      if (foundNothing || NO_COMMIT_YET.test(message)) return "";
      if (!signal.aborted)
        throw new NoAnswer(
          `${oneLine(message.split("\n")[0] ?? "", 120)}. Mend that, and run it again.`,
        );
      this.tooSlow = new NoAnswer(`git took more than ${this.seconds} s. Raise --timeout.`);
      throw this.tooSlow;
    }
  }
}
