// Follows a shell script that is on disk.
import { parse } from "unbash";
import { child, real, within } from "../../shared/disk.ts";
import { shortPath } from "../rules/paths.ts";
import { truthOf } from "../shell/conditions.ts";
import { interruptible } from "../shell/deadline.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { inScript } from "./named-scripts.ts";
import { scriptReader } from "./script-files.ts";

export const SHELL_SHEBANG = /^#!.*[/ ](ba|z|da|k|a)?sh\b/;
/** What a package manager or a build tool wrote. Such a script is a program, and is judged by its name. */
const INSTALLED =
  /\/(node_modules|\.?venv|site-packages)\/|\/(gradlew|mvnw|configure|config\.status|libtool|bin\/activate)$/;
const SYSTEM_FOLDER = /^\/(usr|s?bin|opt|etc|nix|snap)\//;

/** It is parsed only once it is known to be shell. */
const readShellScript = scriptReader((text) => {
  let parsed: ReturnType<typeof parse> | undefined;
  const shebang = /^#!.*/.exec(text)?.[0];
  const runsToItsEnd = !/\b(exit|exec|return)\b/.test(text);
  return text.includes("\0")
    ? undefined
    : { shebang, runsToItsEnd, tree: () => (parsed ??= parse(text)) };
});

function isInstalled(file: string, { place }: ShellState): boolean {
  const top = [place.cwd, place.root].find((folder) => within(file, folder));
  if (top) return INSTALLED.test(file.slice(top.length));
  // As in ~/.nvm/nvm.sh. A user's own scripts are in ~/.local/bin.
  const isToolsFolder = file.startsWith(child(place.home, ".")) && !file.includes("/.local/bin/");
  return isToolsFolder || SYSTEM_FOLDER.test(file) || INSTALLED.test(file);
}

/** For one that is `executed`, the first line says whether it is shell. */
type Started = "executed" | "given to a shell" | "sourced";

/** False if the file was not followed. */
export function followOnDisk(
  argument: string,
  args: string[],
  how: Started,
  shell: ShellState,
): boolean {
  const follow = () => followFile(argument, args, how, shell);
  return how === "sourced" ? follow() : shell.inEachCwd([], follow).includes(true);
}

function followFile(argument: string, args: string[], how: Started, outer: ShellState): boolean {
  const file = outer.path(argument);
  if (!outer.scripts || isInstalled(file, outer) || isInstalled(real(file), outer)) return false;
  const { shebang = "", runsToItsEnd, tree } = readShellScript(file, outer) ?? {};
  if (!tree || (how === "executed" && shebang && !SHELL_SHEBANG.test(shebang))) return false;

  const isSourced = how === "sourced";
  const [name, given] = [shortPath(file, outer.place), args.join("\0")];
  outer.failed.delete(file);
  inScript({ name, folder: outer.cwd, given, isSourced }, outer, (shell) => {
    const own = new Map([["BASH_SOURCE", [file]]]);
    if (!isSourced) own.set("0", [file]);
    if (args.length > 0) own.set("ARGV", args);
    if (how === "executed" && / -\w*e/.test(shebang)) shell.options.add("errexit");
    const follow = () => {
      shell.parsedScript(tree());
      if (runsToItsEnd && truthOf(tree(), shell) === false) outer.failed.add(file);
    };
    shell.withVariables(own, () => interruptible(true, follow));
  });
  return true;
}
