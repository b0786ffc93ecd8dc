import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { presetModules } from "../../src/generate/modules/catalog.ts";
import { inPackage } from "../../src/shared/package.ts";
import { audit, FILE } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { CLI, catalog, project, readTree } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";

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

  test("remove keeps an edited extension with the library that it imports, and says so", async () => {
    const app = await generated({ modules: ["tasks", "statusline"] });
    append(app, FILE.gate, "// mine\n");
    const { stdout } = await app.cli("remove", "tasks", "statusline", "--yes");
    expect(stdout).toMatch(/tilldone\.ts +keep: you edited it/);
    expect(app.exists(FILE.footer)).toBe(false);
    expect((await (await startPi(app)).pi.prompt("/tilldone")).handled).toBe(true);
    app.remove(FILE.gate);
    await app.update();
    expect(app.exists(".pi/lib")).toBe(false);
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

  test("adding the guard to a hand-written harness leaves all else byte for byte, and uses its rules", async () => {
    const {
      [FILE.guard]: _guard,
      [FILE.gate]: _sketch,
      ...files
    } = readTree(inPackage("test/fixtures/handwritten"));
    const app = project({
      ...files,
      [FILE.rules]: "noDeletePaths:\r\n- notes.txt\r\n",
      "notes.txt": "",
    });
    const before = app.tree();
    expect((await app.cli("add", "guard", "--yes")).code).toBe(0);
    await app.cli("update", "--yes");
    expect(app.tree()).toMatchObject(before);
    const added = Object.keys(app.tree()).filter(
      (file) => !(file in before) && !/^\.pi\/(lib\/|harness\.)/.test(file),
    );
    expect(added).toEqual([".pi/.gitattributes", ".pi/.gitignore", FILE.guard]);
    const { pi, model } = await startPi(app, { args: ["--model", "acme/plain"] });
    model.script({ call: "bash", args: { command: "rm *.txt" } });
    expect((await pi.prompt("Go.")).results[0].text).toContain("notes.txt");
    expect(app.exists("notes.txt")).toBe(true);
  });
});

describe("new", () => {
  const kinds = ["skill", "prompt", "lead", "chain", "agent", "extension"];

  test("each kind is the user's, design until it is filled in, and no placeholder reaches the model", async () => {
    const app = await generated({ modules: ["team"], leads: [] });
    const lock = app.read(".pi/harness.lock");
    for (const kind of kinds)
      expect((await app.cli("new", kind, `my-${kind}`, "--yes")).code).toBe(0);
    expect((await app.update()).actions).toEqual({});
    expect(app.read(".pi/harness.lock")).toBe(lock);

    const report = await audit(app, "--approve");
    expect(Object.values(report.faults), report.reasons).toEqual(kinds.map(() => "design"));
    const { pi, model } = await startPi(app);
    for (const prompt of [
      "/my-prompt go",
      "/skill:my-skill",
      "/lead my-lead go",
      "/chain my-chain go",
    ])
      await pi.prompt(prompt);
    expect(model.requests).toHaveLength(5);
    expect(JSON.stringify(model.requests)).not.toContain("TODO(harness)");

    app.edit(".pi/extensions/my-extension.ts", /TODO.*/, "Says that it is loaded.");
    expect((await audit(app, "--approve")).file(".pi/extensions/my-extension.ts")).toMatchObject({
      module: "yours",
      status: "built",
      evidence: "ran",
    });
  });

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

  test.each([
    ["later", [], "Mine.", 1],
    ["mine", ["Down"], "Mine.", 0],
    ["theirs", ["Down", "Down"], "Theirs.", 0],
  ])(
    "on a terminal a conflict is shown, and can be settled as %s",
    async (_choice, keys, words, code) => {
      const app = await conflicted();
      const { answer, see } = conversation(app, [process.execPath, CLI, "update"]);
      expect(await see("Where they differ")).toMatch(/-- Mine\.\n.*\+- Theirs\./);
      await answer("Where they differ", keys);
      await answer("Write these files?");
      await see(`[exit ${code}]`);
      expect(app.read(FILE.conventions)).toBe(`# Project: app\n\n- ${words}\n`);
    },
  );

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
  test("shows what is there, and for a new module asks only its own question", async () => {
    const app = await generated({ modules: ["conventions", "routing", "guard", "tools", "tasks"] });
    const { answer, see } = conversation(app, [process.execPath, CLI]);
    expect(await see("What next?")).toMatch(/guard +installed[\s\S]*plan +available/);
    await answer("What next?", ["Down"]);
    await answer("Modules to add", ["Space"]);
    await answer("The goal", "Ship it");
    await answer("Write these files?");
    await see("[exit 0]");
    expect(app.read("PLAN.md")).toContain("Ship it");
  });

  test("changes just the answers that the user picks", async () => {
    const app = await generated({ modules: ["conventions"], conventions: ["Old.", "Kept."] });
    const { answer, see } = conversation(app, [process.execPath, CLI]);
    await answer("What next?", ["Down", "Down"]);
    await answer("Answers to change", ["Down", "Space"]);
    await answer("Conventions to keep", ["Space"]);
    await answer("Another convention", "New.");
    await see(/◇.*Another convention\n.*New\./);
    await answer("Another convention");
    await answer("Write these files?");
    await see("[exit 0]");
    expect(app.read(FILE.conventions)).toBe("# Project: app\n\n- Kept.\n- New.\n");
  });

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

  test("a checkout with core.autocrlf shows no edits and updates cleanly", async () => {
    const { app } = await committed({ conventions: ["Old."] });
    await app.git("config", "core.autocrlf", "true");
    app.remove(".pi");
    await app.git("checkout", ".");
    expect(app.read(".pi/harness.lock")).toContain("\r\n");
    expect(JSON.parse((await app.cli("diff", "--json")).stdout)).toMatchObject({
      edits: [],
      update: [],
    });
    const report = await audit(app);
    expect([report.files.filter((file) => file.edited), report.file(FILE.guard).evidence]).toEqual([
      [],
      "ran",
    ]);

    expect((await app.answer({ conventions: ["New."] })).actions).toEqual({
      [FILE.conventions]: "update",
      [ANSWERS]: "update",
      ".pi/harness.lock": "update",
    });
    expect(
      [FILE.conventions, ANSWERS, ".pi/harness.lock"].filter((file) =>
        /[^\r]\n/.test(app.read(file)),
      ),
    ).toEqual([]);
  });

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

test("minimal, three edits, every module added, a convention changed: all edits are there and nothing is broken", async () => {
  const app = project();
  app.write("a.yaml", "version: 1\nconventions: [Use tabs.]\ncommands: { test: make test }\n");
  await app.cli("--answers", "a.yaml", "--preset", "minimal");
  append(app, FILE.conventions, "- My rule.\n");
  app.edit(FILE.rules, "noDeletePaths:\n", "$&  - mine.db # precious\n");
  app.edit(FILE.settings, "{\n", '{\n  "quietStartup": true,\n');
  for (const name of presetModules(catalog, "full"))
    expect((await app.cli("add", name, "--yes")).code, name).toBe(0);
  app.edit(ANSWERS, "Use tabs.", "Use spaces.");
  expect((await app.cli("update", "--yes")).code).toBe(0);

  expect(app.read(FILE.conventions)).toMatch(/Use spaces\.[\s\S]*My rule\./);
  expect(app.read(FILE.rules)).toContain("mine.db # precious");
  expect(JSON.parse(app.read(FILE.settings))).toMatchObject({
    quietStartup: true,
    theme: "app-dark",
  });
  const report = await audit(app);
  expect(report.summary, report.reasons).toMatchObject({
    broken: 0,
    missing: 0,
    stray: 0,
    unknown: 0,
  });
}, 300_000);
