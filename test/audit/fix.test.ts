import fs from "node:fs";
import { expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { extension, generated, move, repository } from "../support/survey.ts";
import { SETTINGS, untidy } from "./untidy.ts";

const problems = (report) => [
  ...Object.keys(report.faults),
  ...report.codes.filter((code) => code !== "untrusted"),
];

test("a hand-written harness is mended, with copies and no answers file, and a second audit finds nothing", async () => {
  const app = await untidy();
  fs.chmodSync(app.at(".pi/skill/ship/scripts/ship.sh"), 0o755);
  const before = await audit(app, "--static");
  expect([...before.files, ...before.warnings].filter(({ fix }) => fix)).toHaveLength(10);

  const { code, stdout } = await app.cli("audit", "--fix", "--yes");
  expect([code, stdout]).toEqual([0, expect.stringContaining("Fixed 10 problems")]);
  expect(problems(await audit(app, "--static"))).toEqual([]);
  expect(app.read(".pi/settings.json")).toBe(
    '\uFEFF{\r\n\t"defaultModel": "big",\r\n\t"skills": ["../kit"],\r\n\t"prompts": ["../asks"]\r\n}\r\n',
  );
  expect(fs.statSync(app.at(".pi/skills/ship/scripts/ship.sh")).mode & 0o100).toBeTruthy();
  expect([".pi/skill", ".pi/harness.yaml", ".pi/harness.lock"].filter(app.exists)).toEqual([]);
  expect(app.read(".harness/backup/.pi/settings.json")).toBe(SETTINGS);
  expect(await app.git("status", "--short", "-uall")).toContain(".pi/extensions/second.ts");
  expect((await app.cli("audit", "--fix", "--yes")).stdout).toContain("Nothing to fix");
});

test("a dry run, and a run with nobody to ask, write nothing", async () => {
  const app = await untidy();
  const before = app.tree();
  const { stdout } = await app.cli("audit", "--fix", "--dry-run", "--json");
  expect(JSON.parse(stdout).files).toContainEqual(
    expect.objectContaining({ path: ".pi/APPEND_SYSTEM.md", from: ".pi/append_system.md" }),
  );
  expect(await app.cli("audit", "--fix")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect((await app.cli("audit", "--dry-run")).code).toBe(2);
  expect(app.tree()).toEqual(before);
});

test("a fix that would bring a new problem, or take a file's place, is neither offered nor made", async () => {
  const app = await repository({
    ".gitignore": "settings.json\n",
    ".pi/settings.json": `{ "apiKeys": { "x": "ghp_${"a1B2".repeat(9)}" } }`,
    ".pi/hooks/needs.ts": extension("pi.registerFlag(a);", 'import { a } from "./a.ts";'),
    ".pi/hooks/a.ts": "export const a = 1;",
    ".pi/skills/bare/skill.md": "No frontmatter.",
    ".pi/prompts/go.md": "Go.",
    ".pi/prompts/go.txt": "Go too.",
    ".pi/prompts/stop.txt": "Stop.",
  });
  const report = await audit(app, "--static");
  expect([...report.files, ...report.warnings].flatMap(({ fix }) => fix?.summary ?? [])).toEqual([
    "Move .pi/prompts/stop.txt to .pi/prompts/stop.md.",
  ]);
  await app.cli("audit", "--fix", "--yes");
  expect(problems(await audit(app, "--static"))).toEqual(
    problems(report).filter((one) => !one.endsWith("stop.txt")),
  );
});

test("a generated harness gets its runtime and a moved file back, and what has no fix still fails", async () => {
  const app = generated();
  const whole = app.tree(".pi");
  app.remove(".pi/lib");
  move(app, FILE.guard, ".pi/extension/damage-control.ts");
  expect((await app.cli("audit", "--fix", "--yes")).code).toBe(0);
  expect(app.tree(".pi")).toEqual(whole);

  app.remove(".pi/lib/harness-team.ts");
  app.remove(FILE.prompt);
  const { code, stdout } = await app.cli("audit", "--fix", "--yes", "--json");
  expect([code, app.exists(".pi/lib/harness-team.ts")]).toEqual([1, true]);
  expect(JSON.parse(stdout).remaining).toContainEqual({ code: "missing-file", path: FILE.prompt });
});

test("--only keeps the fixes to the files named", async () => {
  const app = await untidy();
  await app.cli("audit", "--fix", "--yes", "--only", ".pi/append_system.md");
  expect([app.exists(".pi/APPEND_SYSTEM.md"), app.read(".pi/settings.json")]).toEqual([
    true,
    SETTINGS,
  ]);
});
