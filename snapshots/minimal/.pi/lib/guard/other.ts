// What the guard makes of a program that is in none of its tables.
import { UNKNOWN } from "./activity.ts";
import type { Call } from "./arguments.ts";
import { lstat } from "./disk.ts";
import { PROSE_OPTION, sendSql } from "./texts.ts";

const OUTPUT_OPTION = /^(-o|--?(out|output|outfile|out-file|output-file|log-file|result-file|junit-?xml|report))$/;
const FOLDER_OPTION = /^--(out-?dir|output-dir|outDir|dest|destination|target)$/;
/** The program loads this file and does not show it. */
const LOADED_OPTION = /^--(env-file|envfile|dotenv|exclude|ignore|ignore-pattern)$/;
const SQL_WORD = /^(.*:)?(psql|sql|dbshell|db|d1|query|execute|execute-statement)$/;
/** They print shell code that sets up a tool, for `eval` or `source`. */
const SETS_UP =
  /^(ssh-agent|dircolors)\b|^\S+ (.* )?(init|hook|env|shellenv|docker-env|completions?|activate|export|shell\.\w+)\b/;

/** It may do anything. It is taken to read the files that it is given. */
export function otherProgram({ name, args, input, shell }: Call): string | undefined {
  if (args.length !== 1 || !/^(--version|--help)$/.test(args[0] ?? "")) shell.activity.opaque = true;
  const words = args.flatMap((arg) => (/^--?[\w-]+=/.test(arg) ? arg.split(/=(.*)/s, 2) : arg));
  for (const [at, word] of words.entries()) {
    const option = words[at - 1] ?? "";
    if (OUTPUT_OPTION.test(option)) shell.touch("replace", word.includes(UNKNOWN) ? [] : [word]);
    else if (FOLDER_OPTION.test(option)) shell.touch("write", [word]);
    else if (!LOADED_OPTION.test(option) && !PROSE_OPTION.test(option) && !shell.unnamed.has(word)) {
      if (lstat(shell.path(word))) shell.touch("read", [word]);
    }
  }
  if (name !== "gh" && words.some((word) => SQL_WORD.test(word))) sendSql([...words, input ?? ""], shell);
  return SETS_UP.test([name, ...args].join(" ")) ? "" : undefined;
}
