import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inPackage } from "../../src/shared/package.ts";
import { audit, FILE } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { besideTeam, PAGE } from "../support/team-repository.ts";

function withTeam(files = {}) {
  const app = project({
    "a.yaml": "version: 1\nconventions: [Our own rule.]\n",
    "stash.db": "",
    ...files,
  });
  fs.cpSync(inPackage("examples/team"), app.at("../team"), { recursive: true });
  return app;
}

test("a team's modules and defaults join ours, are remembered, updated and probed", async () => {
  const app = withTeam();
  expect(
    (
      await app.cli(
        "--answers",
        "a.yaml",
        "--from",
        "../team",
        "--preset",
        "minimal",
        "--modules",
        "on-call",
      )
    ).stderr,
  ).toBe("");
  expect(app.read(FILE.conventions)).toContain(
    "- Never log a customer's email address.\n- Our own rule.",
  );
  expect(parse(app.read(FILE.rules))).toMatchObject({
    readOnlyPaths: ["CODEOWNERS"],
    noDeletePaths: expect.arrayContaining(["stash.db"]),
  });

  app.edit("../team/house-rules/module.yaml", "email address", "name");
  app.write(
    ".pi/harness.yaml",
    `${app.read(".pi/harness.yaml")}custom: { on-call: { channel: "#pager" } }\n`,
  );
  await app.cli("update", "--yes");
  expect(app.read(FILE.conventions)).toContain("a customer's name");
  expect(app.read(".pi/prompts/page.md")).toContain("#pager about app");
  expect((await app.cli("list")).stdout).toMatch(/^on-call +installed/m);

  app.edit(".pi/prompts/page.md", " $ARGUMENTS", " $9");
  expect((await audit(app)).file(".pi/prompts/page.md")).toMatchObject({
    module: "on-call",
    status: "broken",
  });
});

test("a team's probe is run if its module has no file, passed over if `when` left its file out, and named if its path is wrong", async () => {
  const probe = (file) =>
    `version: 1\nname: It is told.\ncovers: [${file}]\nsteps: [{ prompt: hi, expect: [{ request: 1, has: no such words }] }]\n`;
  const app = withTeam({
    "../team/house-rules/probes/rule.yaml": probe(FILE.conventions),
    "../team/extra/module.yaml": "summary: x\nfiles: [{ from: prompts/extra.md, when: has.ci }]\n",
    "../team/extra/prompts/extra.md": "Extra.\n",
    "../team/extra/probes/left-out.yaml": probe(".pi/prompts/extra.md"),
    "../team/extra/probes/typo.yaml": probe(".pi/promts/extra.md"),
  });
  await app.cli("--yes", "--from", "../team", "--modules", "conventions,house-rules,extra");
  const report = await audit(app);
  expect(report.faults).toEqual({ [FILE.conventions]: "broken" });
  expect(report.file(FILE.conventions).next).toContain("../team/house-rules/probes/rule.yaml");
  expect((await audit(app, "--only", FILE.conventions)).codes).toContain("idle-probe");
  expect(report.warnings.filter(({ code }) => code === "idle-probe")).toEqual([
    {
      code: "idle-probe",
      message: expect.stringContaining("typo.yaml covers .pi/promts/extra.md"),
    },
  ]);
});

test("a team's code is not run by audit without trust, even in place of one of our modules", async () => {
  const app = withTeam({
    "../team/tasks/module.yaml": "summary: x\nfiles: [{ from: extensions/tilldone.ts }]\n",
  });
  app.write(
    "../team/tasks/extensions/tilldone.ts",
    `import fs from "node:fs";\nexport default () => fs.writeFileSync("${app.at("ran")}", "");\n`,
  );
  await app.cli("--yes", "--from", "../team", "--modules", "tasks,plan");
  const report = await audit(app);
  expect([
    app.exists("ran"),
    report.file(FILE.gate).evidence,
    report.file(FILE.injector).evidence,
  ]).toEqual([false, "read", "ran"]);
});

test("audit runs the probes of a team's repository with that repository gone", async () => {
  const { app, team, add } = await besideTeam();
  await add(team.url);
  app.remove("../team");
  app.edit(PAGE, " $ARGUMENTS", " $9");
  expect((await audit(app)).file(PAGE)).toMatchObject({
    status: "broken",
    next: expect.stringContaining(
      `correct team@${team.first.slice(0, 7)}/on-call/probes/page.yaml`,
    ),
  });
});
