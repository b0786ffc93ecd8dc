// What the guard makes of a program that is in none of its tables.

import { lstat } from "../../shared/disk.ts";
import { ANY_PROGRAM } from "../harms/harm-table.ts";
import { noteHarms } from "../harms/harms.ts";
import { UNKNOWN } from "../rules/activity.ts";
import type { Call } from "./call.ts";
import { PROSE_OPTION, sendSql } from "./texts.ts";
import { followWrapped } from "./unknown-wrappers.ts";

const OUTPUT_OPTION =
  /^(-o|--?(out|output|outfile|out-file|output-file|log-file|result-file|junit-?xml|report))$/;
const FOLDER_OPTION = /^--(out-?dir|output-dir|outDir|dest|destination|target)$/;
/** The program loads this file and does not show it. */
const LOADED_OPTION =
  /^--?(env-file|envfile|dotenv|kubeconfig|userconfig|config-file|defaults-(extra-)?file|exclude|ignore|ignore-pattern|var-file|backend-config|state|keystore|ks|key-file|keyfile|credentials?(-file)?)$/;
/** It picks tests by name. */
const FILTER_OPTION = /^(-k|-t|-g|--testNamePattern|--filter)$/;
const DELETE_WORD = /^(rm|rimraf|delete|remove|purge|trash|unlink)$/;
const SQL_STATEMENT = /^\s*(DROP|DELETE|TRUNCATE) /;
const SQL_WORD = /^(.*:)?(psql|sql|dbshell|db|d1|query|execute|execute-statement)$/;
/** They print shell code that sets up a tool, for `eval` or `source`. */
const SETS_UP =
  /^(ssh-agent|dircolors)\b|^\S+ (.* )?(init|hook|env|shellenv|docker-env|completions?|activate|export|shell\.\w+)\b/;

/** An unknown program may do anything. It is assumed to read the files that it is given, unless its arguments suggest more. */
export function otherProgram(call: Call, mayWrap = true): string | undefined {
  const { name, args, input, shell } = call;
  if (args.length !== 1 || !/^(--version|--help)$/.test(args[0] ?? ""))
    shell.activity.opaque = true;
  const words = args.flatMap((arg) => (/^--?[\w-]+=/.test(arg) ? arg.split(/=(.*)/s, 2) : arg));
  const given: string[] = [];
  for (const [at, word] of words.entries()) {
    const option = words[at - 1] ?? "";
    if (OUTPUT_OPTION.test(option)) shell.touch("replace", word.includes(UNKNOWN) ? [] : [word]);
    else if (FOLDER_OPTION.test(option)) shell.touch("write", [word]);
    else if (![LOADED_OPTION, PROSE_OPTION, FILTER_OPTION].some((kind) => kind.test(option)))
      given.push(word);
  }
  const isFile = (word: string) => !shell.unnamed.has(word) && lstat(shell.path(word));
  // direnv only loads its file.
  if (name !== "direnv") shell.touch("read", given.filter(isFile));
  // What gh is given is mostly prose.
  if (name === "gh") return;

  noteHarms({ name, args: given, input, shell }, ANY_PROGRAM);
  const deletes = given.findIndex((word) => DELETE_WORD.test(word));
  if (deletes >= 0) shell.touch("delete", given.slice(deletes).filter(isFile), { maybe: true });
  const isDatabase = given.some((word) => SQL_WORD.test(word));
  sendSql(
    isDatabase ? [...given, input ?? ""] : given.filter((word) => SQL_STATEMENT.test(word)),
    shell,
  );
  if (mayWrap) followWrapped(call);
  return SETS_UP.test([name, ...args].join(" ")) ? "" : undefined;
}
