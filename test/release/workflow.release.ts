import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inPackage } from "../../src/shared/package.ts";
import { deaden, FILE } from "../support/audit.ts";
import { CLI, project } from "../support/project.ts";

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
