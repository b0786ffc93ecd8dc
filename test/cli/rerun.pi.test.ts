import { describe, expect, test } from "vitest";
import { presetModules } from "../../src/generate/modules/catalog.ts";
import { inPackage } from "../../src/shared/package.ts";
import { audit, FILE } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { CLI, catalog, project, readTree } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";

const ANSWERS = ".pi/harness.yaml";
const append = (app, file, text) => app.write(file, app.read(file) + text);

describe("add, remove and list", () => {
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
    const mine = ".pi/extensions/my-extension.ts";
    expect((await audit(app, "--approve", "--only", mine)).file(mine)).toMatchObject({
      module: "yours",
      status: "built",
      evidence: "ran",
    });
  });
});

describe("update and diff", () => {
  async function conflicted() {
    const app = await generated({ modules: ["conventions"], conventions: ["Old."] });
    app.edit(FILE.conventions, "Old.", "Mine.");
    app.edit(ANSWERS, "Old.", "Theirs.");
    return app;
  }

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
    expect((await audit(app, "--static")).files.filter((file) => file.edited)).toEqual([]);
    expect((await audit(app, "--only", FILE.guard)).file(FILE.guard).evidence).toBe("ran");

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
