import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { loadCatalog } from "../../src/generate/modules/catalog.ts";
import { render } from "../../src/generate/render/render.ts";
import { PERSONAL, PERSONAL_TRACE } from "../../src/runtime/project/agent-folder.ts";
import { inPackage } from "../../src/shared/package.ts";
import { runInProcess } from "./cli-in-process.ts";
import { PATH } from "./programs.ts";

export const catalog = loadCatalog();
/** Read once, since a command that runs in this process changes TMPDIR for its time. */
const TEMP = fs.realpathSync(os.tmpdir());
export const CLI = inPackage("bin/harness.js");

/**
 * A folder that is removed when the test ends. It takes the first free number, not a random name:
 * Pi keys its cache of compiled extensions by path, so a path seen before starts it much sooner.
 */
export function tempFolder() {
  for (let slot = 0; ; slot++) {
    const folder = path.join(TEMP, `harness-test-${slot}`);
    try {
      fs.mkdirSync(folder, { mode: 0o700 });
    } catch (error) {
      if (error.code === "EEXIST") continue;
      throw error;
    }
    onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    return folder;
  }
}

export type Project = ReturnType<typeof project>;

/** A throwaway project with these files, and beside it a home folder and a Pi agent folder of its own. */
export function project(files: Record<string, string | Buffer> = {}, name = "app") {
  const base = tempFolder();
  const [root, home, tmp] = [name, "home", "tmp"].map((folder) => path.join(base, folder));
  const agent = path.join(home, ".pi/agent");
  for (const folder of [root, agent, tmp]) fs.mkdirSync(folder, { recursive: true });
  // As if the user had removed the personal guard, so that `init` installs none and Pi starts without it.
  fs.mkdirSync(path.join(agent, PERSONAL.data));
  fs.writeFileSync(path.join(agent, PERSONAL_TRACE), "");
  const at = (file: string) => path.resolve(root, file);

  const self = {
    root,
    home,
    agent,
    at,
    /** No credentials, and a PATH whose `node` can run its `pi`. */
    env: {
      PATH,
      HOME: home,
      TMPDIR: tmp,
      LANG: "C.UTF-8",
      PI_CODING_AGENT_DIR: agent,
      PI_OFFLINE: "1",
      NODE_COMPILE_CACHE: inPackage(".cache/compiled"),
      GIT_AUTHOR_NAME: "test",
      GIT_AUTHOR_EMAIL: "test@example.invalid",
      GIT_COMMITTER_NAME: "test",
      GIT_COMMITTER_EMAIL: "test@example.invalid",
    } as Record<string, string>,
    exists: (file: string) => fs.existsSync(at(file)),
    read: (file: string) => fs.readFileSync(at(file), "utf8"),
    remove: (file: string) => fs.rmSync(at(file), { recursive: true }),
    write(file: string, content: string | Buffer) {
      fs.mkdirSync(path.dirname(at(file)), { recursive: true });
      fs.writeFileSync(at(file), content);
    },
    /** Replaces text that must be there, so that a test cannot pass by changing nothing. */
    edit(file: string, from: string | RegExp, to: string) {
      const before = self.read(file);
      const after = before.replace(from, to);
      if (after === before) throw new Error(`${file} does not hold ${from}`);
      self.write(file, after);
    },
    /** Every file under a folder but for `.git`, as path to text. */
    tree: (folder = ".") => readTree(at(folder)),
    async run(command: string, args: string[], { cwd = ".", env = {} } = {}) {
      const child = spawn(command, args, {
        cwd: at(cwd),
        env: { ...self.env, ...env },
        stdio: ["ignore", "pipe", "pipe"],
      });
      const exited = new Promise<number | null>((resolve, reject) =>
        child.on("close", resolve).on("error", reject),
      );
      const [stdout, stderr, code] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        exited,
      ]);
      return { code, stdout, stderr };
    },
    /** Runs the CLI with no terminal: its source in this process, or the built one while that is busy. */
    cli: (...args: string[]) => self.cliIn(".", ...args),
    cliIn: (cwd: string, ...args: string[]) =>
      runInProcess(args, at(cwd), self.env) ?? self.run(process.execPath, [CLI, ...args], { cwd }),
    async git(...args: string[]) {
      const { code, stdout, stderr } = await self.run("git", args);
      if (code !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}${stdout}`);
      return stdout.trim();
    },
  };
  for (const [file, content] of Object.entries(files)) self.write(file, content);
  return self;
}

/** The project, for a user who never had the personal guard. `init` and `update` install it. */
export function newcomer(app = project()) {
  app.remove(path.join(app.agent, PERSONAL.data));
  return app;
}

/** The files for these answers, without the answers file and the lock. */
export function rendered(answers = {}): Record<string, string> {
  const files = render({ version: 1, name: "app", ...answers }, catalog);
  return Object.fromEntries(files.map((file) => [file.path, file.text]));
}

/** A project that holds them. */
export const harness = (answers = {}, files: Record<string, string | Buffer> = {}) =>
  project({ ...rendered(answers), ...files });

export function readTree(folder: string): Record<string, string> {
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => !/^\.git(\/|$)/.test(file) && fs.lstatSync(path.join(folder, file)).isFile());
  return Object.fromEntries(
    files.sort().map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]),
  );
}

/**
 * Runs `make` for the first project only, and gives later ones a copy of what it left in the project's folder.
 * That suits files and a git repository, but nothing that holds the project's own path.
 */
export function fixture(make: (app: Project) => void) {
  let entries: { file: string; mode: number; content?: Buffer; target?: string }[] | undefined;
  return (app = project()) => {
    if (!entries) {
      make(app);
      entries = listEntries(app.root);
      return app;
    }
    for (const { file, mode, content, target } of entries) {
      if (content) fs.writeFileSync(app.at(file), content, { mode });
      else if (target) fs.symlinkSync(target, app.at(file));
      else fs.mkdirSync(app.at(file), { mode, recursive: true });
    }
    return app;
  };
}

function listEntries(folder: string, below = "") {
  return fs.readdirSync(path.join(folder, below)).flatMap((name) => {
    const [file, full] = [path.join(below, name), path.join(folder, below, name)];
    const found = fs.lstatSync(full);
    const { mode } = found;
    if (found.isDirectory()) return [{ file, mode }, ...listEntries(folder, file)];
    return found.isFile()
      ? { file, mode, content: fs.readFileSync(full) }
      : { file, mode, target: fs.readlinkSync(full) };
  });
}
