import fs from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { ANSWERS, LOCK } from "../../src/shared/paths.ts";
import { FILE } from "../support/audit.ts";
import { newcomer, type Project, project } from "../support/project.ts";
import { secondRelease } from "../support/release-0.2.ts";

async function written(modules = "conventions,guard", files = {}) {
  const app = project({ "../a.yaml": "version: 1\nconventions: [First rule.]\n", ...files });
  expect((await app.cli("--answers", "../a.yaml", "--modules", modules)).stderr).toBe("");
  return app;
}

/** Also holds it to writing nothing, in the project or beside it. */
async function check(app: Project, cwd = ".", ...flags: string[]) {
  const before = app.tree("..");
  const { code, stdout } = await app.cliIn(cwd, "update", "--check", "--json", ...flags);
  expect(app.tree("..")).toEqual(before);
  return { code, ...JSON.parse(stdout) };
}

const CURRENT = { code: 0, upToDate: true, behind: [] };

test("a changed answer is behind until update has run, and the report names the files and the fix", async () => {
  const app = await written();
  app.edit(ANSWERS, "First rule.", "Second rule.");
  expect(await check(app)).toMatchObject({
    code: 1,
    upToDate: false,
    behind: [FILE.conventions, LOCK],
    fix: "npx create-harness update",
  });
  const { code, stdout } = await app.cli("update", "--check");
  expect(code).toBe(1);
  expect(stdout).toMatch(/update +\.pi\/APPEND_SYSTEM\.md.*run: npx create-harness update\n/s);
  await app.cli("update", "--yes");
  expect(await check(app)).toMatchObject(CURRENT);
});

test("a file that the user edited or deleted is not behind", async () => {
  const app = await written();
  app.edit(FILE.conventions, "First rule.", "My own words.");
  app.remove(FILE.rules);
  expect(await check(app)).toMatchObject(CURRENT);
});

test("a CRLF clone is up to date for someone who has no personal guard, and gets none", async () => {
  const app = await written("conventions,guard,plan,theme,ci", { "package.json": "{}\n" });
  await app.git("init", "-q");
  await app.git("add", "-A");
  await app.git("commit", "-qm", "harness");
  await app.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone");
  expect(app.read(`../clone/${LOCK}`)).toContain("\r\n");
  expect(await check(newcomer(app), "../clone")).toMatchObject(CURRENT);
});

test("one person's ignore rule, or a tool that the project took up, is not behind", async () => {
  const app = await written("conventions,guard,spec");
  await app.git("init", "-q");
  app.write(".git/info/exclude", "lib/\n");
  app.write(".prettierrc", "{}\n");
  app.write("jest.config.js", "");
  const result = await check(app);
  expect(result).toMatchObject(CURRENT);
  const changing = result.files.filter(({ action }) => action !== "unchanged");
  expect(changing.map(({ path }) => path)).toEqual(
    expect.arrayContaining([".pi/extensions/spec-gate.ts", ".pi/.gitignore", ".pi/.prettierrc"]),
  );
  expect((await app.cli("update", "--check")).stdout).toContain("would only fit these");

  app.edit(ANSWERS, "First rule.", "Second rule.");
  expect((await check(app)).behind).toContain(FILE.conventions);
});

test("a conflict is behind before update has shown it, while it is open, and until the lock knows it is settled", async () => {
  const app = await written();
  app.edit(FILE.conventions, "First rule.", "My own words.");
  app.edit(ANSWERS, "First rule.", "Second rule.");
  expect((await check(app)).behind).toContain(FILE.conventions);
  await app.cli("update", "--yes");
  expect(await check(app)).toMatchObject({ code: 1, behind: [FILE.conventions] });
  expect((await app.cli("update", "--check")).stdout).toContain("delete the .conflict file");
  app.remove(`${FILE.conventions}.conflict`);
  expect(await check(app)).toMatchObject({ code: 1, behind: [LOCK] });
  await app.cli("update", "--yes");
  expect(await check(app)).toMatchObject(CURRENT);
});

test("an earlier release's harness is behind", async () => {
  expect(await check(secondRelease())).toMatchObject({
    code: 1,
    behind: expect.arrayContaining([FILE.guard, LOCK]),
  });
});

test("a changed team module is behind, and with --from the fix has it too", async () => {
  const app = await written();
  for (const folder of ["../team", "../new team"])
    fs.cpSync(inPackage("examples/team"), app.at(folder), { recursive: true });
  await app.cli("add", "on-call", "--from", "../team", "--yes");
  expect(await check(app, ".", "--from", "../new team")).toMatchObject({
    behind: [ANSWERS],
    fix: "npx create-harness update --from '../new team'",
  });
  app.edit("../team/on-call/page.md.hbs", /$/, "Be brief.\n");
  expect(await check(app)).toMatchObject({ code: 1, behind: [".pi/prompts/page.md", LOCK] });
});

test("a run that was cut off fails the check, and is left for update to undo", async () => {
  const app = await written();
  app.write(".pi/.writing/journal.json", '{ "steps": [], "folders": [] }');
  expect(await check(app)).toMatchObject({ code: 1, warnings: [{ code: "unfinished-run" }] });
});

test("bad input exits 2, not 1", async () => {
  const app = await written();
  for (const flag of ["--detect", "--force", "--global"]) {
    expect(await app.cli("update", "--check", flag), flag).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--check"),
    });
  }
  app.edit(ANSWERS, "conventions:", "convntions:");
  expect(await app.cli("update", "--check")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/harness\.yaml:\d+:1 +convntions/),
  });
});
