// A harness in a project with today's real formatters, linters and test runners, and in a clone of it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";

/** Each set is installed once, in a folder of its own, since their versions clash. */
const TOOLS = {
  current: {
    "@biomejs/biome": "2.6.11",
    "@eslint/js": "^10.0.0",
    "@types/node": "^26.6.12",
    "@types/react": "^19.3.3",
    "@types/react-dom": "^19.3.0",
    "@vitejs/plugin-react": "^6.3.1",
    eslint: "10.17.0",
    jest: "^30.0.0",
    oxfmt: "0.83.0",
    oxlint: "1.99.0",
    prettier: "3.10.3",
    react: "^19.3.1",
    "react-dom": "^19.3.1",
    typescript: "~7.0.2",
    vite: "^8.4.3",
    vitest: "^4.1.12",
  },
  older: {
    "@biomejs/biome": "1.9.4",
    "@eslint/js": "9.39.5",
    eslint: "9.39.5",
    "eslint-plugin-react-hooks": "7.1.1",
    "eslint-plugin-react-refresh": "0.5.8",
    typescript: "5.9.3",
    "typescript-eslint": "8.77.0",
  },
};
const folderOf = (set) => inPackage(`.cache/checks/${set}`);

beforeAll(() => {
  for (const [set, dependencies] of Object.entries(TOOLS)) {
    fs.mkdirSync(folderOf(set), { recursive: true });
    fs.writeFileSync(path.join(folderOf(set), "package.json"), JSON.stringify({ dependencies }));
    const flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--loglevel=error"];
    const PATH = [inPackage(".cache/bin"), process.env.PATH].join(path.delimiter);
    execFileSync("npm", ["install", ...flags], {
      cwd: folderOf(set),
      env: { ...process.env, PATH },
    });
  }
}, 600_000);

/** A committed create-vite project that has a set of tools, and a way to run them. */
async function viteProject(set, files) {
  const app = project();
  const createVite = inPackage("node_modules/create-vite/index.js");
  await app.run("node", [createVite, ".", "--template", "react-ts", "--no-interactive"]);
  const manifest = { ...JSON.parse(app.read("package.json")), devDependencies: TOOLS[set] };
  app.write("package.json", JSON.stringify(manifest));
  for (const [file, text] of Object.entries(files)) app.write(file, text);
  fs.symlinkSync(path.join(folderOf(set), "node_modules"), app.at("node_modules"));
  app.env.PATH = `${app.at("node_modules/.bin")}${path.delimiter}${app.env.PATH}`;
  await app.git("init", "-q");

  async function check(line) {
    const { code, stdout, stderr } = await app.run("sh", ["-c", line], { env: { NO_COLOR: "1" } });
    const lines = `${stdout}\n${stderr}`.split("\n");
    const lasting = lines.filter((one) => !/^(Checked \d+|Finished in) /.test(one));
    return { code, lines: lasting.sort() };
  }
  return { ...app, check };
}

/** Commits and clones, and in the clone tries the guard and audits live. */
async function expectCloneToWork(app) {
  await app.git("add", "-A");
  await app.git("commit", "-qm", "Add the harness");
  const clone = project();
  await clone.git("clone", "-q", app.root, ".");
  clone.write(".env", "TOKEN=hunter2\n");

  const { pi, model } = await startPi(clone, { args: ["--model", "acme/plain"] });
  model.script({ call: "read", args: { path: ".env" } });
  const [result] = (await pi.prompt("Go.")).results;
  expect(result).toMatchObject({
    isError: true,
    text: expect.stringContaining("Blocked by the guard"),
  });

  const { mode, summary, files } = JSON.parse((await clone.cli("audit", "--json")).stdout);
  expect([mode, summary.broken, summary.missing]).toEqual(["live", 0, 0]);
  expect((await clone.cli("update", "--yes")).stdout).toContain("Nothing to change.");
  return files;
}

test("a create-vite project's checks give the same results with a harness, and its clone works", async () => {
  const app = await viteProject("current", {
    ".editorconfig": "[*]\nindent_style = tab\n",
    ".prettierrc": '{ "semi": false, "proseWrap": "always" }',
    "biome.json": "{}",
    "eslint.config.js": 'export default [{ rules: { quotes: ["error", "single"] } }];',
    "src/sum.test.js": "debugger;",
  });
  // Each says something of the project's own files, so none is the same by failing to run.
  const checks = {
    "prettier --list-different .": "src/App.tsx",
    "biome check --reporter=summary": "src/App.tsx",
    "oxlint --format unix -D pedantic": "src/sum.test.js",
    "oxfmt --list-different": "src/App.tsx",
    "eslint .": "eslint.config.js",
    "tsc -p tsconfig.app.json --listFiles && tsc -b": "src/App.tsx",
    "vitest list --filesOnly": "src/sum.test.js",
    "jest --listTests": "src/sum.test.js",
    // The plan and the workflow lie outside .pi/.
    "npm pack --dry-run --json | grep path | grep -v -e PLAN.md -e .github": "src/App.tsx",
  };
  const runAll = () => Promise.all(Object.keys(checks).map(app.check));
  const before = await runAll();
  expect(before.map(({ lines }) => lines.join("\n"))).toEqual(
    Object.values(checks).map((sign) => expect.stringContaining(sign)),
  );

  expect((await app.cli("--yes", "--preset", "full")).stdout).not.toContain("reads no config");
  app.write(".pi/extensions/statusline.ts", 'debugger; let   a = "edited"\n');
  await app.cli("add", "statusline", "--force", "--yes");
  expect(app.exists(".harness/backup/.pi/extensions/statusline.ts")).toBe(true);
  expect(await runAll()).toEqual(before);

  const files = await expectCloneToWork(app);
  expect(files.find(({ path }) => path === ".pi/extensions/spec-gate.ts").evidence).toBe("ran");
}, 300_000);

test("ESLint 9 finds nothing in our code, and the printed line settles Biome 1", async () => {
  const app = await viteProject("older", {
    "biome.json": "{}",
    "eslint.config.js": `
      import js from "@eslint/js";
      import hooks from "eslint-plugin-react-hooks";
      import refresh from "eslint-plugin-react-refresh";
      import ts from "typescript-eslint";
      export default [
        js.configs.recommended, ...ts.configs.recommended, hooks.configs.flat.recommended, refresh.configs.vite,
      ];`,
  });
  const biome = "biome check --reporter=summary --max-diagnostics=none | grep -c -e src/ -e .pi/";
  const before = await app.check(biome);
  const { stdout } = await app.cli("--yes", "--preset", "full");
  expect(stdout).toContain('{ ignores: ["**/.pi/"');

  const linted = JSON.parse((await app.run("eslint", ["--format", "json", ".pi"])).stdout);
  expect(linted.length).toBeGreaterThan(10);
  expect(
    linted.flatMap(({ filePath, messages }) =>
      messages.map(({ message }) => `${filePath}: ${message}`),
    ),
  ).toEqual([]);

  expect(await app.check(biome)).not.toEqual(before);
  app.write("biome.json", `{ ${/Add this to biome.json: (.*)/.exec(stdout)[1]} }`);
  expect(await app.check(biome)).toEqual(before);
});

test("with Python's usual ignore file, a clone works", async () => {
  const app = project({
    ".gitignore": "__pycache__/\n*.py[cod]\nbuild/\nlib/\nlib64/\n*.spec\n.env\n*.lock\nPLAN.md\n",
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "",
  });
  await app.git("init", "-q");
  await app.cli("--yes");
  await expectCloneToWork(app);
});
