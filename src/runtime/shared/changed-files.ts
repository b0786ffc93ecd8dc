import { git, names } from "./git.ts";

export interface Touch {
  /** From the project's root. */
  file: string;
  how: "created" | "changed" | "deleted";
}

/** What git shows as uncommitted in a project. Outside git, nothing. */
export async function changedFiles(cwd: string): Promise<Touch[]> {
  const list = async (how: Touch["how"], ...args: string[]) =>
    (await git([...args, "-z"], { cwd }).then(names, () => [])).map((file) => ({ file, how }));
  const diff = ["diff", "HEAD", "--relative", "--no-renames", "--name-only"];
  const lists = await Promise.all([
    list("created", ...diff, "--diff-filter=A"),
    list("created", "ls-files", "--others", "--exclude-standard"),
    list("changed", ...diff, "--diff-filter=M"),
    list("deleted", ...diff, "--diff-filter=D"),
  ]);
  return lists.flat();
}
