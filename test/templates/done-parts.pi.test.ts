import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { hasChanged, takeBaseline } from "../../src/runtime/done/baseline.ts";
import { excerpt } from "../../src/runtime/shared/excerpt.ts";
import { changedFiles } from "../../src/shared/changed-files.ts";
import { audit } from "../support/audit.ts";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";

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
      expect(await hasChanged(before), command).toBe(expected);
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
    expect(await hasChanged(before), command).toBe(expected);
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

test("an excerpt is bounded, and holds the first failures, the end and no secret", () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${"Ab1".repeat(20)}\n${"Cd2".repeat(20)}\nEf3=\n-----END`;
  const many = (line) => Array.from({ length: 5000 }, (_, n) => line + n).join("\r\n");
  const text = excerpt(
    `${many("a.py:1: warning ")}\nTypeError: first\n${many("error ")}\n${"😀".repeat(9999)}\n${key}\n1%\r100%\n`,
  );
  expect(text).toMatch(/\[…\]\nTypeError: first\nerror 0\n.*\n100%$/s);
  expect(text).not.toMatch(/Ab1|Cd2|Ef3|\r|warning 99/);
  expect(text.length).toBeLessThan(5000);
  expect(excerpt("short\n\nand whole\n")).toBe("short\n\nand whole");
});

const PACKAGE = { "package.json": '{"scripts":{"test":"vitest run","lint":"eslint ."}}' };
const ANSWERS = ".pi/harness.yaml";
const TOOLS = ".pi/extensions/app-tools.ts";

async function withDone(done) {
  const app = project(PACKAGE);
  await app.cli("--yes", "--modules", "tools,conventions");
  expect(app.read(ANSWERS)).not.toMatch(/^done:/m);
  app.write(ANSWERS, `${app.read(ANSWERS)}done: ${done}\n`);
  return app;
}

test("an unknown check is an error with its place, and done without its module is said", async () => {
  const app = await withDone("{ checks: [Lint, tset, build] }");
  const { code, stderr } = await app.cli("update", "--yes");
  expect(code).toBe(2);
  expect(stderr).toMatch(/harness\.yaml:\d+:24 .*tset is not in commands\. Did you mean test\?/);
  expect(stderr).toContain("build is not in commands. Add it there");
  app.edit(ANSWERS, ", tset, build", "");
  expect((await app.cli("remove", "tools", "--yes")).stdout).toMatch(/no\s+check\s+runs/);
});

test("audit proves the checks, and sees when they are never set up", async () => {
  const app = await withDone("{ checks: [lint, test] }");
  await app.cli("update", "--yes");
  const good = await audit(app);
  expect(good.faults, good.reasons).toEqual({});
  app.edit(TOOLS, "  checkWhenDone(", "  if (!process.pid) checkWhenDone(");
  expect((await audit(app, "--approve")).faults).toEqual({ [TOOLS]: "broken" });
});

test("the interview's last question offers it", async () => {
  const app = project(PACKAGE);
  const { answer, see } = conversation(app, [process.execPath, CLI, "--modules", "tools"]);
  await answer("Project name");
  await answer("Write these files?");
  await answer("Anything more?", ["Up", "Space"]);
  await see("[exit 0]");
  expect(app.read(TOOLS)).toMatch(
    /CHECKS.*\n {2}"lint": .*\n {2}"test": .*\n};\nconst RETRIES = 2/,
  );
});
