import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inPackage } from "../../src/shared/package.ts";
import { deaden, FILE } from "../support/audit.ts";
import { CLI, project } from "../support/project.ts";
import { extension } from "../support/survey.ts";

const WORKFLOW = ".github/workflows/harness.yml";
const DEPENDS = '{ "devDependencies": { "create-harness": "file:vendor/ours.tgz" } }';

test("the ci module's workflow passes actionlint, and its steps fail on a dead guard, with SARIF and a summary", async () => {
  const app = project({ "package.json": DEPENDS });
  await app.cli("--yes", "--modules", "guard,ci");
  expect(await app.run("actionlint", [WORKFLOW])).toEqual({ code: 0, stdout: "", stderr: "" });

  const scripts = parse(app.read(WORKFLOW))
    .jobs.audit.steps.flatMap((step) => step.run ?? [])
    .slice(-2);
  const installed = `create-harness() { "${process.execPath}" "${CLI}" "$@"; }`;
  const step = async (script) =>
    (
      await app.run("bash", ["-ec", `${installed}\n${script}`], {
        env: { GITHUB_STEP_SUMMARY: "summary.md" },
      })
    ).code;
  expect(await step(scripts[0])).toBe(0);
  deaden(app, FILE.guard, "tool_call");
  expect([await step(scripts[0]), await step(scripts[1])]).toEqual([1, 1]);
  expect(JSON.parse(app.read("harness.sarif")).runs[0].results[0]).toMatchObject({
    ruleId: "broken",
    level: "error",
  });
  expect(app.read("summary.md")).toContain("## Harness audit: 2 built, 1 broken");
});

/** A repository with a harness in the folder `web`, and the path of its workflow. */
async function monorepo(files, ci = {}) {
  const app = project({ ...files, "a.yaml": JSON.stringify({ version: 1, modules: ["ci"], ci }) });
  await app.git("init", "-q");
  await app.cli("web", "--answers", "a.yaml");
  return { app, file: `.github/workflows/${fs.readdirSync(app.at(".github/workflows"))[0]}` };
}

test.each([
  ["a hostile source", {}, { source: `-a 'b' "c" \${{ github.token }} #d` }],
  ...["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"].map((lock) => [
    lock,
    { "package.json": DEPENDS, [lock]: "" },
    {},
  ]),
])("actionlint passes a package's workflow with %s", async (_name, files, ci) => {
  const { app, file } = await monorepo(files, ci);
  expect(app.read(file)).not.toContain("TODO(harness)");
  expect(await app.run("actionlint", [file])).toEqual({ code: 0, stdout: "", stderr: "" });
});

test.each([
  ["a source", {}, { source: "../vendor/ours.tgz" }],
  ["the workspace's dev dependency", { "package.json": DEPENDS }, {}],
])("the workflow's steps install create-harness from %s", async (_name, files, ci) => {
  const { app, file } = await monorepo(files, ci);
  for (const folder of ["vendor", "../prefix/bin"])
    fs.mkdirSync(app.at(folder), { recursive: true });
  const pack =
    'tar czf vendor/ours.tgz --transform "s,^,package/," -C "$0" package.json bin dist templates';
  await app.run("sh", ["-c", pack, inPackage(".")]);
  const job = parse(app.read(file)).jobs.audit;
  for (const step of job.steps.filter(({ run }) => run).slice(1, -2)) {
    const cwd = step["working-directory"] ?? job.defaults.run["working-directory"];
    const env = { ...step.env, npm_config_prefix: app.at("../prefix"), npm_config_offline: "true" };
    const { code, stderr } = await app.run("bash", ["-ec", step.run], { cwd, env });
    expect(code, stderr).toBe(0);
  }
  const listed = await app.run(app.at("../prefix/bin/create-harness"), ["list"], { cwd: "web" });
  expect(listed.stdout).toMatch(/ci +installed/);
});

const stepOf = (app, file, name) =>
  parse(app.read(file)).jobs.audit.steps.find((step) => step.name === name).run;

const PI = "@earendil-works/pi-coding-agent";
const naming = (range, key = "devDependencies") => JSON.stringify({ [key]: { [PI]: range } });
const RANGE = { "web/package.json": naming("^1.9.0") };
const TARBALL = `https://registry.npmjs.org/${PI}/-/pi-coding-agent-1.10.0.tgz`;
const NPM_LOCK = JSON.stringify(
  { packages: { [`node_modules/${PI}`]: { version: "1.10.0" } } },
  null,
  2,
);

test.each([
  ["nothing", "latest", { "web/package.json": "{}", "web/package-lock.json": NPM_LOCK }],
  ["a range", "^1.9.0", RANGE],
  ["npm's lock", "1.10.0", { ...RANGE, "web/package-lock.json": NPM_LOCK }],
  ["the workspace's lock", "1.10.0", { ...RANGE, "pnpm-lock.yaml": `  '${PI}@1.10.0':\n` }],
  [
    "yarn's lock",
    "1.10.0",
    { ...RANGE, "yarn.lock": `"${PI}@^1.9.0":\n  resolved "${TARBALL}#a"` },
  ],
  ["a later yarn's lock", "1.10.0", { ...RANGE, "yarn.lock": `resolution: "${PI}@npm:1.10.0"` }],
  ["bun's lock", "1.10.0-rc.1", { ...RANGE, "bun.lock": `"${PI}": ["${PI}@1.10.0-rc.1", ""]` }],
  [
    "an exact version, and another in the lock",
    "1.11.0",
    { "web/package.json": naming("1.11.0"), "package-lock.json": NPM_LOCK },
  ],
  [
    "a range in .pi/ too",
    "~1.11.0",
    { ...RANGE, "package-lock.json": NPM_LOCK, "web/.pi/package.json": naming("~1.11.0") },
  ],
  [
    "any as a peer",
    "latest",
    { "web/package.json": naming("*", "peerDependencies"), "web/package-lock.json": NPM_LOCK },
  ],
  [
    "any, just before its own version",
    "*",
    {
      "web/package.json": JSON.stringify(
        { dependencies: { [PI]: "*" }, version: "0.1.0" },
        null,
        2,
      ),
    },
  ],
  ["a peer range", ">=1.9", { "web/package.json": naming(">=1.9", "peerDependencies") }],
  ["mise.toml", "1.10", { "web/mise.toml": `[tools]\npipx = "1.7"\n"npm:${PI}" = "1.10"\n` }],
  [".tool-versions", "1.10.0", { "web/.tool-versions": "# pi 1.9.0\npi 1.10.0\n" }],
  ["shell code", '$(echo a)"; echo b', { "web/package.json": naming('$(echo a)"; echo b') }],
])("where the project names %s, the workflow installs Pi %s", async (_name, version, files) => {
  const { app, file } = await monorepo({});
  for (const [name, text] of Object.entries(files)) app.write(name, text);
  const script = `npm() { echo "\${@: -1}"; }\n${stepOf(app, file, "Install Pi")}`;
  const env = { GITHUB_WORKSPACE: app.root };
  expect(await app.run("bash", ["-ec", script], { cwd: "web", env })).toEqual({
    code: 0,
    stdout: `${PI}@${version}\n`,
    stderr: "",
  });
});

test("the workflow installs the packages that extensions import, and runs none of their scripts", async () => {
  const scripts = { postinstall: "exit 1" };
  const needing = (file) => JSON.stringify({ dependencies: { greet: `file:${file}` }, scripts });
  const importer = `import "greet";\n${extension('pi.on("session_start", () => void pi.getCommands());')}`;
  const app = project({
    "package/package.json": JSON.stringify({ name: "greet", version: "1.0.0", scripts }),
    "package/index.js": "",
    ".pi/extensions/two words/package.json": needing("../../../greet.tgz"),
    ".pi/extensions/two words/index.ts": importer,
    ".pi/package.json": needing("../greet.tgz"),
    ".pi/extensions/one.ts": importer,
  });
  await app.run("tar", ["czf", "greet.tgz", "package"]);
  app.write("a.yaml", "version: 1\nmodules: [ci]\nci: { source: ours.tgz }\n");
  await app.cli("--answers", "a.yaml");
  expect((await app.cli("audit", "--approve", "--json")).stdout).toContain("not-installed");

  const script = stepOf(app, WORKFLOW, "Install what the extensions import");
  const env = { npm_config_offline: "true" };
  expect(await app.run("bash", ["-ec", script], { env })).toMatchObject({ code: 0 });
  expect(app.exists(".pi/extensions/two words/node_modules/greet")).toBe(true);
  const { code, stdout } = await app.cli("audit", "--approve", "--strict");
  expect(code, stdout).toBe(0);
});

test("the workflow's checkout has all the history, with its files", async () => {
  const { app, file } = await monorepo({});
  const [checkout] = parse(app.read(file)).jobs.audit.steps;
  expect(checkout.with).toEqual({ "fetch-depth": 0, "persist-credentials": false });
});
