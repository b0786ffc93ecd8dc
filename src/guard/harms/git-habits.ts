// The groups of `askBefore` that a team may choose: a push to the default branch, and the ways around git's hooks.
import { type Arguments, parseArguments } from "../../shared/arguments.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { reachesDefaultBranch } from "./branches.ts";
import { staysInScratch } from "./git-harms.ts";
import { noteHarm } from "./harms.ts";

const RUNS_HOOKS = /^(commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;
/** Variables as `NAME=value`: those that hook managers obey, and git's own for a setting. */
const SKIPS_HOOKS =
  /^((HUSKY|LEFTHOOK|HK)=(0|false)$|(SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|HK_SKIP_\w+|HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=(?!0?$)|GIT_CONFIG_\w+=.*core\.hooks[Pp]ath)/;
const HOOKS_PATH = /^core\.hooksPath(=|$)/i;

/** `overrides` are the settings that `git -c` gives. */
export function noteGitHabits(
  name: string,
  given: Arguments,
  args: string[],
  overrides: string[],
  shell: ShellState,
): void {
  const isPush = name === "push";
  if (!RUNS_HOOKS.test(name) && name !== "config") return;
  if (given.has("--dry-run --help -h") || (isPush && given.has("-n"))) return;
  if (staysInScratch(name, shell)) return;

  if (isPush) {
    const { remote, surely, maybe } = reachesDefaultBranch(given, overrides, shell);
    // In a script, an unknown argument is far more often a tag than a branch.
    const branch = surely ?? (shell.isInScript ? undefined : maybe);
    const does = `${surely ? "would" : "may"} update ${branch}, the default branch`;
    if (branch) noteHarm("default-branch", "git push", does, [remote, branch], shell);
  }

  // If the project's own script skips hooks, that is the project's choice.
  if (shell.isInScript) return;
  const means =
    name === "config" ? turnsHooksOff(given) : skipsHooks(name, given, args, overrides, shell);
  if (means)
    noteHarm("skip-hooks", `git ${name}`, `with ${means} skips the project's hooks`, [], shell);
}

function skipsHooks(
  name: string,
  { has }: Arguments,
  args: string[],
  overrides: string[],
  { variables }: ShellState,
): string | undefined {
  if (has("--no-verify")) return "--no-verify";
  // In `-uno` and `-Skey` the letters are a value. For a merge or a cherry-pick, -n means something else.
  const flags = args.map((arg) => arg.replace(/^(-[a-z]*?[uS]).*/, "$1"));
  const hasShortForm = parseArguments(flags, "-m --message -F -C -c -t").has("-n");
  if (hasShortForm && (name === "commit" || name === "am")) return "-n";
  if (overrides.some((setting) => HOOKS_PATH.test(setting))) return "core.hooksPath";
  return [...variables].find((pair) => SKIPS_HOOKS.test(pair.join("=")))?.[0];
}

/** To point the setting at a folder is how hooks are installed. */
function turnsHooksOff({ operands, has }: Arguments): string | undefined {
  const at = operands.findIndex((word) => HOOKS_PATH.test(word));
  const unsets = has("--unset --unset-all") || operands[0] === "unset";
  const isOff = unsets || /^(\/dev\/null|nul|)$/i.test(operands[at + 1] ?? "only read");
  return at >= 0 && isOff ? "no core.hooksPath" : undefined;
}
