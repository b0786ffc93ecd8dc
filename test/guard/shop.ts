// A git repository with uncommitted work of every kind, and a way to run commands in it as the guard's extension does.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import fs from "node:fs";
import { inject } from "vitest";
import { parse } from "yaml";
import { fixture, type Project, project, rendered } from "../support/project.ts";
import * as engine from "./engine.ts";

const SET_UP = `git add -A && git commit -qm first
git checkout -qb spike && echo spiked > spike.txt && git add -A && git commit -qm spike && git checkout -q main
echo stashed >> test/index.test.ts && git stash -qm 'half an idea'
echo edited >> src/index.ts && echo notes > notes.md && mkdir uploads && printf '\\211PNG\\000' > uploads/a.png
echo KEY=closed > .env && mkdir dist cache && echo built > dist/app.js && echo slow > cache/model.bin`;

/** Runs shell text in a throwaway project, whose home folder is another. */
export const sh = (app: Project, command: string) =>
  spawnSync("bash", ["-c", command], { cwd: app.root, env: app.env, encoding: "utf8", input: "" });

/** The guard as generated. Its bundles would be most of every copy, so they are there only where Pi is. */
export function guardFiles(answers = {}) {
  const files = Object.entries(rendered({ modules: ["guard"], ...answers }));
  return Object.fromEntries(
    files.filter(([file]) => inject("hasPi") || !file.startsWith(".pi/lib/")),
  );
}

/** With no sample hooks, which would be most of git's folder. */
const GIT_INIT = "git init -qb main --template=; mkdir .git/hooks .git/info";
const repositories = new Map<string, ReturnType<typeof fixture>>();

/** A new repository with these files, after this script. The script runs once for the same files. */
export function repositoryOf(files: Record<string, string>, script: string, env = {}) {
  const key = hash("sha1", JSON.stringify([files, script, env]));
  if (!repositories.has(key)) {
    const make = (app: Project) => {
      for (const [file, text] of Object.entries(files)) app.write(file, text);
      const { status, stderr } = sh(app, `set -e; ${GIT_INIT}; ${script}`);
      if (status !== 0) throw new Error(stderr);
    };
    repositories.set(key, fixture(make));
  }
  const app = project();
  Object.assign(app.env, env);
  repositories.get(key)(app);
  // To git's index, a copy looks changed.
  spawnSync("git", ["update-index", "-q", "--refresh"], { cwd: app.root, env: app.env });
  return app;
}

export function shop({ git = true } = {}) {
  const files = {
    ...guardFiles(),
    ".gitignore": ".env\ndist\ncache\n",
    "src/index.ts": "one\n",
    "test/index.test.ts": "two\n",
  };
  const app = git ? repositoryOf(files, SET_UP) : project({ ...files, "notes.md": "notes\n" });
  return { ...app, ...guardOf(app) };
}

/** Every byte, mode, link and folder below a folder, but for git's own. */
export function diskOf(folder: string | Buffer, passedOver = /^\.git$/) {
  const names = fs.readdirSync(folder, "buffer").filter((name) => !passedOver.test(`${name}`));
  const entries = names.map((name) => {
    const file = Buffer.concat([Buffer.from(folder), Buffer.from("/"), name]);
    const found = fs.lstatSync(file);
    if (found.isSymbolicLink()) return [name.toString("latin1"), `-> ${fs.readlinkSync(file)}`];
    const content = found.isDirectory()
      ? diskOf(file, passedOver)
      : fs.readFileSync(file, "latin1");
    return [name.toString("latin1"), [found.mode.toString(8), content]];
  });
  return Object.fromEntries(entries);
}

const GIT_STATE = `for top in $(find . -name .git -prune | sort); do (cd "$top/.." && echo "$top" &&
git ls-files --stage -t && git --no-optional-locks status | grep -i -e merg -e new; git stash list --format='%H %gs' && git show-ref --head; git rev-list --all --count; git fsck --no-dangling) 2>&1; done`;

/** The working tree, with the index, the stash and the refs of each repository in it. */
export const stateOf = (app: Project) => [
  diskOf(app.root, /^\.(git|harness)$/),
  sh(app, GIT_STATE).stdout,
];

export const keptIn = async (app: Project) =>
  JSON.parse((await app.cli("undo", "--list", "--json")).stdout).entries;

/** One session of the guard. */
export function guardOf(app: Project, session = "one") {
  const place = engine.placeAt(app.root, app.root, app.env, parse);
  const rules = engine.rulesReader(app.root, parse);
  const checkpoints = new engine.Checkpoints(place, session);
  const bash = (command: string) => ({ toolCallId: "1", toolName: "bash", input: { command } });
  const ruling = (call) =>
    engine.judgeWithCheckpoint(call, rules(), place, (first) =>
      checkpoints.preview(engine.checkpointCall(call, first), rules()),
    );
  const begin = async (call) =>
    checkpoints.begin(engine.checkpointCall(call, await ruling(call)), rules());
  return {
    place,
    rules,
    checkpoints,
    begin: (command = "./job") => begin(bash(command)),
    finish: () => checkpoints.finish("1"),
    /** By the rules alone. */
    judge: (command: string) => engine.judgeCall(bash(command), rules(), place),
    /** With a look at what a checkpoint would hold. */
    async ruling(command: string) {
      const verdict = await ruling(bash(command));
      await checkpoints.finish();
      return verdict;
    },
    /** Runs a command that the guard allows, or with `yes` one that it asks about. Gives the guard's notice. */
    async guarded(command: string, { yes = false } = {}) {
      const verdict = await ruling(bash(command));
      if (verdict.decision !== (yes ? "ask" : "allow"))
        throw new Error(`${verdict.decision}: ${verdict.reason}`);
      await checkpoints.begin(engine.checkpointCall(bash(command), verdict), rules());
      sh(app, command);
      return checkpoints.finish("1");
    },
    /** The guard sees only that some program runs. */
    async script(text: string) {
      await begin(bash("./job"));
      sh(app, text);
      return checkpoints.finish("1");
    },
    kept: () => keptIn(app),
    state: () => stateOf(app),
  };
}
