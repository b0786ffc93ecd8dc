// The git side of /best-of. Nothing here moves HEAD, a branch, the stash or the user's index.
import fs from "node:fs";
import path from "node:path";
import { git, names } from "../shared/git.ts";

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

export class Worktrees {
  readonly root: string;
  /** The run's `code/` folder. */
  readonly folder: string;
  /** A project that is not the top of a repository gets one of its own, in the run. */
  readonly inGit: boolean;
  private readonly env: Record<string, string>;

  constructor(root: string, runFolder: string) {
    this.root = root;
    this.folder = path.join(runFolder, "code");
    const own = path.join(this.folder, "base.git");
    this.inGit = fs.existsSync(path.join(root, ".git")) && !fs.existsSync(own);
    this.env = this.inGit ? {} : { GIT_DIR: own, GIT_WORK_TREE: root };
  }

  at(name: string): string {
    return path.join(this.folder, name);
  }

  private atRoot(args: string[], env = {}, input?: string): Promise<string> {
    return git(args, { cwd: this.root, env: { ...this.env, ...env }, input });
  }

  /** A commit, on no branch, of the project as it is now, uncommitted work included. `isGuarded` files that git does not track stay out. */
  async snapshot(isGuarded: (file: string) => boolean): Promise<string> {
    fs.mkdirSync(this.folder, { recursive: true });
    if (!this.inGit) await this.atRoot(["init", "--quiet"]);
    const head = await this.atRoot(["rev-parse", "--verify", "HEAD"]).then(
      (hash) => [hash.trim()],
      () => [],
    );
    const tracked = names(await this.atRoot(["ls-files", "-z"]));
    const others = names(await this.atRoot(["ls-files", "-z", ...UNTRACKED]));
    const files = [...tracked, ...others.filter((file) => !isGuarded(file) && !file.endsWith("/"))];

    const index = { GIT_INDEX_FILE: this.at("base.index") };
    await this.atRoot(["read-tree", head[0] ?? "--empty"], index);
    const gone = names(await this.atRoot(["ls-files", "-z", "--deleted"], index));
    await this.atRoot(UPDATE_INDEX, index, [...gone, ...files].join("\0"));
    const tree = (await this.atRoot(["write-tree"], index)).trim();
    fs.rmSync(index.GIT_INDEX_FILE, { force: true });
    const parents = head.flatMap((hash) => ["-p", hash]);
    return (
      await this.atRoot(["commit-tree", "--no-gpg-sign", tree, ...parents, "-m", "best-of base"], {
        ...AUTHOR,
        ...COMMITTER,
      })
    ).trim();
  }

  async open(name: string, base: string): Promise<void> {
    await this.atRoot(["worktree", "add", "--quiet", "--detach", this.at(name), base]);
  }

  /** The candidate's work as a tree, whether or not it committed any. */
  async capture(name: string): Promise<string> {
    const cwd = this.at(name);
    // An inner repository is listed as a folder. It is no part of the diff, and is kept by `close`.
    const files = names(await git(["ls-files", "-z", "--cached", ...UNTRACKED], { cwd })).filter(
      (file) => !file.endsWith("/"),
    );
    await git(UPDATE_INDEX, { cwd, input: files.map((file) => `${file}\0`).join("") });
    return (await git(["write-tree"], { cwd })).trim();
  }

  /** Git writes the file itself, since a patch need not be UTF-8. */
  async saveDiff(base: string, tree: string, file: string): Promise<void> {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    await this.atRoot([...PATCH, `--output=${file}`, base, tree]);
  }

  async changes(base: string, tree: string): Promise<{ file: string; deleted: boolean }[]> {
    const fields = names(
      await this.atRoot(["diff-tree", "-r", "-z", "--no-renames", "--name-status", base, tree]),
    );
    return fields.flatMap((file, at) => (at % 2 ? { file, deleted: fields[at - 1] === "D" } : []));
  }

  /** All of it or none, to the working tree only. Throws if it does not fit. */
  async apply(diff: string): Promise<void> {
    await this.atRoot(["apply", "--whitespace=nowarn", diff]);
  }

  async exportTree(name: string, tree: string, folder: string): Promise<void> {
    await git(["read-tree", tree], { cwd: this.at(name) });
    await git(["checkout-index", "--all", "--force", `--prefix=${folder}/`], {
      cwd: this.at(name),
    });
  }

  /** Removes a worktree, after moving all that `saved` does not hold to `preserved/`: ignored files, late changes, inner repositories. */
  async close(name: string, saved: string): Promise<void> {
    const cwd = this.at(name);
    const list = async (...args: string[]) =>
      names(await git(["ls-files", "-z", ...args], { cwd, env }));
    // An index of its own: a killed worker may have left the worktree's locked.
    const env = { GIT_INDEX_FILE: `${cwd}.index` };
    await git(["read-tree", saved], { cwd, env });
    const inner = (await list("--stage"))
      .filter((line) => line.startsWith("160000"))
      .map((line) => line.slice(line.indexOf("\t") + 1));
    const unsaved = await list("--modified", "--others", "--directory", "--no-empty-directory");
    for (const file of new Set([
      ...unsaved,
      ...inner.filter((folder) => fs.existsSync(path.join(cwd, folder, ".git"))),
    ])) {
      const from = path.resolve(cwd, file);
      const to = path.resolve(this.at("preserved"), name, file);
      if (!fs.lstatSync(from, { throwIfNoEntry: false })) continue;
      fs.mkdirSync(path.dirname(to), { recursive: true });
      fs.renameSync(from, to);
    }
    fs.rmSync(env.GIT_INDEX_FILE, { force: true });
    await this.atRoot(["worktree", "remove", "--force", "--force", cwd]);
  }

  /** For worktrees that git no longer knows, as after the project was moved: each is kept whole. */
  abandon(): void {
    fs.mkdirSync(this.at("preserved"), { recursive: true });
    for (const name of this.opened()) {
      fs.rmSync(path.join(this.at(name), ".git"));
      fs.renameSync(this.at(name), this.at(`preserved/${name}-whole`));
    }
  }

  /** The candidates that are still open. */
  opened(): string[] {
    const entries = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return entries.filter(
      (name) => /^candidate-\d+$/.test(name) && fs.existsSync(path.join(this.at(name), ".git")),
    );
  }

  /** Closes those that are. `saved` names the tree that each one's diff holds. */
  async closeAll(base: string, saved = new Map<string, string>()): Promise<void> {
    for (const name of this.opened()) await this.close(name, saved.get(name) ?? base);
    if (!this.inGit) fs.rmSync(this.at("base.git"), { recursive: true, force: true });
  }
}
