// Commands that change the shell's own state, and those whose output later commands use as paths.
import path from "node:path";
import { parseArguments } from "../../shared/arguments.ts";
import { child, entries, isAbsolutePath, real, resolve, slashed } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { tempOf } from "../rules/paths.ts";
import type { Call, Program } from "./call.ts";
import { SOME_NUMBER } from "./shell-state.ts";

/** What `mktemp` is taken to answer. */
export const TEMP_NAME = "mktemp.XXXXXX";

export const BUILTINS: Record<string, Program> = {
  "cd pushd": cd,
  popd: ({ shell }) => {
    const [last = UNKNOWN, ...rest] = shell.variables.get("DIRSTACK") ?? [];
    shell.variables.set("DIRSTACK", rest);
    shell.cwd = last;
    return "";
  },
  set: ({ args, shell }) => {
    const { has, values, operands } = parseArguments(args, "-o", true);
    if (has("-e") || values("-o").includes("errexit")) shell.options.add("errexit");
    if (args.includes("+e")) shell.options.delete("errexit");
    else if (args.includes("--") || /^[^+]/.test(operands[0] ?? ""))
      shell.variables.set("ARGV", operands);
    return "";
  },
  shopt: ({ args, shell }) =>
    args.includes("-s") && args.map((option) => shell.options.add(option)),
  shift: ({ args, shell }) => {
    const rest = shell.variables.get("ARGV")?.slice(Number(args[0] ?? 1));
    shell.variables.set("ARGV", rest ?? [UNKNOWN]);
    return "";
  },
  unset: ({ args, shell }) => args.map((name) => shell.variables.set(name, [])),
  "read mapfile readarray": ({ name, args, input = UNKNOWN, shell }) => {
    const { operands } = parseArguments(args, "-d -p -n -N -u");
    const lines = input.split("\n").filter(Boolean);
    const values =
      name === "read" ? [operands.length > 1 ? UNKNOWN : (lines[0] ?? UNKNOWN)] : lines;
    for (const variable of operands) shell.variables.set(variable, values);
    return "";
  },
  "exit return break continue": ({ name, shell }) => {
    if (shell.isInScript) shell.stopped = name;
    return "";
  },
  // Plain assignments never come here as arguments. Others do, as in `export $(cat .env)`.
  "export local declare typeset readonly": ({ args, shell }) => {
    if (args.some((arg) => /=|^-n$/.test(arg) || arg.includes(UNKNOWN)))
      shell.loadUnseenVariables();
    return "";
  },
  "let getopts": ({ args, shell }) => {
    for (const name of args.join(" ").match(/[a-z_]\w*/gi) ?? [])
      shell.variables.set(name, [UNKNOWN]);
    return "";
  },
  ": true false wait sleep test [ alias": () => "",
  "printenv uptime free ps pgrep lsof df nproc tr type man history jobs hash umask ulimit clear":
    () => UNKNOWN,
  // What these print is never the name of a guarded file.
  "date whoami id hostname uname uuidgen seq expr": () => `${SOME_NUMBER}\n`,
  echo: ({ args }) => `${withNewlines(parseEcho(args).join(" "))}\n`,
  printf,
  pwd: ({ shell }) => shell.cwd,
  which: ({ args }) => args.at(-1),
  dirname: ({ args }) => {
    const file = args.at(-1) ?? "";
    return file.includes(UNKNOWN) ? UNKNOWN : path.posix.dirname(slashed(file));
  },
  basename: ({ args }) => {
    const [file = "", suffix] = parseArguments(args).operands;
    return path.posix.basename(slashed(file), suffix);
  },
  "realpath readlink": ({ args, shell }) => {
    const files = parseArguments(args).operands.map((file) => shell.path(file));
    return files.map((file) => (file.includes(UNKNOWN) ? file : real(file))).join("\n");
  },
  cygpath: ({ args, shell }) =>
    parseArguments(args, "-t --type")
      .operands.map((file) => shell.path(file))
      .join("\n"),
  mktemp: ({ args, shell }) => {
    const temp = child(tempOf(shell.place), `${TEMP_NAME}${shell.folders.size}`);
    shell.folders.set(temp, parseArguments(args).has("-d --directory"));
    return temp;
  },
  ls: ({ args, shell }) => {
    const { operands, has } = parseArguments(args, "-I --ignore");
    shell.touch("list", operands);
    if (!shell.outputIsUsed || has("-l -R") || shell.cwd.includes(UNKNOWN)) return UNKNOWN;
    const inside = (folder: string) => entries(shell.path(folder)).map(({ name }) => name);
    const names = (operands.length > 0 ? operands : ["."]).flatMap((file) =>
      !has("-d") && shell.isFolder(file)
        ? inside(file).filter((name) => has("-a -A") || name[0] !== ".")
        : file,
    );
    return names.join("\n");
  },
};

function cd({ name, args, shell }: Call): string {
  const [target = shell.place.home] = parseArguments(args).operands;
  const folder = target === "-" ? (shell.variables.get("OLDPWD")?.[0] ?? UNKNOWN) : target;
  if (name === "pushd")
    shell.variables.set("DIRSTACK", [shell.cwd, ...(shell.variables.get("DIRSTACK") ?? [])]);
  shell.variables.set("OLDPWD", [shell.cwd]);
  // Unlike other programs, `cd ..` goes back along the path that it came by.
  const lost = folder.includes(UNKNOWN) || (shell.cwd.includes(UNKNOWN) && !isAbsolutePath(folder));
  const before = shell.possibleCwds;
  const next = isAbsolutePath(folder) ? withoutDots(slashed(folder)) : resolve(shell.cwd, folder);
  shell.cwd = lost ? UNKNOWN : shell.path(next);
  if (!shell.isFolder(shell.cwd)) shell.ifCdFails = [...shell.ifCdFails, ...before];
  return "";
}

/** It keeps the two slashes that start a network path. */
function withoutDots(folder: string): string {
  const start = folder.startsWith("//") ? "/" : "";
  return start + path.posix.normalize(folder).replace(/([^:])\/$/, "$1");
}

function parseEcho(args: string[]): string[] {
  return /^-[neE]+$/.test(args[0] ?? "") ? args.slice(1) : args;
}

function printf({ args, shell }: Call): string {
  const { operands, values } = parseArguments(args, "-v", true);
  const [format = "", ...rest] = operands;
  let output = "";
  do output += withNewlines(format).replace(/%[-\d.]*[a-z]/g, () => rest.shift() ?? "");
  while (rest.length > 0 && /%[-\d.]*[a-z]/.test(format));
  for (const variable of values("-v")) shell.variables.set(variable, [output]);
  return output;
}

function withNewlines(text: string): string {
  return text.replace(/\\[n0]/g, "\n");
}
