import fs from "node:fs";
import { format } from "prettier";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { writeTarget } from "../../src/generate/apply/inside.ts";
import { npmSpec } from "../../src/generate/render/workflow.ts";
import { inPackage } from "../../src/shared/package.ts";
import { workflowPath } from "../../src/shared/paths.ts";
import { project } from "../support/project.ts";

const INNER = "web/.github/workflows/harness.yml";
const OUTER = workflowPath("web").replace("../", "");

/** A repository whose package `web` has the ci module as release 0.1.0 wrote it. */
async function monorepo() {
  const app = project();
  await app.git("init", "-q");
  fs.cpSync(inPackage("test/fixtures/ci-0.1.0"), app.at("web"), { recursive: true });
  const cli = (line, cwd = "web") => app.cliIn(cwd, ...line.split(" "));
  return { app, cli };
}

test.each([
  ["create-harness@latest", "./create-harness@latest"],
  ["--global", "./--global"],
  ["https://example.com/a.git#v1", "git+https://example.com/a.git#v1"],
  ["https://example.com/a.tgz", "https://example.com/a.tgz"],
])("the source %s reaches npm as %s", (source, spec) => {
  expect(npmSpec(source)).toBe(spec);
});

test("a workflow inside a package moves to the repository's top, with its edits", async () => {
  const { app, cli } = await monorepo();
  app.edit(INNER, "timeout-minutes: 15", "timeout-minutes: 25");
  app.edit(INNER, "--format sarif", "--strict --format sarif");
  app.edit(INNER, "node-version: 24", "node-version: 22");
  expect((await cli("update --yes")).code).toBe(0);
  expect(app.exists("web/.github")).toBe(false);
  expect(app.read(OUTER)).toMatch(
    /minutes: 25.*node-version: 22.*--strict --format.*web\/harness.sarif/s,
  );
  expect(app.read(OUTER)).not.toContain("create-harness@");
  expect((await cli("diff")).stdout).toContain("timeout-minutes: 25");
  expect((await cli("remove ci --yes --force")).code).toBe(0);
  expect(app.exists(".github")).toBe(false);
  expect(app.read(`web/.harness/backup/${OUTER}`)).toContain("timeout-minutes: 25");
});

test("without a source the user is told, and audit shows a design at its path from the top", async () => {
  const { app, cli } = await monorepo();
  expect((await cli("update --yes")).stdout).toContain("nowhere to install create-harness from");
  await app.git("add", "-A");
  await app.git("commit", "-qm", "harness");
  await app.git("clone", "-q", ".", "../clone");
  const sarif = JSON.parse((await cli("audit --static --format sarif", "../clone/web")).stdout);
  const design = sarif.runs[0].results.find(({ ruleId }) => ruleId === "design");
  expect(design.locations[0].physicalLocation.artifactLocation.uri).toBe(OUTER);
});

test.each([{}, { singleQuote: true }, { tabWidth: 4 }])(
  "a source stays text, and Prettier with %j changes nothing",
  async (options) => {
    const { app, cli } = await monorepo();
    app.edit("web/.pi/harness.yaml", /$/, 'ci: { source: "a #b: c" }\n');
    await cli("update --yes");
    const text = app.read(OUTER);
    expect(parse(text).jobs.audit.steps[3].env.SOURCE).toBe("./a #b: c");
    expect(await format(text, { parser: "yaml", ...options })).toBe(text);
  },
);

test("a copy of a package gets its own workflow, and leaves the original's alone", async () => {
  const { app, cli } = await monorepo();
  await cli("update --yes");
  const before = app.read(OUTER);
  fs.cpSync(app.at("web"), app.at("api"), { recursive: true });
  expect((await cli("update --yes", "api")).stdout).toContain("written for another folder");
  expect(fs.readdirSync(app.at(".github/workflows"))).toHaveLength(2);
  expect(app.read(OUTER)).toBe(before);
});

test("nothing else outside the package can be written, nor the workflow through a link", async () => {
  const { app } = await monorepo();
  for (const file of ["../.github/workflows/deploy.yml", "../.github", workflowPath("api")])
    expect(() => writeTarget(app.at("web"), file)).toThrow("outside the project");
  fs.symlinkSync(app.home, app.at(".github"));
  expect(() => writeTarget(app.at("web"), `../${OUTER}`)).toThrow("outside the project");
});
