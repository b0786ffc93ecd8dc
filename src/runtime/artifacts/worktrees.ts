// The git side of /best-of. Nothing here moves HEAD, a branch, the stash or the user's index.
import fs from "node:fs";
import path from "node:path";
import { entries, real, resolve, slashed } from "../../shared/disk.ts";
import { type GitOptions, git, splitOnNul } from "../../shared/git.ts";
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

const listFiles = async (options: GitOptions, ...args: string[]): Promise<string[]> =>
  splitOnNul(await git(["ls-files", "-z", ...args], options));

/** The index, with these files as they are on disk, as a tree. */
async function writeTree(options: GitOptions, files: string[]): Promise<string> {
  await git(UPDATE_INDEX, { ...options, input: files.join("\0") });
  return (await git(["write-tree"], options)).trim();
}

export class Worktrees {
  readonly root: string;
  /** The run's `code/` folder. */
  readonly folder: string;
  /** A project that is in no repository gets one of its own, in the run. */
  readonly inGit: boolean;
  private readonly location: Location;
  private readonly top: GitOptions;

  constructor(root: string, runFolder: string, location: Location) {
    this.root = root;
    this.location = location;
    this.folder = path.join(runFolder, "code");
    const own = path.join(this.folder, "base.git");
    this.inGit = fs.existsSync(path.join(location.top, ".git")) && !fs.existsSync(own);
    const env = this.inGit ? undefined : { GIT_DIR: own, GIT_WORK_TREE: location.top };
    this.top = { cwd: location.top, env };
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
    return slashed(path.relative(real(this.root), whole));
  }

  at(name: string): string {
    return path.join(this.folder, name);
  }

  /** Git in a worktree, with an index of its own that holds `tree`. The worker's may be locked, or list the dependencies. */
  private async withIndexOf(name: string, tree: string): Promise<GitOptions> {
    const cwd = this.worktree(name);
    const options = { cwd, env: { GIT_INDEX_FILE: `${cwd}.index` } };
    await git(["read-tree", tree], options);
    return options;
  }

  /** A commit, on no branch, of the project as it is now, uncommitted work included. `isGuarded` files that git does not track stay out. */
  async snapshot(isGuarded: (file: string) => boolean): Promise<string> {
    const { top } = this;
    fs.mkdirSync(this.folder, { recursive: true });
    if (!this.inGit) await git(["init", "--quiet"], top);
    const head = (await git(["rev-parse", "--verify", "HEAD"], top).catch(() => "")).trim();
    const others = sourceAmong(await listFiles(top, ...UNTRACKED));
    const files = [
      ...(await listFiles(top)),
      ...others.filter((file) => !isGuarded(this.fromRoot(file))),
    ];

    const env = { ...top.env, ...AUTHOR, ...COMMITTER, GIT_INDEX_FILE: this.at("base.index") };
    const aside = { ...top, env };
    await git(["read-tree", head || "--empty"], aside);
    const tree = await writeTree(aside, [...(await listFiles(aside, "--deleted")), ...files]);
    fs.rmSync(env.GIT_INDEX_FILE, { force: true });
    const parents = head ? ["-p", head] : [];
    const committing = ["commit-tree", "--no-gpg-sign", tree, ...parents, "-m", "best-of base"];
    return (await git(committing, aside)).trim();
  }

  /** Every folder of a snapshot, from its top. */
  async folders(base: string): Promise<string[]> {
    const listed = await git(["ls-tree", "-r", "-d", "-z", "--name-only", base], this.top);
    return [".", ...splitOnNul(listed)];
  }

  async open(name: string, base: string): Promise<void> {
    await git(["worktree", "add", "--quiet", "--detach", this.worktree(name), base], this.top);
    fs.mkdirSync(this.rootIn(name), { recursive: true }); // Git may hold none of its files.
  }

  /** The candidate's work as a tree, whether or not it committed any. An inner repository is left to `close`. */
  async capture(name: string, base: string): Promise<string> {
    const present = await listFiles({ cwd: this.worktree(name) }, "--cached", ...UNTRACKED);
    const own = await this.withIndexOf(name, base);
    return writeTree(own, [...new Set([...(await listFiles(own)), ...sourceAmong(present)])]);
  }

  /** Git writes the file itself, since a patch need not be UTF-8. */
  async saveDiff(base: string, tree: string, file: string): Promise<void> {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    await git([...PATCH, `--output=${file}`, base, tree], this.top);
  }

  async changes(base: string, tree: string): Promise<{ file: string; deleted: boolean }[]> {
    const fields = splitOnNul(
      await git(["diff-tree", "-r", "-z", "--no-renames", "--name-status", base, tree], this.top),
    );
    return fields.flatMap((file, at) =>
      at % 2 ? { file: this.fromRoot(file), deleted: fields[at - 1] === "D" } : [],
    );
  }

  /** All of it or none, to the working tree only. Throws if it does not fit. */
  async apply(diff: string): Promise<void> {
    await git(["apply", "--whitespace=nowarn", diff], this.top);
  }

  async exportTree(name: string, tree: string, folder: string): Promise<void> {
    const own = await this.withIndexOf(name, tree);
    await git(["checkout-index", "--all", "--force", `--prefix=${folder}/`], own);
    hideTests(folder);
  }

  /** Removes a worktree, after moving all that `saved` does not hold to `preserved/`: ignored files, late changes, inner repositories. */
  async close(name: string, saved: string): Promise<void> {
    const cwd = this.worktree(name);
    const preserved = path.join(this.at("preserved"), name);
    const own = await this.withIndexOf(name, saved);
    const inner = (await listFiles(own, "--stage"))
      .filter((line) => line.startsWith("160000"))
      .map((line) => line.slice(line.indexOf("\t") + 1));
    const unsaved = await listFiles(
      own,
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
    fs.rmSync(`${cwd}.index`, { force: true });
    await git(["worktree", "remove", "--force", "--force", cwd], this.top);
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
