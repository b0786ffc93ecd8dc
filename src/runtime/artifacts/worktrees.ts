// The git side of /best-of. Nothing here moves HEAD, a branch, the stash or the user's index.
import fs from "node:fs";
import path from "node:path";
import { entries, real, resolve } from "../../shared/disk.ts";
import { git, splitOnNul } from "../../shared/git.ts";
import { isVirtualEnv } from "./dependencies.ts";
import { hideTests, moveInto } from "./kept-files.ts";
import { type Location, worktreeIn } from "./location.ts";

const AUTHOR = { GIT_AUTHOR_NAME: "best-of", GIT_AUTHOR_EMAIL: "best-of@example.invalid" };
const COMMITTER = { GIT_COMMITTER_NAME: "best-of", GIT_COMMITTER_EMAIL: "best-of@example.invalid" };
/** Without a .gitignore to say so, these would be copied into every candidate. */
const NEVER_COPIED = [".harness", "node_modules", ".venv", "__pycache__"];
const UNTRACKED = [
  "--others",
  "--exclude-standard",
  ...NEVER_COPIED.map((name) => `--exclude=${name}`),
];
const UPDATE_INDEX = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
const PATCH = ["diff-tree", "-r", "--binary", "--patch", "--no-renames"];

/** Leaves out installed packages, and an inner repository, which git lists as a folder. */
function sourceAmong(files: string[]): string[] {
  const environments = files
    .filter((file) => file.endsWith("/pyvenv.cfg"))
    .map((file) => file.slice(0, -"pyvenv.cfg".length));
  return files.filter(
    (file) =>
      !file.endsWith("/") &&
      !file.split("/").some((name) => NEVER_COPIED.includes(name)) &&
      !environments.some((folder) => file.startsWith(folder)),
  );
}

export class Worktrees {
  readonly root: string;
  /** The run's `code/` folder. */
  readonly folder: string;
  /** A project that is in no repository gets one of its own, in the run. */
  readonly inGit: boolean;
  private readonly location: Location;
  private readonly env: Record<string, string>;

  constructor(root: string, runFolder: string, location: Location) {
    this.root = root;
    this.location = location;
    this.folder = path.join(runFolder, "code");
    const own = path.join(this.folder, "base.git");
    this.inGit = fs.existsSync(path.join(location.top, ".git")) && !fs.existsSync(own);
    this.env = this.inGit ? {} : { GIT_DIR: own, GIT_WORK_TREE: location.top };
  }

  worktree(name: string): string {
    return this.location.away ? worktreeIn(this.location.away, name) : this.at(name);
  }

  /** The project's root in a worktree. */
  rootIn(name: string): string {
    return resolve(this.worktree(name), path.relative(real(this.location.top), real(this.root)));
  }

  /** Git names a file from the repository's top, and the harness from the project's root. */
  private fromRoot(file: string): string {
    const whole = path.join(real(this.location.top), file);
    return path.relative(real(this.root), whole).replaceAll(path.sep, "/");
  }

  at(name: string): string {
    return path.join(this.folder, name);
  }

  private atTop(args: string[], env = {}, input?: string): Promise<string> {
    return git(args, { cwd: this.location.top, env: { ...this.env, ...env }, input });
  }

  /** A commit, on no branch, of the project as it is now, uncommitted work included. `isGuarded` files that git does not track stay out. */
  async snapshot(isGuarded: (file: string) => boolean): Promise<string> {
    fs.mkdirSync(this.folder, { recursive: true });
    if (!this.inGit) await this.atTop(["init", "--quiet"]);
    const head = await this.atTop(["rev-parse", "--verify", "HEAD"]).then(
      (hash) => [hash.trim()],
      () => [],
    );
    const tracked = splitOnNul(await this.atTop(["ls-files", "-z"]));
    const others = splitOnNul(await this.atTop(["ls-files", "-z", ...UNTRACKED]));
    const files = [
      ...tracked,
      ...sourceAmong(others).filter((file) => !isGuarded(this.fromRoot(file))),
    ];

    const index = { GIT_INDEX_FILE: this.at("base.index") };
    await this.atTop(["read-tree", head[0] ?? "--empty"], index);
    const gone = splitOnNul(await this.atTop(["ls-files", "-z", "--deleted"], index));
    await this.atTop(UPDATE_INDEX, index, [...gone, ...files].join("\0"));
    const tree = (await this.atTop(["write-tree"], index)).trim();
    fs.rmSync(index.GIT_INDEX_FILE, { force: true });
    const parents = head.flatMap((hash) => ["-p", hash]);
    return (
      await this.atTop(["commit-tree", "--no-gpg-sign", tree, ...parents, "-m", "best-of base"], {
        ...AUTHOR,
        ...COMMITTER,
      })
    ).trim();
  }

  /** Every folder of a snapshot, from its top. */
  async folders(base: string): Promise<string[]> {
    return [
      ".",
      ...splitOnNul(await this.atTop(["ls-tree", "-r", "-d", "-z", "--name-only", base])),
    ];
  }

  async open(name: string, base: string): Promise<void> {
    await this.atTop(["worktree", "add", "--quiet", "--detach", this.worktree(name), base]);
    fs.mkdirSync(this.rootIn(name), { recursive: true }); // Git may hold none of its files.
  }

  /** The candidate's work as a tree, whether or not it committed any. An inner repository is left to `close`. */
  async capture(name: string, base: string): Promise<string> {
    const cwd = this.worktree(name);
    const present = splitOnNul(await git(["ls-files", "-z", "--cached", ...UNTRACKED], { cwd }));
    // Not the worker's index, to which `git add -A` may have added the dependencies.
    const env = { GIT_INDEX_FILE: `${cwd}.index` };
    await git(["read-tree", base], { cwd, env });
    const before = splitOnNul(await git(["ls-files", "-z"], { cwd, env }));
    const files = [...new Set([...before, ...sourceAmong(present)])];
    await git(UPDATE_INDEX, { cwd, env, input: files.map((file) => `${file}\0`).join("") });
    return (await git(["write-tree"], { cwd, env })).trim();
  }

  /** Git writes the file itself, since a patch need not be UTF-8. */
  async saveDiff(base: string, tree: string, file: string): Promise<void> {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    await this.atTop([...PATCH, `--output=${file}`, base, tree]);
  }

  async changes(base: string, tree: string): Promise<{ file: string; deleted: boolean }[]> {
    const fields = splitOnNul(
      await this.atTop(["diff-tree", "-r", "-z", "--no-renames", "--name-status", base, tree]),
    );
    return fields.flatMap((file, at) =>
      at % 2 ? { file: this.fromRoot(file), deleted: fields[at - 1] === "D" } : [],
    );
  }

  /** All of it or none, to the working tree only. Throws if it does not fit. */
  async apply(diff: string): Promise<void> {
    await this.atTop(["apply", "--whitespace=nowarn", diff]);
  }

  async exportTree(name: string, tree: string, folder: string): Promise<void> {
    const cwd = this.worktree(name);
    await git(["read-tree", tree], { cwd });
    await git(["checkout-index", "--all", "--force", `--prefix=${folder}/`], { cwd });
    hideTests(folder);
  }

  /** Removes a worktree, after moving all that `saved` does not hold to `preserved/`: ignored files, late changes, inner repositories. */
  async close(name: string, saved: string): Promise<void> {
    const cwd = this.worktree(name);
    const preserved = path.join(this.at("preserved"), name);
    const list = async (...args: string[]) =>
      splitOnNul(await git(["ls-files", "-z", ...args], { cwd, env }));
    // An index of its own: a killed worker may have left the worktree's locked.
    const env = { GIT_INDEX_FILE: `${cwd}.index` };
    await git(["read-tree", saved], { cwd, env });
    const inner = (await list("--stage"))
      .filter((line) => line.startsWith("160000"))
      .map((line) => line.slice(line.indexOf("\t") + 1));
    const unsaved = await list(
      "--modified",
      "--others",
      "--directory",
      "--no-empty-directory",
      "--exclude=node_modules",
    );
    for (const file of new Set([
      ...unsaved,
      ...inner.filter((folder) => fs.existsSync(path.join(cwd, folder, ".git"))),
    ])) {
      const from = path.resolve(cwd, file);
      if (fs.lstatSync(from, { throwIfNoEntry: false }) && !isVirtualEnv(from))
        moveInto(from, path.resolve(preserved, file));
    }
    hideTests(preserved);
    fs.rmSync(env.GIT_INDEX_FILE, { force: true });
    await this.atTop(["worktree", "remove", "--force", "--force", cwd]);
  }

  /** For worktrees that git no longer knows, as after the project was moved: each is kept whole. */
  abandon(): void {
    for (const name of this.opened()) {
      const whole = this.at(`preserved/${name}-whole`);
      fs.rmSync(path.join(this.worktree(name), ".git"), { force: true, recursive: true });
      moveInto(this.worktree(name), whole);
      hideTests(whole);
    }
    this.removeFolder();
  }

  /** The candidates that are still open. */
  opened(): string[] {
    const { away } = this.location;
    const found = entries(away ?? this.folder).map(({ name }) =>
      away ? `candidate-${name}` : name,
    );
    return found.filter(
      (name) =>
        /^candidate-\d+$/.test(name) &&
        fs.existsSync(path.join(this.worktree(name), away ? "." : ".git")),
    );
  }

  private removeFolder(): void {
    if (this.location.away) fs.rmSync(this.location.away, { recursive: true, force: true });
  }

  /** Closes those that are. `saved` names the tree that each one's diff holds. */
  async closeAll(base: string, saved = new Map<string, string>()): Promise<void> {
    for (const name of this.opened()) await this.close(name, saved.get(name) ?? base);
    if (!this.inGit) fs.rmSync(this.at("base.git"), { recursive: true, force: true });
    this.removeFolder();
  }
}
