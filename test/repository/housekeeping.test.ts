import fs from "node:fs";
import * as prettier from "prettier";
import { expect, test } from "vitest";
import { firstEditedFile } from "../../src/generate/plan/as-generated.ts";
import { HOUSEKEEPING } from "../../src/generate/plan/housekeeping.ts";
import { storeFolder } from "../../src/shared/store.ts";
import { generated } from "../support/pipeline.ts";
import { project } from "../support/project.ts";

const MINIMAL = { modules: ["guard"] };
const manifest = (devDependencies, scripts = {}) => JSON.stringify({ devDependencies, scripts });
const EVERY_TOOL = {
  ".markdownlint.json": "{}",
  ".gitignore": "lib/\n",
  "package.json": manifest({
    prettier: "3",
    "@biomejs/biome": "2",
    oxlint: "1",
    oxfmt: "0",
    eslint: "10",
  }),
  "eslint.config.js": "export default [];",
};
const written = (app) => HOUSEKEEPING.filter(app.exists).map((file) => file.slice(".pi/".length));

test.each([
  [{ "go.mod": "module app" }, []],
  [{ "package.json": manifest({ "eslint-config-prettier": "9" }) }, [".npmignore"]],
  [{ ".prettierrc.toml": "" }, [".prettierrc"]],
  [{ ".pre-commit-config.yaml": "hooks:\r\n  - id: prettier\r\n" }, [".prettierrc"]],
  [{ "biome.jsonc": "{}" }, ["biome.json"]],
  [{ "biome.json": '{ "$schema": "https://biomejs.dev/schemas/1.9.4/schema.json" }' }, []],
  [{ ".oxlintrc.json": "{}", ".oxfmtrc.json": "{}" }, [".oxlintrc.json", ".oxfmtrc.json"]],
  [{ ".eslintrc.json": "{}" }, []],
])("only what %j calls for is written", async (files, expected) => {
  expect(written(await generated(MINIMAL, files))).toEqual([
    ".gitignore",
    ".gitattributes",
    ...expected,
  ]);
});

test("update follows the project's tools as they come and go", async () => {
  const app = await generated(MINIMAL, { ".prettierrc": "{}" });
  app.remove(".prettierrc");
  app.write("biome.json", "{}");
  await app.update();
  expect(written(app)).toEqual([".gitignore", ".gitattributes", "biome.json"]);
});

test.each([
  [{ "package.json": manifest({ eslint: "^9.1.0" }) }, "eslint.config.js", "{ ignores: ["],
  [{ "package.json": manifest({ "@biomejs/biome": "1.9.4" }) }, "biome.json", '"ignore": ['],
  [
    { "package.json": manifest({}, { f: "prettier --config x.json ." }) },
    ".prettierignore",
    ".pi/",
  ],
  [
    { ".pre-commit-config.yaml": "- repo: https://github.com/crate-ci/typos" },
    "_typos.toml",
    "extend-exclude",
  ],
  [{ "pyproject.toml": "[tool.codespell]" }, ".codespellrc", "`skip`"],
  [{ Makefile: "# Mind the typos here.\n" }, "cspell.json", "ignorePaths"],
])(
  "where no file can do it, the line is printed until it is there: %j",
  async (files, config, line) => {
    const app = await generated(MINIMAL, { ...files, [config]: "" });
    expect((await app.preview()).warnings).toEqual([
      { code: "check-sees-harness", message: expect.stringContaining(line) },
    ]);
    app.write(config, ".pi/");
    expect((await app.preview()).warnings).toEqual([]);
  },
);

test("the user's lines and config files stay, and with no module left nothing else does", async () => {
  const theirs = {
    ".pi/.gitignore": Buffer.from("# caf\xE9\r\nnotes/\r\n", "latin1"),
    ".pi/.gitattributes": Buffer.from("\uFEFF*.png binary\n"),
    ".pi/.npmignore": Buffer.from("# create-harness: start\nmine\n"),
    ".pi/.prettierrc": Buffer.from("{}"),
    ".pi/biome.jsonc": Buffer.from("{}"),
  };
  const app = await generated(MINIMAL, { ...EVERY_TOOL, ...theirs });
  expect(app.read(".pi/.gitignore")).toContain("notes/\r\n# create-harness: start");
  expect(app.exists(".pi/biome.json")).toBe(false);
  expect((await app.update()).actions).toEqual({});

  await app.answer({ modules: [] });
  expect(HOUSEKEEPING.filter((file) => app.exists(file) && !(file in theirs))).toEqual([]);
  for (const [file, bytes] of Object.entries(theirs))
    expect(fs.readFileSync(app.at(file))).toEqual(bytes);
});

test("a changed config file of ours is replaced, and its copy is kept out of the checks", async () => {
  const app = await generated(MINIMAL, EVERY_TOOL);
  const ours = app.read(".pi/.prettierrc");
  app.edit(".pi/.prettierrc", "true", "false");
  await app.update();
  expect(app.read(".pi/.prettierrc")).toBe(ours);
  expect(app.read(".harness/backup/.pi/.prettierrc")).toContain("false");
  expect([app.read(".harness/.prettierrc"), app.read(".harness/.gitignore")]).toEqual([
    ours,
    "*\n",
  ]);
});

test("the folder that a run makes is kept out of the same checks", async () => {
  const app = await generated(MINIMAL, { ".prettierrc": "{}" });
  storeFolder(app.root);
  expect(app.tree(".harness")).toEqual({
    ".gitignore": "*\n",
    ".prettierrc": app.read(".pi/.prettierrc"),
  });
  expect((await app.update()).actions).toEqual({});
});

test("git marks the runtime, the lock and the housekeeping as generated, and nothing else", async () => {
  const app = await generated(
    {},
    { ...EVERY_TOOL, ".pi/lib/mine.ts": "", ".pi/.npmignore": "x\n" },
  );
  await app.git("init", "-q");
  const files = Object.keys(app.tree(".pi")).map((file) => `.pi/${file}`);
  const marked = (await app.git("check-attr", "linguist-generated", ...files)).match(
    /^.*(?=: ling.*: set$)/gm,
  );
  const isOurs = (file) => /lib\/|lock$/.test(file) || HOUSEKEEPING.includes(file);
  expect(marked).toEqual(files.filter((file) => isOurs(file) && !/mine|npmignore/.test(file)));
});

test("housekeeping is not audited and no departure", async () => {
  const app = project(EVERY_TOOL);
  await app.cli("--yes", "--preset", "minimal");
  expect(written(app)).toHaveLength(HOUSEKEEPING.length);
  const { files } = JSON.parse((await app.cli("audit", "--static", "--json")).stdout);
  expect(files.filter(({ path }) => HOUSEKEEPING.includes(path))).toEqual([]);
  expect(firstEditedFile(app.root)).toBeUndefined();
});

test("when Jest arrives, spec.ts takes another name, with its edits", async () => {
  const app = await generated({ modules: ["spec"] });
  app.edit(".pi/extensions/spec.ts", /$/, "// mine\n");
  app.write("package.json", manifest({ jest: "30" }));
  await app.update();
  expect(app.exists(".pi/extensions/spec.ts")).toBe(false);
  expect(app.read(".pi/extensions/spec-gate.ts")).toContain("// mine");
});

test.each([{}, { goal: `Fix *all* of __init__.py${" and more".repeat(12)}`, steps: ["a * b"] }])(
  "Prettier leaves the plan of %j alone",
  async (plan) => {
    const app = await generated({ modules: ["plan"], plan }, { ".prettierrc": "{}" });
    const options = { parser: "markdown", proseWrap: "always", tabWidth: 4 };
    expect(await prettier.format(app.read("PLAN.md"), options)).toBe(app.read("PLAN.md"));
  },
);
