// An audit that passes must have looked, and its advice must be good.
import fs from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { commit, extension, generated, repository } from "../support/survey.ts";

const ANSWERS = ".pi/harness.yaml";
const BASE = "version: 1\nname: app\nmodules: [conventions, plan]\nplan: { goal: Ship. }\n";

test.each([
  ["a new answer", `${BASE}commands: { test: make check }\n`, ".pi/APPEND_SYSTEM.md"],
  ["a new module", BASE.replace("plan", "plan, guard"), ".pi/damage-control-rules.yaml"],
  ["a module less", BASE.replace(", plan", ""), "PLAN.md"],
])(
  "%s that was never applied fails the audit, until update has run",
  async (_what, answers, file) => {
    const app = generated(BASE);
    app.write(ANSWERS, answers);
    const report = await audit(app, "--static");
    expect([report.code, report.faults]).toEqual([1, { [ANSWERS]: "broken" }]);
    expect(report.file(ANSWERS)).toMatchObject({
      code: "not-applied",
      reason: expect.stringContaining(file),
      next: "Run `npx create-harness update`.",
    });
    await app.cli("update", "--yes");
    expect((await audit(app, "--static")).faults).toEqual({});
  },
);

test("a comment, an edit, a first plan and a new test runner leave nothing to apply", async () => {
  const answers = BASE.replace("plan]", "plan, spec]");
  const app = generated(answers);
  app.write(ANSWERS, `# Ours.\r\n${answers.replace("Ship.", "Rest.")}`);
  app.write(".pi/APPEND_SYSTEM.md", "Be brief.\n");
  app.write("package.json", '{ "devDependencies": { "jest": "30" } }');
  expect((await audit(app, "--static")).faults).toEqual({});
  expect((await app.cli("update", "--dry-run")).stdout).toContain("spec-gate.ts");
});

test("nor does a change that was made in both the answers and the file", async () => {
  const app = generated(`${BASE}commands: { test: make old }\n`);
  for (const file of [ANSWERS, ".pi/APPEND_SYSTEM.md"]) app.edit(file, /make old/g, "make new");
  app.edit(".pi/APPEND_SYSTEM.md", /$/, "Be brief.\n");
  expect((await audit(app, "--static")).faults).toEqual({});
});

async function withHistory() {
  const app = await repository({
    "src/db.py": "",
    "AGENTS.md": "Queries are in src/db.py.",
    ".pi/models.json": "{}",
    ".pi/settings.json": "{}",
  });
  await commit(app);
  app.remove("src");
  await commit(app);
  return app;
}

test("a shallow clone is told that the search for stale references could not finish", async () => {
  const app = await withHistory();
  expect((await audit(app, "--static")).codes).toEqual(["untrusted", "stale-reference"]);
  app.write(".git/shallow", await app.git("rev-parse", "HEAD"));
  expect((await audit(app, "--static")).warnings.slice(1)).toEqual([
    { code: "incomplete", message: expect.stringContaining("git fetch --unshallow") },
  ]);
});

test.each([
  ["is slow", "exec sleep 30", "Raise --timeout"],
  ["fails", "echo 'fatal: dubious ownership' >&2; exit 128", "dubious ownership"],
])(
  "where git %s, each check that needs it says so, and claims nothing",
  async (_how, script, said) => {
    const app = await withHistory();
    app.write("../bin/git", `#!/bin/sh\ncase "$*" in *showSignature*) ${script};; esac\nexit 1\n`);
    fs.chmodSync(app.at("../bin/git"), 0o755);
    app.env.PATH = `${app.at("../bin")}:${app.env.PATH}`;
    const report = await audit(app, "--static", "--timeout", "0.3");
    expect(report.warnings.slice(1)).toEqual(
      Array(3).fill({ code: "incomplete", message: expect.stringContaining(said) }),
    );
    expect(report.faults).toEqual({ ".pi/models.json": "unknown" });
  },
);

test("the advice for a file of unknown use can be followed as it is written", async () => {
  const app = project({ ".pi/settings.json": "{}", ".pi/crew.yaml": "a: b" });
  const { next } = (await audit(app, "--static")).file(".pi/crew.yaml");
  app.write(ANSWERS, /`(.*)`/.exec(next)[1].replace("<its path>", ".pi/crew.yaml"));
  expect((await audit(app, "--static")).faults).toEqual({});
  expect((await app.cli("add", "plan", "--yes")).code).toBe(0);
  expect(Object.keys(app.tree(".pi/extensions"))).toEqual(["plan-injector.ts"]);
});

const GUARD = extension('pi.on("tool_call", ({ input }) => ({ block: input.path === ".env" }));');

test.each([
  ["works", { ".pi/extensions/guard.ts": GUARD }, /^$/],
  [
    "cannot load",
    { ".pi/extensions/guard.ts": `import "./gone.ts";${GUARD}` },
    /guard\.ts does not work/,
  ],
  [
    "needs a flag",
    { ".pi/modes/guard.ts": GUARD, Makefile: "go:\n\tpi -e .pi/modes/guard.ts" },
    /only a flag loads/,
  ],
  ["is only rules", { ".pi/damage-control-rules.yaml": "a: [" }, /has no guard extension/],
])("where the guard %s, the closing line does not advise Trust", async (_how, files, said) => {
  const { stderr } = await project(files).cli("audit", "--static");
  expect(stderr).toMatch(said);
  expect(stderr).not.toMatch(/trust/i);
});
