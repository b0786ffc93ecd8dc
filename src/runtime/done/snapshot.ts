// Tells whether a project's files have changed since some moment, whatever changed them.
// In git only the uncommitted files are looked at. Outside git, all but those of dependencies and caches.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { changedFiles } from "../../shared/changed-files.ts";
import { attempt } from "../../shared/disk.ts";
import { git, headOrEmptyTree } from "../../shared/git.ts";

/** A snapshot reads this much, newest files first. Of the rest it knows only stamps, so there a touch is a change. */
const MOST_READ = { files: 2000, bytes: 32_000_000 };

const NOT_THE_WORK =
  /^(\.git|\.hg|\.svn|\.jj|\.harness|node_modules|\.?venv|__pycache__|\.\w*cache|\.tox|\.gradle)$/;

interface FileState {
  /** Differs after any write. */
  stamp: string;
  size: number;
  modified: number;
  hash?: string;
}

export interface Snapshot {
  root: string;
  /** What `files` differ from. Absent outside git. */
  commit?: string;
  /** By path from the root. A deleted file has no state. */
  files: Map<string, FileState | undefined>;
  /** Submodules and other repositories inside it, of which git names only the folder. */
  inner: Map<string, Snapshot>;
}

export async function takeSnapshot(root: string): Promise<Snapshot> {
  const commit = await commitOf(root);
  const snapshot: Snapshot = { root, commit, files: new Map(), inner: new Map() };
  for (const file of await listFiles(snapshot)) {
    const place = path.join(root, file);
    const state = stateOf(place);
    if (commit && !state && fs.existsSync(path.join(place, ".git")))
      snapshot.inner.set(file, await takeSnapshot(place));
    else snapshot.files.set(file, state);
  }

  const left = { ...MOST_READ };
  const newestFirst = [...snapshot.files].sort(
    ([, a], [, b]) => (b?.modified ?? 0) - (a?.modified ?? 0),
  );
  for (const [file, state] of newestFirst) {
    if (!state || state.size > left.bytes) continue;
    state.hash = hashOf(path.join(root, file));
    left.bytes -= state.size;
    if (--left.files === 0) break;
  }
  return snapshot;
}

/** `ignored` is the full path of a file that changes by itself, such as the session's. */
export async function hasChanged(before: Snapshot, ignored?: string): Promise<boolean> {
  const { root, files, inner } = before;
  const counts = (file: string) => path.join(root, file) !== ignored;
  // Against the commit of that moment, so a commit made since then hides nothing and adds nothing.
  const listed = await listFiles(before);
  if (listed.some((file) => !files.has(file) && !inner.has(file) && counts(file))) return true;
  for (const [file, state] of files) {
    if (!isSame(path.join(root, file), state) && counts(file)) return true;
  }
  for (const snapshot of inner.values()) {
    if (await hasChanged(snapshot, ignored)) return true;
  }
  return false;
}

/** None for a folder that a repository above it ignores: git would see no change there. */
async function commitOf(root: string): Promise<string | undefined> {
  const [head, ignoredAs] = await Promise.all([
    headOrEmptyTree(root).catch(() => undefined),
    fs.existsSync(path.join(root, ".git"))
      ? ""
      : git(["check-ignore", "."], { cwd: root }).catch(() => ""),
  ]);
  return ignoredAs ? undefined : head;
}

async function listFiles({ root, commit }: Snapshot): Promise<string[]> {
  if (!commit) return filesUnder(root);
  const touches = await changedFiles(root, commit);
  return touches
    .filter(({ file, how }) => how !== "created" || !file.split("/").some(isNotTheWork))
    .map(({ file }) => file.replace(/\/$/, ""));
}

const isNotTheWork = (name: string): boolean => NOT_THE_WORK.test(name);

function filesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    const entries = attempt(() => fs.readdirSync(path.join(root, folder), { withFileTypes: true }));
    for (const entry of entries ?? []) {
      if (isNotTheWork(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else files.push(folder + entry.name);
    }
  }
  return files;
}

/** None for what is neither a file nor a link. Reading a pipe would never end. */
function stateOf(file: string): FileState | undefined {
  const stat = attempt(() => fs.lstatSync(file));
  if (!stat?.isFile() && !stat?.isSymbolicLink()) return undefined;
  const { size, mtimeMs, ctimeMs } = stat;
  return { stamp: `${size} ${mtimeMs} ${ctimeMs}`, size, modified: mtimeMs };
}

function hashOf(file: string): string | undefined {
  return attempt(() => {
    const stat = fs.lstatSync(file);
    const content = stat.isSymbolicLink() ? fs.readlinkSync(file) : fs.readFileSync(file);
    return createHash("sha1").update(`${stat.mode} `).update(content).digest("hex");
  });
}

function isSame(file: string, before: FileState | undefined): boolean {
  const now = stateOf(file);
  if (now?.stamp === before?.stamp) return true;
  return !!before?.hash && now?.size === before.size && hashOf(file) === before.hash;
}
