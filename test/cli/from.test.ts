import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inPackage } from "../../src/shared/package.ts";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";

function withTeam(files = {}) {
  const app = project({
    "a.yaml": "version: 1\nconventions: [Our own rule.]\n",
    "stash.db": "",
    ...files,
  });
  fs.cpSync(inPackage("examples/team"), app.at("../team"), { recursive: true });
  return app;
}

test("where the folder is absent, update says so, audit goes on, and --from names its new place", async () => {
  const app = withTeam();
  await app.cli("--yes", "--modules", "conventions");
  await app.cli("add", "on-call", "--yes", "--from", "../team");
  fs.renameSync(app.at("../team"), app.at("../moved"));
  expect(await app.cli("update", "--yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("from: ../team is not a folder"),
  });
  expect(await audit(app, "--static")).toMatchObject({
    code: 0,
    codes: expect.arrayContaining(["team-modules-absent"]),
  });
  await app.cli("update", "--yes", "--from", "../moved");
  expect(parse(app.read(".pi/harness.yaml")).from).toBe("../moved");
});

test.each([
  ["files: [{ from: module.yaml, to: ../outside }]", "not a path inside the project"],
  ["files: [{ from: ../../secret }]", "module.yaml:2:11"],
  ["files: [{ from: nowhere.md }]", "module.yaml:2:11  files[0].from nowhere.md is not a file"],
  ["needs: [nothing]", "nothing is not a module"],
])("a manifest with %s is refused", async (line, message) => {
  const app = withTeam({ "../team/bad/module.yaml": `summary: x\n${line}\n` });
  expect(await app.cli("add", "bad", "--yes", "--from", "../team")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(app.exists(".pi")).toBe(false);
});
