import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { generated } from "../support/pipeline.ts";

const SYSTEM = ".pi/APPEND_SYSTEM.md";
const RULES = ".pi/damage-control-rules.yaml";
const GATE = ".pi/extensions/tilldone.ts";
const SHARED = ".pi/lib/harness-shared.ts";
const LOCK = ".pi/harness.lock";
const swap = (from, to) => (text) => text.replace(from, to);

test("an edit and a changed answer meet in one text file", async () => {
  const app = await generated({ modules: ["conventions"], conventions: ["One.", "Two."] });
  app.write(SYSTEM, `${app.read(SYSTEM)}- Mine.\n`);
  await app.answer({ conventions: ["One.", "Second."] });
  expect(app.read(SYSTEM)).toBe("# Project: app\n\n- One.\n- Second.\n- Mine.\n");
  await app.answer({ conventions: ["One.", "Second.", "Third."] });
  expect(app.read(SYSTEM)).toBe("# Project: app\n\n- One.\n- Second.\n- Third.\n- Mine.\n");
});

test("YAML merges by key and entry, and keeps the user's comments, spacing and order", async () => {
  const app = await generated({ modules: ["guard"], guard: { noDelete: ["a.db", "b.db"] } });
  app.edit(RULES, "  - b.db\n", "  - b.db\n  # Why this one\n  - 'mine.db'    # really\n");
  const [, section] = /(# May only be read.\n.*\n)/.exec(app.read(RULES));
  app.write(RULES, `${app.read(RULES).replace(section, "")}${section}`);
  const before = app.read(RULES);
  expect(
    (await app.answer({ guard: { noDelete: ["b.db", "c.db"], readOnly: ["uv.lock"] } })).actions[
      RULES
    ],
  ).toBe("merge");

  const after = app.read(RULES);
  expect(parse(after).noDeletePaths.slice(-3)).toEqual(["b.db", "c.db", "mine.db"]);
  expect(after).toMatch(/readOnlyPaths:\n {2}- uv.lock\n$/);
  expect(before.split("\n").filter((line) => !after.split("\n").includes(line))).toEqual([
    "  - a.db",
    "readOnlyPaths: []",
  ]);
});

test("JSON merges by key, however the user has laid it out", async () => {
  const app = await generated({ modules: ["routing"], routing: { strong: "a/x", cheap: "a/y" } });
  app.write(
    ".pi/settings.json",
    JSON.stringify({ quietStartup: true, ...JSON.parse(app.read(".pi/settings.json")) }, null, 4),
  );
  await app.answer({ routing: { strong: "b/z" } });
  expect(app.read(".pi/settings.json")).toMatch(/^\{\n {4}"quietStartup": true,/);
  expect(JSON.parse(app.read(".pi/settings.json"))).toMatchObject({
    defaultProvider: "b",
    defaultModel: "z",
  });
  expect(JSON.parse(app.read(".pi/settings.json")).harness).toEqual({ strong: "b/z" });
});

test("one chain step changed by both is a conflict, not two steps", async () => {
  const chains = (prompt) => [{ name: "c", steps: [{ agent: "worker", prompt }] }];
  const app = await generated({ modules: ["chain"], chains: chains("Old") });
  app.edit(".pi/agents/c-chain.yaml", "prompt: Old", "prompt: Mine");
  expect((await app.answer({ chains: chains("New") })).actions[".pi/agents/c-chain.yaml"]).toBe(
    "conflict",
  );
});

test("line endings, a BOM and the file's mode are kept", async () => {
  const app = await generated({ modules: ["conventions"], conventions: ["One."] });
  app.write(SYSTEM, `\uFEFF${app.read(SYSTEM).replaceAll("\n", "\r\n")}`);
  fs.chmodSync(app.at(SYSTEM), 0o640);
  expect((await app.answer({ conventions: ["Two."] })).actions[SYSTEM]).toBe("update");
  expect(app.read(SYSTEM)).toBe("\uFEFF# Project: app\r\n\r\n- Two.\r\n");
  expect(fs.statSync(app.at(SYSTEM)).mode & 0o777).toBe(0o640);
});

test("a file that is not UTF-8 is never rewritten", async () => {
  const app = await generated({ modules: ["conventions"] });
  const latin = Buffer.from(`${app.read(SYSTEM)}\n\ncaf\xe9\n`, "latin1");
  app.write(SYSTEM, latin);
  expect((await app.answer({ description: "New" })).actions[SYSTEM]).toBe("conflict");
  expect(fs.readFileSync(app.at(SYSTEM))).toEqual(latin);
});

test("the plan and expertise are the user's after the first write", async () => {
  const app = await generated({
    plan: { goal: "First" },
    leads: [{ name: "db", lessons: ["First"] }],
  });
  const { actions } = await app.answer(
    { plan: { goal: "Second" }, leads: [{ name: "db", lessons: ["Second"] }] },
    { choose: () => "replace" },
  );
  expect(Object.keys(actions)).toEqual([".pi/harness.yaml"]);
  expect(app.read("PLAN.md")).toContain("First");
});

test("a deleted file stays deleted until its module is added again", async () => {
  const app = await generated({ modules: ["tasks"] });
  app.remove(GATE);
  app.remove(".pi/lib");
  app.release("tilldone.ts.hbs", swap("no task", "idle"));
  await app.update();
  await app.add("conventions");
  expect(app.exists(GATE)).toBe(false);
  await app.add("tasks");
  expect(app.read(GATE)).toContain('"idle"');
  expect(app.exists(SHARED)).toBe(true);
});

test("a new project name moves the tools file with its edits, so no tool is registered twice", async () => {
  const app = await generated({ modules: ["tools"], commands: { test: "make" } });
  app.edit(".pi/extensions/app-tools.ts", "export default", "// mine\nexport default");
  await app.answer({ name: "shop" });
  expect(Object.keys(app.tree(".pi/extensions"))).toEqual(["shop-tools.ts"]);
  expect(app.read(".pi/extensions/shop-tools.ts")).toMatch(/NAME = "shop"[\s\S]*\/\/ mine/);
});

describe("a conflict", () => {
  async function conflicted() {
    const app = await generated({ modules: ["tasks", "conventions"] });
    app.edit(GATE, '"no task"', '"my words"');
    app.write(GATE, `${app.read(GATE)}// my note\n`);
    app.release("tilldone.ts.hbs", (text) =>
      text.replace('"no task"', '"new words"').replace("There are no tasks.", "None."),
    );
    return { app, mine: app.read(GATE) };
  }

  test.each([
    ["mine", "my words", false],
    ["theirs", "new words", true],
  ])("settled as %s keeps both sides' other changes", async (choice, words, copied) => {
    const { app, mine } = await conflicted();
    await app.update({ choose: () => choice });
    for (const text of [words, "// my note", '"None."']) expect(app.read(GATE)).toContain(text);
    expect(
      app.exists(`.harness/backup/${GATE}`) && app.read(`.harness/backup/${GATE}`) === mine,
    ).toBe(copied);
    expect((await app.update()).actions).toEqual({});
  });

  test("is also an edit that uses a name which the template has dropped", async () => {
    const app = await generated({ modules: ["tasks"] });
    app.write(GATE, `${app.read(GATE)}export const mine = () => READING_TOOLS;\n`);
    app.release("tilldone.ts.hbs", swap(/READING_TOOLS/g, "FREE_TOOLS"));
    expect((await app.update()).actions[GATE]).toBe("conflict");
  });

  test("is also a merge by line that would not parse", async () => {
    const app = await generated({ modules: ["tasks"] });
    app.write(GATE, `${app.read(GATE)}const limit = 1;\n`);
    app.release("tilldone.ts.hbs", swap("const MODES", "const limit = 2;\nconst MODES"));
    expect((await app.update()).actions[GATE]).toBe("conflict");
  });
});

describe("a lock that is", () => {
  test.each([
    ["lost", (app) => app.remove(LOCK)],
    ["noise", (app) => app.write(LOCK, Buffer.from([0, 255, 10, 58]))],
    ["empty", (app) => app.write(LOCK, "")],
    ["cut off", (app) => app.write(LOCK, `${app.read(LOCK).slice(0, 3000)}\n"`)],
  ])("%s costs no user file, and is rebuilt", async (_state, damage) => {
    const app = await generated({ modules: ["conventions", "tasks", "plan"] });
    app.write(GATE, `${app.read(GATE)}// mine\n`);
    app.write("PLAN.md", "My plan\n");
    const before = app.tree();
    damage(app);
    expect((await app.update()).warnings.map((warning) => warning.code)).toEqual(["lock-rebuilt"]);
    expect(app.tree()).toEqual(before);
  });

  test("of a newer format is refused", async () => {
    const app = await generated({ modules: ["tasks"] });
    app.write(LOCK, "version: 3\nentries: []\n");
    await expect(app.update()).rejects.toThrow(/harness.lock:1:1 .*upgrade create-harness/);
  });
});

test("an edited file that outlived its module is merged again when the module comes back", async () => {
  const app = await generated({ modules: ["tasks"] });
  app.write(GATE, `${app.read(GATE)}// mine\n`);
  await app.answer({ modules: [] });
  expect((await app.update()).actions[GATE]).toBeUndefined();
  app.release("tilldone.ts.hbs", swap("no task", "idle"));
  await app.add("tasks");
  expect(app.read(GATE)).toMatch(/"idle"[\s\S]*\/\/ mine/);
});

test.each([
  [".pi/extensions/mine.ts", "../lib/harness-shared", {}],
  [".pi/extensions/mine/index.ts", "../../lib/harness-shared.js", {}],
  [
    "tools/mine.ts",
    "../.pi/lib/harness-shared.ts",
    { ".pi/settings.json": '{ "extensions": ["../tools/mine.ts"] }' },
  ],
])("a library stays while %s imports it as %s", async (file, specifier, others) => {
  const app = await generated(
    { modules: ["tasks"] },
    { [file]: `export { tell } from "${specifier}";`, ...others },
  );
  await app.answer({ modules: [] });
  expect([app.exists(GATE), app.exists(".pi/lib/harness-shared.ts")]).toEqual([false, true]);
});

test("rules that were there first take in a new answer under a key that they lack", async () => {
  const app = await generated(
    { modules: ["guard"] },
    { [RULES]: "noDeletePaths:\n  - mine.db\n---\n" },
  );
  await app.answer({ guard: { readOnly: ["uv.lock"], noDelete: ["x.db"] } });
  expect(parse(app.read(RULES))).toEqual({
    noDeletePaths: ["x.db", "mine.db"],
    readOnlyPaths: ["uv.lock"],
  });
});

test("a convention can be dropped from just above one that the user added", async () => {
  const app = await generated({ modules: ["conventions"], conventions: ["One.", "Two."] });
  app.write(SYSTEM, `${app.read(SYSTEM)}- Mine.\n`);
  await app.answer({ conventions: ["One."] });
  expect(app.read(SYSTEM)).toBe("# Project: app\n\n- One.\n- Mine.\n");
});
