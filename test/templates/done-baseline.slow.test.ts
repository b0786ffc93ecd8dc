import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { changedSince, takeBaseline } from "../../src/runtime/done/baseline.ts";
import { changedFiles } from "../../src/shared/changed-files.ts";
import { project } from "../support/project.ts";

const COMMIT = "git add -A && git commit -qm x";
const PLACES = {
  "in git": [`git init -q && ${COMMIT}`, "."],
  "before the first commit": ["git init -q && git add clean", "."],
  "outside git": ["true", "."],
  "in a folder of a repository": [`cd .. && git init -q && ${COMMIT}`, "."],
  "in a folder that git ignores": ["cd .. && git init -q && echo app > .gitignore", "."],
  "in a repository inside the project": [`git init -q && ${COMMIT} && git init -q ..`, ".."],
};

function prepared(setUp) {
  const app = project({ clean: "one\n", dirty: "one\n", gone: "one\n" });
  const sh = (command) => execSync(command, { cwd: app.root, env: app.env });
  sh(`${setUp}; cd ${app.root}; echo two > dirty; echo new > 'new é'; rm gone; mkfifo pipe`);
  return { app, sh };
}

describe.each(Object.entries(PLACES))("%s", (_, [setUp, root]) => {
  test("a snapshot sees each change of content, and nothing else", async () => {
    const { app, sh } = prepared(setUp);
    const changes = {
      "touch -d 2001-01-01 clean dirty new*": false,
      "cp dirty x && mv x dirty": false,
      "mkdir -p .harness node_modules && echo x > .harness/a && echo x > node_modules/a": false,
      "echo six > dirty": true,
      "cp -p dirty x && echo ten > dirty && touch -r x dirty && rm x": true,
      "echo two > clean": true,
      "echo one > clean": true,
      "chmod +x dirty": true,
      "echo one > gone": true,
      "mv new* newer": true,
      "rm clean": true,
    };
    for (const [command, expected] of Object.entries(changes)) {
      const before = await takeBaseline(app.at(root));
      sh(command);
      expect((await changedSince(before)).length > 0, command).toBe(expected);
    }
  });
});

test("a commit neither hides a change nor makes one", async () => {
  const { app, sh } = prepared(PLACES["in git"][0]);
  const changes = {
    [COMMIT]: false,
    [`echo 2 > clean && ${COMMIT}`]: true,
    "git reset -q --soft HEAD~": false,
    "git stash -q": true,
  };
  for (const [command, expected] of Object.entries(changes)) {
    const before = await takeBaseline(app.root);
    sh(command);
    expect((await changedSince(before)).length > 0, command).toBe(expected);
  }
});

test("a file that was only touched is not among the changed files, and git's index is left alone", async () => {
  const { app, sh } = prepared(PLACES["in git"][0]);
  sh("touch -d 2001-01-01 clean");
  const index = app.read(".git/index");
  expect(await changedFiles(app.root)).toEqual([
    { file: "new é", how: "created" },
    { file: "dirty", how: "changed" },
    { file: "gone", how: "deleted" },
  ]);
  expect(app.read(".git/index")).toBe(index);
});
