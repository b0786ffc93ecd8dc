// Gives a candidate its own copy of what is installed in the project, with each path to the user's checkout
// rewritten to the candidate's. Through a link, packages would find the user's code, and an install would change theirs.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { escapeRegExp } from "../../guard/rules/glob.ts";
import {
  child,
  entries,
  isFolder,
  lstat,
  parentOf,
  real,
  resolve,
  within,
} from "../../shared/disk.ts";

/** Installers write absolute paths here: scripts and shims, and the .pth files and finders of editable installs. */
const HOLDS_PATHS =
  /\/(\.bin|(?<!\/node_modules\/.*)(bin|Scripts|site-packages))\/[^/]+$|\/(pyvenv\.cfg|direct_url\.json|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;
/** They are about Pi, git or the user, not about the code under test. */
const KEPT_VARIABLES = /^(HARNESS_|PI_|GIT_|HOME$)/;

export const isVirtualEnv = (folder: string): boolean => !!lstat(child(folder, "pyvenv.cfg"));

export class Dependencies {
  /** Each installed folder of the user's, and where the candidate has it. */
  readonly copies = new Map<string, string>();
  /** The same, and then the checkout itself. Earlier ones win. */
  private readonly moves: [from: string, to: string][];
  private readonly signal: AbortSignal | undefined;

  /** `folders` are those of the project's source, from `top`. */
  constructor(top: string, worktree: string, folders: string[], signal?: AbortSignal) {
    this.signal = signal;
    for (const folder of folders) {
      for (const { name } of entries(resolve(top, folder))) {
        const from = resolve(top, folder, name);
        if (name === "node_modules" ? isFolder(from) : isVirtualEnv(from))
          this.copies.set(from, resolve(worktree, folder, name));
      }
    }
    const hoisted = modulesAbove(top);
    if (hoisted) this.copies.set(hoisted, resolve(worktree, "../node_modules"));
    const active = process.env.VIRTUAL_ENV && resolve(process.env.VIRTUAL_ENV);
    if (active && isVirtualEnv(active) && ![...this.copies.keys()].map(real).includes(real(active)))
      this.copies.set(active, resolve(worktree, "../venv"));

    const linked = [...this.copies].map(([from, to]): [string, string] => [real(from), to]);
    this.moves = [...this.copies, ...linked, [top, worktree]];
  }

  /** Files that git tracks there stay as they are. Throws if the disk is full, or a path cannot be rewritten. */
  async install(): Promise<void> {
    for (const [from, to] of this.copies) await this.copyFolder(real(from), to);
  }

  /** For after the worker, which may have removed some. */
  async restore(): Promise<void> {
    for (const [from, to] of this.copies) {
      if (entries(to).length === 0 && isFolder(parentOf(to))) await this.copyFolder(real(from), to);
    }
  }

  /** The variables that lead into the user's checkout, such as PATH in an activated environment, rewritten. */
  env(): Record<string, string> {
    const rewrite = (entry: string) => {
      const moved = path.isAbsolute(entry) && this.moved(resolve(entry));
      return moved && lstat(moved) ? moved : entry;
    };
    const rewritten = Object.entries(process.env).flatMap(([name, value = ""]) => {
      const next = value.split(path.delimiter).map(rewrite).join(path.delimiter);
      return next === value || KEPT_VARIABLES.test(name) ? [] : [[name, next]];
    });
    return Object.fromEntries(rewritten);
  }

  /** A script or a command, with its paths rewritten. */
  rewritePaths(text: string): string {
    const targets = new Map(
      this.moves.toReversed().flatMap(([from, to]): [string, string][] => [
        [from, to],
        [path.normalize(from), path.normalize(to)],
        [pathToFileURL(from).href, pathToFileURL(to).href],
      ]),
    );
    const known = [...targets.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
    // Any other path may be the same place, reached through a link.
    const paths = `(?<![\\w./)}*~-])(?:(?:${known.join("|")})(?![^/\\\\\\s"':;)])|/(?!dev/|proc/)[^\\s"':;)]+)`;
    return text.replace(
      new RegExp(paths, "g"),
      (found) => targets.get(found) ?? this.moved(found) ?? found,
    );
  }

  /** The candidate's counterpart of a path, if it has one. */
  private moved(file: string): string | undefined {
    for (let start = file; start !== parentOf(start); start = parentOf(start)) {
      for (const form of [file, real(start) + file.slice(start.length)]) {
        const move = this.moves.find(([from]) => within(form, from));
        if (move) return move[1] + form.slice(move[0].length);
      }
    }
  }

  private async copyFolder(from: string, to: string): Promise<void> {
    this.signal?.throwIfAborted();
    const isNew = await fs.promises.mkdir(to, { recursive: true });
    const copies = (await fs.promises.readdir(from, { withFileTypes: true })).map(async (entry) => {
      const [source, target] = [child(from, entry.name), child(to, entry.name)];
      if (entry.isDirectory())
        return entry.name === "__pycache__" || this.copyFolder(source, target);
      if (!isNew && lstat(target)) return;
      if (entry.isSymbolicLink()) this.copyLink(source, target);
      else if (entry.isFile()) await this.copyFile(source, target);
    });
    // Nothing may still be writing when a failure has the worktree removed.
    for (const result of await Promise.allSettled(copies))
      if (result.status === "rejected") throw result.reason;
  }

  private copyLink(source: string, target: string): void {
    const aim = resolve(parentOf(source), fs.readlinkSync(source));
    const moved = this.moved(aim);
    const link = moved ? path.relative(parentOf(target), moved) || "." : aim;
    fs.symlinkSync(link, target, isFolder(source) ? "junction" : "file");
  }

  private async copyFile(source: string, target: string): Promise<void> {
    // A disk that can share the blocks does.
    await fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE);
    if (!HOLDS_PATHS.test(target)) return;
    const bytes = fs.readFileSync(target);
    if (bytes.includes(0)) {
      const isLauncher =
        target.endsWith(".exe") &&
        this.moves.some(([from]) => bytes.includes(path.normalize(from)));
      if (isLauncher) throw new Error(`${source} has the path of your checkout built in`);
      return;
    }
    const text = this.rewritePaths(bytes.toString());
    if (text === bytes.toString()) return;
    const { mode } = fs.statSync(target);
    fs.rmSync(target); // It may be read-only.
    fs.writeFileSync(target, text, { mode });
  }
}

/** The nearest that Node would find above the project. One in the home folder is no project's. */
function modulesAbove(folder: string): string | undefined {
  const parent = parentOf(folder);
  if (parent === folder || within(real(resolve(os.homedir())), parent)) return;
  const modules = child(parent, "node_modules");
  return isFolder(modules) ? modules : modulesAbove(parent);
}
