// Asks git what one of its own commands would discard: changes, staged work, a stash or a branch.
import type { Discard } from "../rules/activity.ts";
import { checkoutOf, gitBytes, gitList } from "../rules/checkout.ts";
import { child } from "../shared/disk.ts";

export interface StagedFile {
  kind: "staged";
  path: string;
  mode: string;
  object: string;
  repository: string;
}

export interface NamedCommit {
  kind: "stash" | "branch";
  /** Of a stash, its message. */
  name: string;
  object: string;
  repository: string;
}

type FileDiscard = Extract<Discard, { kind: "files" }>;

/** A line of `git status --porcelain=v2` for a changed file: both states, the index's mode and object, and the path. */
const CHANGED = /^1 (.)(.) \S+ \d+ (\d+) \d+ \w+ (\w+) (.*)/s;
const OTHER = /^(?:u(?: \S+){9}|([?!])) (.*)/s;

/** `files` may hold folders, where git ignores a whole one. */
export function uncommitted(discard: FileDiscard): { files: string[]; staged: StagedFile[] } {
  const { cwd, pathspecs, takes } = discard;
  const found = { files: [] as string[], staged: [] as StagedFile[] };
  const repository = checkoutOf(cwd)?.top;
  if (!repository) return found;
  const options = [
    `--untracked-files=${takes.includes("untracked") ? "all" : "no"}`,
    ...(takes.includes("ignored") ? ["--ignored=matching"] : []),
  ];
  const status = [
    "status",
    "-z",
    "--porcelain=v2",
    "--no-renames",
    "--ignore-submodules",
    ...options,
  ];
  for (const line of gitList(cwd, [...status, "--", ...pathspecs])) {
    const [, inIndex, , mode = "", object = "", changed] = CHANGED.exec(line) ?? [];
    const [, untracked, other] = OTHER.exec(line) ?? [];
    const path = child(repository, (changed ?? other ?? "").replace(/\/$/, ""));
    if (untracked || takes.includes("changed")) found.files.push(path);
    if (takes.includes("staged") && /[MAT]/.test(inIndex ?? "")) {
      found.staged.push({ kind: "staged", path, mode, object, repository });
    }
  }
  return found;
}

/** Oldest first, which is the order in which they go back. */
export function stashesOf(repository: string): NamedCommit[] {
  const lines = gitList(repository, ["stash", "list", "--format=%H %gs"]);
  return lines.map((line) => toCommit("stash", line, repository)).reverse();
}

export function branchesOf(repository: string): NamedCommit[] {
  const format = "--format=%(objectname) %(refname:lstrip=2)";
  const lines = gitList(repository, ["for-each-ref", format, "refs/heads"]);
  return lines.map((line) => toCommit("branch", line, repository));
}

function toCommit(kind: NamedCommit["kind"], line: string, repository: string): NamedCommit {
  const [object = "", name = ""] = line.split(/ (.*)/s);
  return { kind, name, object, repository };
}

/** The stashes and branches that these commands may drop. What they leave is sorted out afterwards. */
export function commitsAtRisk(discards: Discard[]): NamedCommit[] {
  const found = new Map<string, NamedCommit>();
  for (const discard of discards) {
    const repository = checkoutOf(discard.cwd)?.top;
    if (!repository || discard.kind === "files") continue;
    const commits =
      discard.kind === "stash"
        ? stashesOf(repository)
        : branchesOf(repository).filter(({ name }) => discard.names?.includes(name) ?? true);
    for (const commit of commits)
      found.set(`${commit.kind} ${commit.name} ${commit.object}`, commit);
  }
  return [...found.values()];
}

/** Whether git still has it, after the call. */
export function isStillInGit(commit: NamedCommit): boolean {
  const { kind, object, repository } = commit;
  if (kind === "stash") return stashesOf(repository).some((stash) => stash.object === object);
  const holders = ["for-each-ref", "--count=1", "--contains", object, "refs/heads", "refs/tags"];
  return gitList(repository, holders).length > 0;
}

/** The index's object for each path. */
export function indexOf(repository: string): Map<string, StagedFile> {
  const staged = gitList(repository, ["ls-files", "-z", "--stage"]).map((line) => {
    const [, mode = "", object = "", name = ""] = /^(\d+) (\w+) \d\t(.*)/s.exec(line) ?? [];
    const path = child(repository, name);
    return [path, { kind: "staged", path, mode, object, repository }] as const;
  });
  return new Map(staged);
}

/** The objects that only these commits hold, so that they outlive `git gc`. A closed file's content is left out. */
export function objectsOf(commits: NamedCommit[], isClosed: (file: string) => boolean): string[] {
  const [first] = commits;
  if (!first) return [];
  const { repository } = first;
  const going = commits.flatMap(({ kind, name }) => (kind === "branch" ? `--exclude=${name}` : []));
  const tips = commits.map(({ object }) => object);
  const lines = gitList(repository, [
    "rev-list",
    "--objects",
    ...tips,
    "--not",
    ...going,
    "--branches",
    "--tags",
  ]);
  return lines.flatMap((line) => {
    const [object = "", name] = line.split(/ (.*)/s);
    return name && isClosed(child(repository, name)) ? [] : object;
  });
}

export const packOf = (repository: string, objects: string[]): Buffer =>
  gitBytes(
    repository,
    ["pack-objects", "--stdout", "-q"],
    objects.map((object) => `${object}\n`).join(""),
  ) ?? Buffer.alloc(0);
