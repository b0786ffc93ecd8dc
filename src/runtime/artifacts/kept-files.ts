// Files of a candidate that stay in the run, which lies inside the project.
import fs from "node:fs";
import path from "node:path";

/** What Vitest and Jest would collect even under `.harness/`, and what `node --test` would before Node 21. */
const COLLECTED =
  /(^|[/._-])(test|spec)\.[cm]?[jt]sx?$|(^|\/)(test-[^/]*|(test|__tests__|__mocks__)\/.*)\.[cm]?[jt]sx?$/;

/** Moves a file or a folder, which may lie on another disk. */
export function moveInto(from: string, to: string): void {
  const filter = (file: string) => {
    const kind = fs.lstatSync(file);
    return !kind.isSocket() && !kind.isFIFO();
  };
  fs.mkdirSync(path.dirname(to), { recursive: true });
  try {
    fs.renameSync(from, to);
  } catch {
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter });
    fs.rmSync(from, { recursive: true });
  }
}

/** Adds `.kept` to the name of each test file, so that the project's runner passes over it. */
export function hideTests(folder: string, inner = ""): void {
  if (!fs.existsSync(folder)) return;
  for (const entry of fs.readdirSync(path.join(folder, inner), { withFileTypes: true })) {
    const name = path.posix.join(inner, entry.name);
    const file = path.join(folder, name);
    if (entry.isDirectory() && entry.name !== ".git") hideTests(folder, name);
    else if (COLLECTED.test(name)) fs.renameSync(file, `${file}.kept`);
  }
}
