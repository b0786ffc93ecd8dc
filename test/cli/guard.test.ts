import { expect, test } from "vitest";
import { writeFixture } from "../guard/fixture.ts";
import { LIB } from "../support/bundles.ts";
import { CLI, project } from "../support/project.ts";

function fixture() {
  const app = project();
  writeFixture(app.root);
  return app;
}

test.each([
  ["rm *.db", "block", 1],
  ["rm -rf old", "ask", 1],
  ["touch ran.txt", "allow", 0],
  ["echo $(touch ran.txt; rm stash.db)", "block", 1],
])("guard %j says %s, exits %i and runs nothing", async (command, decision, code) => {
  const app = fixture();
  const before = app.tree();
  const result = await app.cli("guard", command, "--json");
  expect([JSON.parse(result.stdout), result.code]).toEqual([
    { decision, reason: expect.any(String) },
    code,
  ]);
  expect(app.tree()).toEqual(before);
});

test("in a subfolder, paths are taken from there and the rules from the root", async () => {
  const { stdout } = await fixture().run(process.execPath, [CLI, "guard", "rm archive.db"], {
    cwd: "data",
  });
  expect(stdout).toMatch(/^block: .*noDeletePaths: data\/archive.db/);
});

test("it says so when the project's own guard is another release's, and may answer otherwise", async () => {
  const app = project();
  await app.cli("--yes", "--modules", "guard");
  app.write(`${app.agent}/trust.json`, JSON.stringify({ [app.root]: true }));
  expect((await app.cli("guard", "ls")).stderr).toBe("");
  app.edit(LIB.engine, "helmfile", "helm-file");
  expect(await app.cli("guard", "ls")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("not this release's"),
  });
});

test("rules with a typo block a change, leave reading free, and name the line either way", async () => {
  const app = fixture();
  app.write(".pi/damage-control-rules.yaml", "\uFEFF# mine\r\n---\r\nnoDeletPaths: [a]\r\n");
  expect((await app.cli("guard", "touch a")).stdout).toMatch(
    /^block: .*rules.yaml:3 +noDeletPaths is not a key/,
  );
  expect(await app.cli("guard", "cat notes.md")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("rules.yaml:3"),
  });
});
