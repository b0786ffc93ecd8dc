// From release 0.1, whose runtime was source files in .pi/lib/, and from 0.2, whose bundles exported everything.
import { describe, expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { FIRST_RELEASE, firstRelease } from "../support/release-0.1.ts";
import { secondRelease } from "../support/release-0.2.ts";

const LIMITS = ".pi/lib/limits.ts";
const JUDGE = ".pi/lib/guard/judge.ts";
const MINE = ".pi/extensions/mine.ts";
const BUNDLE = /^(harness|unbash)-[\w.-]+$/;
const formerFiles = (app) => Object.keys(app.tree(".pi/lib")).filter((file) => !BUNDLE.test(file));

test("with no edits, update gives the bytes of a new harness", async () => {
  const app = firstRelease();
  expect((await app.update()).code).toBe(0);
  const fresh = project({ ".env": "KEY=closed", "a.yaml": FIRST_RELEASE[".pi/harness.yaml"] });
  await fresh.cli("--answers", "a.yaml");
  const code = (tree) => Object.entries(tree).filter(([file]) => /^(lib|extensions)\//.test(file));
  expect(code(app.tree(".pi"))).toEqual(code(fresh.tree(".pi")));
  expect([app.exists(".harness"), (await app.update()).actions]).toEqual([false, {}]);
});

test("a clone whose ignore rules dropped lib/ gets its runtime", async () => {
  const app = firstRelease();
  app.remove(".pi/lib");
  expect(Object.values((await app.update()).actions)).not.toContain("absent");
  expect((await audit(app, "--static")).summary).toMatchObject({ broken: 0, missing: 0 });
});

test("edits to the owner's files stay, also on lines that the new templates wrap anew", async () => {
  const app = firstRelease();
  const edits = [
    [FILE.gate, 'DEFAULT_MODE: Mode = "on"', 'DEFAULT_MODE: Mode = "changes"'],
    [FILE.guard, "Do not try to reach the same end another way.", "Stop there."],
    [FILE.dispatch, "it cannot see this conversation", "it starts fresh"],
    [FILE.footer, "WARNING_PERCENT = 70", "WARNING_PERCENT = 50"],
    [".pi/extensions/artifacts.ts", "MOST_CANDIDATES = 8", "MOST_CANDIDATES = 3"],
    [FILE.rules, "  - ./.git/\n", "  - ./.git/\n  - mine.db\n"],
  ];
  for (const [file, from, to] of edits) app.edit(file, from, to);
  expect((await app.update()).code).toBe(0);
  for (const [file, , to] of edits) expect(app.read(file)).toContain(to);
  expect(formerFiles(app)).toEqual([]);
});

describe("changed limits", () => {
  test("move to dispatch.ts with their comments, once", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 7, // We are thrifty.");
    app.edit(LIMITS, "MAX_CONCURRENT = 8", "MAX_CONCURRENT = 2");
    await app.update();
    expect(app.read(FILE.dispatch)).toMatch(
      /turns: 7, \/\/ We are thrifty[\s\S]*\nconst MAX_CONCURRENT = 2;/,
    );
    expect([formerFiles(app), (await app.update()).actions]).toEqual([[], {}]);
    expect(app.read(`.harness/backup/${LIMITS}`)).toContain("turns: 7");
  });

  test("move under --force though the file has another edit, unless they need that", async () => {
    const [plain, tied] = [firstRelease(), firstRelease()];
    for (const app of [plain, tied]) app.write(LIMITS, `const FEW = 7;\n${app.read(LIMITS)}`);
    plain.edit(LIMITS, "turns: 100,", "turns: 7,");
    tied.edit(LIMITS, "turns: 100,", "turns: FEW,");
    expect(await refusal(plain)).toContain("limits.ts:1  is edited");
    for (const app of [plain, tied]) await app.update("--force");
    expect(plain.read(FILE.dispatch)).toContain("turns: 7,");
    expect(tied.read(FILE.dispatch)).toContain("turns: 100,");
  });

  test("move when the lock is lost and the team is replaced", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 7,");
    app.remove(".pi/harness.lock");
    await app.update();
    await app.cli("add", "team", "--force", "--yes");
    expect(app.read(FILE.dispatch)).toContain("turns: 7,");
  });

  test("that a team's module wrote outlast a conflict in dispatch.ts", async () => {
    const app = firstRelease();
    for (const file of [LIMITS, ".pi/harness.lock"]) app.edit(file, "turns: 100,", "turns: 7,");
    app.edit(FILE.dispatch, '(await import("../lib/in-child.ts")).setUpChild(pi)', "0");
    await app.update();
    await app.update("--force");
    expect(app.read(FILE.dispatch)).toContain("turns: 7,");
  });

  test("wait while dispatch.ts is in conflict, and move once that is settled by hand", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 7,");
    app.edit(FILE.dispatch, '(await import("../lib/in-child.ts")).setUpChild(pi)', "0");
    expect((await app.update()).code).toBe(1);
    expect(app.read(LIMITS)).toContain("turns: 7");

    const migrated = firstRelease();
    await migrated.update();
    app.write(FILE.dispatch, migrated.read(FILE.dispatch));
    await app.update();
    expect([app.read(FILE.dispatch), formerFiles(app)]).toEqual([
      expect.stringContaining("turns: 7,"),
      [],
    ]);
  });
});

test.each([
  ["emptied", ""],
  ["left with conflict markers", "<<<<<<< HEAD\n"],
])("a file in lib/ that was %s holds nothing back", async (_what, text) => {
  const app = firstRelease({ [JUDGE]: text });
  await app.update();
  expect([formerFiles(app), app.read(`.harness/backup/${JUDGE}`)]).toEqual([[], text]);
});

test("with its lock lost, its code stays as it is until a module is replaced", async () => {
  const app = firstRelease();
  app.remove(".pi/harness.lock");
  await app.update();
  expect([app.read(FILE.guard), app.read(JUDGE)]).toEqual([
    FIRST_RELEASE[FILE.guard],
    FIRST_RELEASE[JUDGE],
  ]);
  await app.cli("add", "guard", "--force", "--yes");
  expect(app.read(FILE.guard)).toContain("harness-guard-session.ts");
});

/** Runs `update`, which must refuse and change nothing. Gives what it says. */
async function refusal(app) {
  const before = app.tree();
  const { code, stderr } = await app.cli("update", "--yes");
  expect([code, app.tree()]).toEqual([2, before]);
  return stderr;
}

describe("any other edit in lib/", () => {
  test("stops the update at its line, until --force keeps a copy", async () => {
    const app = firstRelease();
    app.edit(JUDGE, "no rule stands against it", "my own words");
    const line = app.read(JUDGE).split("my own words")[0].split("\n").length;
    expect(await refusal(app)).toMatch(
      new RegExp(`judge.ts:${line}  is edited.*update --force`, "s"),
    );
    expect((await app.update("--force")).code).toBe(0);
    expect(formerFiles(app)).toEqual([]);
    expect(app.read(`.harness/backup/${JUDGE}`)).toContain("my own words");
  });

  test("is no edit if a formatter made it", async () => {
    const app = firstRelease();
    app.edit(JUDGE, /^( {2})+/gm, "\t");
    app.edit(".pi/lib/vendor/unbash.mjs", /\n$/, "\n\n");
    await app.update();
    expect(formerFiles(app)).toEqual([]);
  });
});

describe("an import of a former file", () => {
  test.each([
    [MINE, "../lib/text.ts", "../lib/"],
    [".pi/skills/mine/deep/run.mts", "../../../lib/text.ts", "../../../lib/"],
    [".pi/lib/mine.ts", "./text", "./"],
    ["scripts/mine.ts", "../.pi/lib/text.js", "../.pi/lib/"],
  ])("in %s stops the update, until it is as the message says", async (file, specifier, lib) => {
    const app = firstRelease({ [file]: `// Mine.\nexport { reply } from "${specifier}";` });
    const said = await refusal(app);
    expect(said).toContain(`${file}:2  .pi/lib/text.ts`);
    expect(said).toContain(`Import reply from ${lib}harness-shared.ts.`);
    app.edit(file, specifier, `${lib}harness-shared.ts`);
    expect([
      (await app.update()).code,
      formerFiles(app).filter((name) => name !== "mine.ts"),
    ]).toEqual([0, []]);
  });

  test("is none in a comment, among types, or in the project's own lib/", async () => {
    const app = firstRelease({
      [MINE]: `// import { reply } from "../lib/text.ts";
import type { Job } from "../lib/job.ts";
import { type Limits, Watch } from "../lib/limits.ts"; let watch: Watch;`,
      ".pi/skills/mine/bin/run.ts":
        'import "../lib/text.ts"; new URL("../lib/git.ts", import.meta.url);',
    });
    expect([(await app.update()).code, formerFiles(app)]).toEqual([0, []]);
  });

  test("in a file of ours that the user has kept names a command that gets past it", async () => {
    const app = firstRelease();
    app.edit(FILE.dispatch, '(await import("../lib/in-child.ts")).setUpChild(pi)', "0");
    await app.update();
    app.remove(`${FILE.dispatch}.conflict`);
    const [, command] = /`(add .*)`/.exec(await refusal(app));
    expect((await app.cli(...command.split(" "), "--yes")).code).toBe(0);
    expect(formerFiles(app)).toEqual([]);
  });

  test("in a file whose module is gone says that it may be deleted", async () => {
    const app = firstRelease({ [MINE]: 'import "../lib/text.ts";' });
    app.edit(
      ".pi/harness.lock",
      "\nfiles:\n",
      `\nfiles:\n  ${MINE}:\n    module: yours\n    text: x\n`,
    );
    expect(await refusal(app)).toContain(`${MINE}  is of a module that you removed`);
  });

  test("is found however it is written", async () => {
    const forms = [
      'require("../lib/text")',
      "import(`../lib/yaml`)",
      'import(/* @vite-ignore */ "../lib/job")',
      'import(new URL("../lib/git.ts", import.meta.url).href)',
      "import(`${process.cwd()}/.pi/lib/once.ts`)",
    ];
    const said = await refusal(firstRelease({ [MINE]: forms.join(";\n") }));
    expect(said.match(/(?<=mine\.ts:)\d/g)).toEqual(["1", "2", "3", "4", "5"]);
  });
});

describe("a harness of release 0.2", () => {
  test("whose lock is lost loses the bundles that this release lacks, with a copy", async () => {
    const undo = ".pi/lib/harness-undo.ts";
    const app = secondRelease();
    app.write(undo, `${app.read(undo)}export { git } from "./harness-shared.ts";\n`);
    app.remove(".pi/harness.lock");
    expect((await app.cli("update", "--yes")).code).toBe(0);
    expect([app.exists(undo), app.exists(`.harness/backup/${undo}`)]).toEqual([false, true]);
  });

  test("is told of a private name wherever the module has gone", async () => {
    const shared = '"../lib/harness-shared.ts"';
    const forms = [
      `function load() { return import(${shared}); } (await load()).lstat();`,
      `let s; async function use() { s ??= await import(${shared}); s.lstat(); }`,
      `const [s] = await Promise.all([import(${shared})]); s.lstat();`,
      `import s = require(${shared}); s.lstat();`,
      "(await import(`../lib/harness-shared.ts`)).lstat();",
      `import * as s from ${shared}; const use = ({ lstat }) => lstat(); use(s);`,
    ];
    const innocent = `import fs from "node:fs"; use(await import(${shared})).reply(); fs.lstat();`;
    const files = [...forms, innocent].map((text, index) => [`.pi/extensions/${index}.ts`, text]);
    const said = await refusal(secondRelease(Object.fromEntries(files)));
    expect(said.match(/\d(?=\.ts:1 {2}lstat)/g).sort()).toEqual(
      forms.map((_, index) => `${index}`),
    );
  });

  test("that imports a name which is not public is told each line, and nothing changes", async () => {
    const lines = [
      'import { lstat } from "../lib/harness-shared.ts"; lstat(".");',
      'import { findAgent as find } from "../lib/harness-shared"; find();',
      'export { WORKER } from "../lib/harness-team.ts";',
      'import * as rules from "../lib/harness-rules.ts"; rules.matchPath();',
      'const team = once(() => import("../lib/harness-team.ts")); const { leads } = await team();',
      "(await team()).chooseModel();",
      'import("../lib/harness-guard.ts").then((guard) => guard.judgeCommand());',
      'import "../lib/harness-undo.ts";',
      'import "../lib/harness-in-pi.ts";',
    ];
    const allowed = `import { once, type Limits, Handler } from "../lib/harness-shared.ts"; let h: Handler;
(await team()).dispatch().chooseModel; const other = { lstat: 1 }; other.lstat;`;
    const said = await refusal(secondRelease({ [MINE]: [...lines, allowed].join("\n") }));
    const told = said.match(/(?<=mine\.ts:)\d+/g).map(Number);
    expect(told.sort()).toEqual(lines.map((_, index) => index + 1));
    expect(said).toContain(
      "findAgent is no public name of harness-shared.ts. Import findAgent from ../lib/harness-team.ts.",
    );
  });
});
