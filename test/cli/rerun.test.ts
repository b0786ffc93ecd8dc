import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { audit, FILE } from "../support/audit.ts";
import { generated } from "../support/pipeline.ts";
import { CLI } from "../support/project.ts";

const ANSWERS = ".pi/harness.yaml";
const installed = (app) => parse(app.read(ANSWERS)).modules;
const append = (app, file, text) => app.write(file, app.read(file) + text);

describe("add, remove and list", () => {
  test("add brings in what a module needs, from any subfolder, and keeps the answers' comments", async () => {
    const app = await generated({ modules: ["conventions"] }, { "src/deep/a.txt": "" });
    app.edit(ANSWERS, "  - conventions\n", "  - conventions   # ours\n");
    expect(
      (await app.run(process.execPath, [CLI, "add", "Verifier", "--yes"], { cwd: "src/deep" }))
        .code,
    ).toBe(0);
    expect(app.read(ANSWERS)).toContain(
      "  - conventions   # ours\n  - guard\n  - team\n  - verifier\n",
    );
    const { modules } = JSON.parse((await app.cli("list", "--json")).stdout);
    expect(modules.filter((module) => module.installed).map((module) => module.name)).toEqual(
      installed(app),
    );
    expect((await app.cli("list")).stdout).toMatch(/^plan +available/m);
  });

  test("remove refuses while another module needs it", async () => {
    const app = await generated({ modules: ["verifier"] });
    const before = app.tree();
    const { code, stderr } = await app.cli("remove", "guard", "--yes");
    expect(stderr).toContain(
      "guard is needed by team, verifier. To take them out together: remove guard team verifier",
    );
    expect([code, app.tree()]).toEqual([2, before]);
    await app.cli("remove", "guard", "team", "verifier", "--yes");
    expect(Object.keys(app.tree())).toEqual([".pi/harness.lock", ANSWERS]);
  });

  test("with no terminal and no --yes they exit 2, but a dry run needs neither", async () => {
    const app = await generated({ modules: ["tasks"] });
    for (const args of [["add", "plan"], ["remove", "tasks"], ["update"], ["new", "skill", "x"]]) {
      expect(await app.cli(...args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("--yes"),
      });
    }
    expect((await app.cli("add", "plan", "--dry-run")).stdout).toMatch(/PLAN.md +create/);
    expect(app.exists("PLAN.md")).toBe(false);
  });
});

describe("new", () => {
  test.each([
    [["skill", "../up"], "must be letters"],
    [["prompt", "tree"], "taken by Pi"],
    [["extension", "app"], "taken by the project"],
    [["agent", "verifier"], "belongs to the verifier module"],
    [["agent", "mine"], "is already there"],
    [["theme", "x"], "skill, prompt, lead"],
  ])("%j is refused", async (args, message) => {
    const app = await generated({ modules: ["verifier"] }, { ".pi/agents/mine.md": "Mine." });
    const before = app.tree();
    expect(await app.cli("new", ...args, "--yes")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(app.tree()).toEqual(before);
  });
});

describe("update and diff", () => {
  async function conflicted() {
    const app = await generated({ modules: ["conventions"], conventions: ["Old."] });
    app.edit(FILE.conventions, "Old.", "Mine.");
    app.edit(ANSWERS, "Old.", "Theirs.");
    return app;
  }

  test("diff shows the user's changes and what update would do, and --dry-run is exact", async () => {
    const app = await generated({ modules: ["conventions", "tasks"], conventions: ["Old."] });
    append(app, FILE.gate, "// mine\n");
    app.edit(ANSWERS, "Old.", "New.");
    const before = app.tree();
    expect((await app.cli("diff")).stdout).toMatch(
      /tilldone.ts \(edited\)[\s\S]*\n\+\/\/ mine\n[\s\S]*APPEND_SYSTEM.md \(update\)[\s\S]*\n-- Old.\n\+- New.\n/,
    );
    const dry = JSON.parse((await app.cli("update", "--dry-run", "--json")).stdout);
    expect(app.tree()).toEqual(before);
    expect(JSON.parse((await app.cli("update", "--yes", "--json")).stdout)).toEqual({
      ...dry,
      dryRun: false,
    });
  });

  test("a conflict exits 1, and audit warns until it is settled", async () => {
    const app = await conflicted();
    expect((await app.cli("update", "--yes")).code).toBe(1);
    const open = await audit(app, "--static");
    expect([open.codes.includes("conflict"), open.faults]).toEqual([true, {}]);
    app.remove(`${FILE.conventions}.conflict`);
    expect((await audit(app, "--static")).codes).not.toContain("conflict");
    expect((await app.cli("update", "--yes")).code).toBe(0);
  });

  test("answers of a newer format are refused", async () => {
    const app = await generated({ modules: ["tasks"] });
    app.edit(ANSWERS, "version: 1", "version: 2");
    expect(await app.cli("update", "--yes")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("upgrade create-harness"),
    });
  });
});

describe("create-harness in a project that has a harness", () => {
  test("--answers replaces the keys that it has and keeps a copy, and --modules only adds", async () => {
    const app = await generated({
      modules: ["conventions"],
      description: "Kept",
      conventions: ["Old."],
    });
    app.write("a.yaml", "version: 1\nconventions: [New.]\n");
    await app.cli("--answers", "a.yaml", "--modules", "plan");
    expect(parse(app.read(ANSWERS))).toMatchObject({
      description: "Kept",
      conventions: ["New."],
      modules: ["conventions", "plan"],
    });
    expect(app.read(`.harness/backup/${ANSWERS}`)).toContain("Old.");
  });

  test("does not start from the defaults when only the answers are gone", async () => {
    const app = await generated({ modules: ["guard"], guard: { noDelete: ["x.db"] } });
    app.remove(ANSWERS);
    for (const args of [["init"], ["add", "plan"], ["update"]])
      expect((await app.cli(...args, "--yes")).code).toBe(2);
    expect(app.read(FILE.rules)).toContain("x.db");
  });
});

describe("under git", () => {
  async function committed(answers) {
    const app = await generated(answers);
    await app.git("init", "-qb", "main");
    const save = async () => [await app.git("add", "-A"), await app.git("commit", "-qm", "save")];
    await save();
    return { app, save };
  }

  test("after two branches each added a module, update repairs the merged lock", async () => {
    const { app, save } = await committed({ modules: ["conventions", "routing"] });
    await app.git("checkout", "-qb", "other");
    await app.add("tasks");
    append(app, FILE.gate, "// mine\n");
    await save();
    await app.git("checkout", "-q", "main");
    await app.add("statusline");
    await save();
    await app.run("git", ["merge", "other"]);
    expect(app.read(".pi/harness.lock")).toContain("<<<<<<<");
    expect((await app.cli("update", "--yes")).stderr).toMatch(
      /harness.yaml:\d+:1 +This is a git conflict marker/,
    );

    app.edit(ANSWERS, /^(<{7}|={7}|>{7}).*\n/gm, "");
    expect((await app.cli("update", "--yes")).code).toBe(0);
    const reference = await generated({
      modules: ["conventions", "routing", "tasks", "statusline"],
    });
    expect(app.read(".pi/harness.lock")).toBe(reference.read(".pi/harness.lock"));
    expect(app.read(FILE.gate)).toBe(`${reference.read(FILE.gate)}// mine\n`);
  });
});
