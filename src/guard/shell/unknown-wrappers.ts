// A program that the guard does not know may run one that it does, as in `rtk git reset --hard`.

import { isListed, listedName } from "../harms/harms.ts";
import type { Call } from "./call.ts";
import { PROSE_OPTION } from "./texts.ts";

/** Besides those of harm-table.ts. */
const WORTH_FOLLOWING =
  /^(git(-.+)?|rm|mv|cp|dd|shred|unlink|truncate|rimraf|find|xargs|sed|(ba|z)?sh|cd|sudo|env|npx|bunx|uvx|bundle|python3|psql|mysql|sqlite3|mongosh|mise|pi)$/;
/** These do harm with no argument, and are more often another program's verb or a package's name. */
const ALSO_A_WORD = /^(shutdown|reboot|poweroff|halt|semantic-release|release-it)$/;
/** Programs and verbs that talk about a command, or install it. */
const ONLY_NAMES =
  /^(man|type|printf|tldr|whatis|whereis|apropos|info|help|cheat|explain\w*|\w*say|figlet|notify-send|(\w+_)?(log|echo|print|warn|error|debug|info)\w*|llm|claude|codex|gemini|(un|re)?install|add|remove|upgrade|search|grep|which|why|show|list)$/;
const RUNS_NEXT = /^(--|run|exec|-[a-z]?c|-x|--(command|cmd|run|exec))$/;
const ALSO_WRAPS = /^(aws-vault|dotenvx|op|infisical|doppler|railway|ddev)$/;
/** Any of their arguments may be a line of shell. */
const TAKES_LINES = /^(tmux|screen|hyperfine|entr|watchexec)$/;
/** With more words than this before the command, the text is treated as prose. */
const MOST_OWN_WORDS = 3;

const isKnownCommand = (word: string): boolean =>
  WORTH_FOLLOWING.test(word.replace(/^\/.*\//, "")) || (/^[\w.-]+$/.test(word) && isListed(word));

/** Follows the command that the arguments seem to hold. */
export function followWrapped({ name, args, input, shell }: Call): void {
  const run = (words: string[]) =>
    shell.subshell(() => {
      // To set variables is what most wrappers are for.
      shell.loadUnseenVariables();
      return shell.run(words, input);
    });
  // A program with verbs of its own, such as `docker rm`, runs only what it is plainly told to.
  const hasOwnVerbs =
    isListed(listedName(name)) &&
    !(ALSO_WRAPS.test(name) && args.some((arg) => RUNS_NEXT.test(arg)));
  if (args.includes("--") && /^(run|exec)$/.test(args[0] ?? "")) {
    // In `nix run nixpkgs#terraform -- destroy` the program comes first.
    const program = /#([\w-]+)$/.exec(args[1] ?? "")?.slice(1) ?? [];
    run([...program, ...args.slice(args.indexOf("--") + 1)]);
    return;
  }
  if (ONLY_NAMES.test(name)) return;
  let ownWords = 0;
  for (const [at, arg] of args.entries()) {
    const [, option = args[at - 1] ?? "", word = arg] = /^(--[\w-]+)=(.*)/s.exec(arg) ?? [];
    if (word.startsWith("-") || PROSE_OPTION.test(option)) continue;
    const isAnnounced = RUNS_NEXT.test(option);
    const [first = "", second] = word.trim().split(/\s+/, 2);
    const isCommand = isKnownCommand(first) || (isAnnounced && /^\.{0,2}\//.test(first));
    if (second !== undefined) {
      const isLine = isCommand && (isAnnounced || TAKES_LINES.test(name));
      if (isLine || /^(sudo )?rm /.test(word)) shell.subshell(() => shell.script(word));
    } else if (hasOwnVerbs) continue;
    else if (
      isCommand &&
      (isAnnounced || (ownWords <= MOST_OWN_WORDS && !ALSO_A_WORD.test(word)))
    ) {
      run([word, ...args.slice(at + 1)]);
      // It may be an option's value, as in `nix-shell -p git --run …`.
      if (isAnnounced || !option.startsWith("-")) return;
    } else if (!option.startsWith("-")) {
      if (ONLY_NAMES.test(word)) return;
      ownWords++;
    }
  }
}
