// Which branch is checked out, and which ones a push would update.
import type { Arguments } from "../../shared/arguments.ts";
import { child, isFolder, lstat, startOfText } from "../../shared/disk.ts";
import { gitList } from "../../shared/git.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { checkoutOf, sharedGitFolder } from "../rules/checkout.ts";
import { escapeRegExp } from "../rules/glob.ts";
import type { ShellState } from "../shell/shell-state.ts";

const PUSH_SETTINGS =
  "^(push\\.default|remote\\.(pushdefault|.*\\.push)|branch\\..*\\.(merge|(push)?remote))$";

/**
 * The default branch that a push `surely` updates, or `maybe` does where only a run would tell the branch.
 * `overrides` are the settings that `git -c` gives.
 */
export function reachesDefaultBranch(
  given: Arguments,
  overrides: string[],
  shell: ShellState,
): { remote: string; surely?: string; maybe?: string } {
  const { remote, branches } = pushed(given, overrides, shell);
  const named =
    symbolicRef(`refs/remotes/${remote}/HEAD`, shell) ??
    symbolicRef("refs/remotes/origin/HEAD", shell);
  const among = (some: string[]) =>
    (named ? [named] : ["main", "master"]).find((name) => some.some((one) => fits(one, name)));
  const known = branches.filter((branch) => !branch.includes(UNKNOWN));
  return { remote, surely: among(known), maybe: among(branches) };
}

const fits = (branch: string, name: string): boolean =>
  branch === name ||
  new RegExp(`^${branch.replaceAll(UNKNOWN, "*").split(/\*+/).map(escapeRegExp).join(".*")}$`).test(
    name,
  );

/** The branches are the remote's, and `*` in one is any text. */
function pushed(
  { operands: [target, ...typed], has }: Arguments,
  overrides: string[],
  shell: ShellState,
) {
  const settings = [
    ...(shell.cwd.includes(UNKNOWN)
      ? []
      : gitList(shell.cwd, ["config", "--get-regexp", PUSH_SETTINGS])),
    ...overrides.map((setting) => setting.replace("=", " ")),
  ];
  const all = (key: string) =>
    settings.flatMap((line) => (line.startsWith(`${key} `) ? line.slice(key.length + 1) : []));
  const last = (...keys: string[]) => keys.map((key) => all(key).at(-1)).find(Boolean);

  const current = currentBranch(shell);
  const remote =
    target ??
    last(`branch.${current}.pushremote`, "remote.pushdefault", `branch.${current}.remote`) ??
    "origin";
  if (has("--all --branches --mirror")) return { remote, branches: ["*"] };
  const mode = last("push.default") ?? "simple";
  const usual = mode === "matching" ? ":" : current;
  const implied = has("--tags") ? [] : [all(`remote.${remote}.push`), [usual]];
  const refspecs = [typed, ...implied].find((list) => list.length > 0) ?? [];
  const branches = refspecs.map((refspec) => {
    const [source = "", destination] = refspec.replace(/^\+/, "").split(":");
    if (destination !== undefined) return destination || source || "*";
    if (source === "HEAD" || source === "@") return current;
    return (/^(upstream|tracking)$/.test(mode) && last(`branch.${source}.merge`)) || source;
  });
  return { remote, branches: branches.map((branch) => branch.replace(/^(refs\/)?heads\//, "")) };
}

/** The branch that is checked out once the earlier commands of this call have run. */
export function currentBranch(shell: ShellState): string {
  // `git checkout a.ts` restores a file, and stays on its branch.
  const isFile = (word: string) => word === "." || !!lstat(shell.path(word))?.isFile();
  const moves = shell.activity.texts
    .filter(({ text }) => /^git (checkout|switch) (?!.*(-- |\|))/.test(text))
    .map(({ text }) =>
      text
        .split(" ")
        .slice(2)
        .filter((word) => !word.startsWith("-")),
    )
    .filter((operands) => !operands.some(isFile));
  const moved = moves.at(-1);
  return (moved ? moved[0] : symbolicRef("HEAD", shell)) ?? UNKNOWN;
}

/** The branch that a symbolic ref names. Git is started only where refs are not plain files. */
function symbolicRef(ref: string, { cwd }: ShellState): string | undefined {
  const own = cwd.includes(UNKNOWN) ? undefined : checkoutOf(cwd)?.gitFolder;
  if (!own) return;
  const shared = sharedGitFolder(own);
  const [target = ""] = isFolder(child(shared, "reftable"))
    ? gitList(cwd, ["symbolic-ref", "--quiet", ref])
    : [startOfText(child(ref === "HEAD" ? own : shared, ref))];
  return /^(?:ref: )?refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(target)?.[1];
}
