// PowerShell is not parsed. Each statement is cut into words and followed as the nearest Unix command.

import { isWindows } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { expandGlob, isGlob } from "../rules/glob.ts";
import { profileOf } from "../rules/paths.ts";
import { byName } from "./call.ts";
import { followCode } from "./code.ts";
import type { ShellState } from "./shell-state.ts";

const CMDLETS = byName({
  "remove-item ri rm del erase rd rmdir": "rm",
  "move-item mi move rename-item ren rni": "mv",
  "copy-item cpi copy": "cp",
  "set-content sc clear-content clc out-file new-item ni tee-object export-csv": "tee",
  "add-content ac": "tee -a",
  "get-content gc type select-string sls": "cat",
  "get-childitem gci dir get-item test-path": "ls",
  "set-location sl chdir push-location": "cd",
  "write-output write-host select-object sort-object measure-object format-table get-location":
    "echo",
  "invoke-expression iex": UNKNOWN,
  "invoke-sqlcmd": "sqlcmd",
});

export function followPowerShell(script: string, shell: ShellState): void {
  if (script.includes("]::")) followCode(script, shell);
  for (const statement of script.match(/(?:"[^"]*"|'[^']*'|[^;|&\n{}()])+/g) ?? []) {
    const tokens =
      statement
        .replace(/^\s*\$\w+\s*=|\d?>\s*\$null/g, "")
        .match(/"[^"]*"|'[^']*'|>>?|[^\s,>]+/g) ?? [];
    const [name = "", ...args] = tokens.flatMap((token) => toWords(token, shell));
    const redirect = args.findIndex((arg) => /^>>?$/.test(arg));
    if (redirect >= 0)
      shell.touch(args[redirect] === ">" ? "replace" : "write", args.splice(redirect).slice(1, 2));
    const program = CMDLETS.get(name.toLowerCase());
    if (!program) {
      if (name && !name.includes(UNKNOWN)) shell.run([name, ...args]);
      continue;
    }
    shell.activity.texts.push({
      kind: "command",
      text: program === "echo" ? name : statement.trim(),
    });
    const files = args.filter(
      (arg, at) => !arg.startsWith("-") && !/^-(value|pattern)$/i.test(args[at - 1] ?? ""),
    );
    const recursive = program === "rm" && args.some((arg) => /^(-r|\/s$)/i.test(arg)) ? ["-r"] : [];
    // With no file of its own, a delete takes its files from the pipe.
    shell.run([
      ...program.split(" "),
      ...recursive,
      ...(program === "rm" && files.length === 0 ? [UNKNOWN] : files),
    ]);
  }
}

function toWords(token: string, shell: ShellState): string[] {
  const word = token
    .replace(/^["']|["']$/g, "")
    .replace(/^~(?=[\\/]|$)|^\$HOME\b/i, () => profileOf(shell.place))
    .replace(/^\$PWD\b(\.Path\b)?/i, () => shell.cwd)
    .replace(/^\$env:(\w+)/i, (_, name) => shell.place.env[name.toUpperCase()] ?? UNKNOWN)
    .replaceAll("\\", "/")
    .replace(/\$[\w:.]+/g, UNKNOWN);
  const matches = isGlob(word) ? expandGlob(word, shell.cwd, true, isWindows() ? "i" : "") : [];
  return matches.length > 0 ? matches : [word];
}
