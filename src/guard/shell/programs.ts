// Finds what the guard knows about a program. To teach it one, add a row to the table that fits:
// files.ts for what it does to its arguments, runners.ts if it runs other commands, code.ts if it runs code or SQL,
// harm-table.ts if it does harm beyond this disk, script-runners.ts if it runs scripts that the project names.
import path from "node:path";
import { child, ignoresCase, slashed } from "../../shared/disk.ts";
import { noteHarms } from "../harms/harms.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { followScripts } from "../scripts/script-runners.ts";
import { followOnDisk } from "../scripts/shell-scripts.ts";
import { BUILTINS } from "./builtins.ts";
import { byName, type Call, type Program } from "./call.ts";
import { INTERPRETERS } from "./code.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { find } from "./find.ts";
import { git } from "./git.ts";
import { showsOnlyKeys } from "./key-names.ts";
import { otherProgram } from "./other.ts";
import { piCommand } from "./pi-commands.ts";
import { RUNNERS } from "./runners.ts";
import { search } from "./search.ts";
import type { ShellState } from "./shell-state.ts";
import { shownWords } from "./texts.ts";

const PROGRAMS = byName<Program>({
  ...BUILTINS,
  ...FILE_PROGRAMS,
  ...RUNNERS,
  ...INTERPRETERS,
  find,
  "grep egrep fgrep zgrep rg ag ack": search,
  "git hub": git,
  yarnpkg: ({ args, input, shell }) => shell.run(["yarn", ...args], input),
  bfg: ({ args, shell }) => shell.run(["git", "filter-repo", ...args]),
  "pi pi-coding-agent": piCommand,
});

/** Homebrew installs GNU's tools under these names. */
const GNU_PREFIXED =
  /^g(rm|rmdir|mv|cp|ln|install|find|xargs|dd|shred|unlink|truncate|tee|touch|mkdir|chmod|chown|cat|tac|head|tail|sort|cut|base64|grep|ls|env|nice|nohup|stdbuf|kill|echo|printf|mktemp|realpath|readlink)$/;

/** On a disk that ignores case, `RM` starts `rm`. The shell's own `cd` is no file, and has one spelling. */
function fileNameOf(program: string, shell: ShellState): string {
  const name = path.basename(slashed(program));
  if (!/[A-Z]/.test(name) || PROGRAMS.has(name) || /^(cd|pushd|popd)$/i.test(name)) return name;
  const isFolded = ["/bin/sh", child(shell.place.cwd, name)].some(ignoresCase);
  return isFolded ? name.toLowerCase() : name;
}

/** The verb of `harness undo`, `pnpm create-harness undo` or `node bin/harness.js undo`. */
function harnessVerb({ name, args }: Call): string | undefined {
  const words = /^(node|bun|deno|npm|pnpm|yarn)$/.test(name) ? args : [name, ...args].slice(0, 2);
  const operands = words.filter((word) => !word.startsWith("-"));
  const at = operands.findIndex((word) => /(^|[/:])(create-)?harness(\.[cm]?js|@.*)?$/.test(word));
  return at < 0 ? undefined : operands[at + 1];
}

/** What these start runs as if it were typed alone. Any other program may give it an environment of its own. */
const ONLY_STARTS =
  /^(sudo|doas|(cross-)?env|nohup|exec|nice|time|g?timeout|command|eval|watch|xargs|find|(ba|z|da)?sh|python|p?npx|bunx?|p?npm|yarn)$/;

export function runProgram(
  program: string,
  args: string[],
  input: string | undefined,
  shell: ShellState,
): string {
  const name = fileNameOf(program, shell).replace(
    /\.exe$|(?<=.)@[\w.^~-]+$|(?<=^python)[\d.]+$/,
    "",
  );
  const { texts } = shell.activity;
  const indirect = /^(?!\/(usr|s?bin)\/).*\//.test(program);
  const inner = texts.push({ kind: "command", text: shownWords(name, args), indirect });
  const output = follow(program, { name, args, input, shell });
  if (indirect || !ONLY_STARTS.test(name))
    for (const text of texts.slice(inner)) text.indirect = true;
  return output;
}

function follow(program: string, { name, args, input, shell }: Call): string {
  const written = program.includes("/") ? shell.textOf(program) : undefined;
  if (written !== undefined) {
    const interpreter = /^#!.*\b(python|node|ruby|perl)/.exec(written)?.[1] ?? "sh";
    return shell.run([interpreter, program, ...args], input);
  }
  // The project's own ./scripts/test is not the system's `test`.
  if (program.includes("/") && !/^\/(usr|s?bin)\//.test(program)) shell.activity.opaque = true;
  if (name.includes(UNKNOWN)) {
    if (args.length === 0)
      shell.activity.doubts.push("what it would run is known only once it runs");
    // It might be `rm`. In a script it is far more often a compiler or a tool, such as `$(CC)`.
    else if (!shell.isInScript) shell.touch("delete", args, { maybe: true });
  }
  const isOnDisk = program.includes("/") && followOnDisk(program, args, "executed", shell);
  // Git's commands are programs too.
  if (!isOnDisk && /^git[-_][a-z]/.test(name))
    return shell.run(
      ["git", name.slice(4).replace(/\.py$/, "").replaceAll("_", "-"), ...args],
      input,
    );
  const call = { name: GNU_PREFIXED.test(name) ? name.slice(1) : name, args, input, shell };
  const verb = harnessVerb(call);
  // `harness guard '<command>'` only asks about the command, and does not run it.
  if (verb === "guard") {
    shell.activity.opaque = true;
    return UNKNOWN;
  }
  if (followScripts(call) || showsOnlyKeys(call)) return UNKNOWN;
  if (verb === "undo" && !args.some((arg) => /^(--list|--dry-run|--help|-h)$/.test(arg)))
    shell.activity.undoes = true;
  noteHarms(call);
  const output = isOnDisk
    ? otherProgram(call, false)
    : (PROGRAMS.get(call.name) ?? otherProgram)(call);
  return typeof output === "string" ? output : UNKNOWN;
}
