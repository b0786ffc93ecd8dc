import { git, headOrEmptyTree, splitOnNul } from "./git.ts";

export interface ChangedFile {
  file: string;
  how: "created" | "changed" | "deleted";
}

/** An entry of `git diff --raw -z`: the old mode, the kind of change and the path. */
const RAW_CHANGE = /:(\d+) [^\0]* ([A-Z])\0([^\0]+)\0/g;
const SUBMODULE_MODE = "160000";

/** The files that differ from a commit, by default the last, each by its path from `cwd`. Outside git, nothing. */
export async function changedFiles(cwd: string, commit?: string): Promise<ChangedFile[]> {
  const ask = (...args: string[]) => git(args, { cwd }).catch(() => "");
  const base = commit ?? (await headOrEmptyTree(cwd).catch(() => undefined));
  if (!base) return [];
  const diff = ["diff", "-z", "--relative", "--no-renames"];
  const [raw, untracked] = await Promise.all([
    ask(...diff, "--raw", base, "--"),
    ask("ls-files", "-z", "--others", "--exclude-standard"),
  ]);
  const entries = [...raw.matchAll(RAW_CHANGE)];

  // With its index not refreshed, the diff also lists files that were only touched. These two go by content.
  const byContent = entries.some(([, , kind]) => kind === "M")
    ? [ask("ls-files", "-z", "--modified"), ask(...diff, "--name-only", "--cached", base, "--")]
    : [];
  const edited = new Set((await Promise.all(byContent)).flatMap(splitOnNul));
  const tracked = entries.flatMap(([, mode, kind, file = ""]): ChangedFile[] => {
    if (kind === "M" && mode !== SUBMODULE_MODE && !edited.has(file)) return [];
    return [{ file, how: kind === "A" ? "created" : kind === "D" ? "deleted" : "changed" }];
  });
  return [
    ...splitOnNul(untracked).map((file): ChangedFile => ({ file, how: "created" })),
    ...tracked,
  ];
}
