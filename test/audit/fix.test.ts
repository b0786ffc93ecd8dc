import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { commit, extension, generated, move, repository, skill } from "../support/survey.ts";
import { SETTINGS, untidy } from "./untidy.ts";

const problems = (report) => [
  ...Object.keys(report.faults),
  ...report.codes.filter((code) => code !== "untrusted"),
];

test("a hand-written harness is mended, with copies and no answers file, and what it has no sure fix for stays", async () => {
  const app = await untidy();
  fs.chmodSync(app.at(".pi/skill/ship/scripts/ship.sh"), 0o755);
  const before = await audit(app, "--static");
  expect([...before.files, ...before.warnings].filter(({ fix }) => fix)).toHaveLength(8);

  const { code, stdout } = await app.cli("audit", "--fix", "--yes");
  expect([code, stdout]).toEqual([0, expect.stringContaining("Fixed 8 problems")]);
  expect(problems(await audit(app, "--static"))).toEqual(["dead-path", "dead-setting"]);
  expect(app.read(".pi/settings.json")).toBe(
    '\uFEFF{\r\n\t"defaultModel": "big",\r\n\t"skills": ["../kit", "../gone"],\r\n\t"prompts": ["../asks"],\r\n\t"colour": true\r\n}\r\n',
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

const fix = (app) => app.cli("audit", "--fix", "--yes");

test("a prompt that was set aside, or is a part of another, is not made a command", async () => {
  const app = await repository({
    ".pi/prompts/tidy.md": "Tidy $1.",
    ".pi/prompts/archive/move.md": "Move the database.",
    ".pi/prompts/parts/tone.md": "Be kind.",
  });
  expect((await audit(app, "--static")).faults).toEqual({ ".pi/prompts/parts/tone.md": "stray" });
  expect((await fix(app)).stdout).toContain("Nothing to fix");
});

test("a renamed path is written anew wherever a file names it, from the place that it was written from", async () => {
  const body = (name) => `${name} ${"and more ".repeat(20)}\n`;
  const app = await repository({
    "src/db.py": body("db"),
    "AGENTS.md":
      "\uFEFFQueries are in `src/db.py`.\r\nTest src/db.py, lib/src/db.py and src/db.pyi.\r\n",
    ".pi/skills/ship/SKILL.md": skill("ship", "Follow [the steps](./steps.md#first)."),
    ".pi/skills/ship/steps.md": body("steps"),
  });
  await commit(app);
  move(app, "src/db.py", "src/store.py");
  move(app, ".pi/skills/ship/steps.md", ".pi/skills/ship/more/steps.md");
  await commit(app);
  await fix(app);
  expect(fs.readFileSync(app.at("AGENTS.md"), "utf8")).toBe(
    "\uFEFFQueries are in `src/store.py`.\r\nTest src/store.py, lib/src/db.py and src/db.pyi.\r\n",
  );
  expect(app.read(".pi/skills/ship/SKILL.md")).toContain("(./more/steps.md#first)");
});

test("a link into the author's checkout is made relative, there and in a clone", async () => {
  const app = await repository({
    "kit/prompts/tidy.md": "Tidy $1.",
    "kit/ship/SKILL.md": skill("ship"),
    ".pi/prompts/go.md": "Read /Users/ada/code/shop/kit/prompts/tidy.md first.",
    ".pi/skills/.keep": "",
  });
  fs.symlinkSync("/Users/ada/code/shop/kit/prompts/tidy.md", app.at(".pi/prompts/tidy.md"));
  fs.symlinkSync(app.at("kit/ship"), app.at(".pi/skills/ship"));
  fs.symlinkSync("/home/ada/shop/kit/prompts/tidy.md", app.at("AGENTS.md"));
  expect((await audit(app, "--static")).faults).toEqual({
    "AGENTS.md": "broken",
    ".pi/prompts/tidy.md": "broken",
    ".pi/skills/ship/SKILL.md": "broken",
  });
  const kit = app.tree("kit");
  expect((await fix(app)).code).toBe(0);
  expect(
    [".pi/prompts/tidy.md", ".pi/skills/ship"].map((link) => fs.readlinkSync(app.at(link))),
  ).toEqual(["../../kit/prompts/tidy.md", "../../kit/ship"]);
  expect(app.read(".pi/prompts/go.md")).toBe("Read kit/prompts/tidy.md first.");
  expect(app.read(".harness/backup/.pi/prompts/tidy.md")).toContain("/Users/ada/");
  expect([app.tree("kit"), problems(await audit(app, "--static"))]).toEqual([kit, []]);
});

test.each([
  ["Look up {{ticket}}, and close {{ticket}}.", "Look up $ARGUMENTS, and close $ARGUMENTS."],
  ["Move $\u007b1} to $\u007b2}.", "Move $1 to $2."],
  ["Move {{from}} to {{to}}.", "Move {{from}} to {{to}}."],
  ["From: $ARGUMENT\nTo: $ARGUMENT", "From: $ARGUMENT\nTo: $ARGUMENT"],
  ["Greet $0.", "Greet $0."],
])("the prompt %j becomes %j", async (before, after) => {
  const app = await repository({ ".pi/prompts/go.md": before });
  expect([(await fix(app)).code, app.read(".pi/prompts/go.md")]).toEqual([
    before === after ? 1 : 0,
    after,
  ]);
});

test("a link is put back as it was if the fix cannot be finished", async () => {
  const app = await repository({ "kit/ship/SKILL.md": skill("ship"), ".pi/skills/.keep": "" });
  fs.symlinkSync(app.at("kit/ship"), app.at(".pi/skills/ship"));
  const { unlinkSync } = fs;
  const failing = vi.spyOn(fs, "unlinkSync").mockImplementation((file) => {
    if (!String(file).endsWith("journal.json")) return unlinkSync(file);
    failing.mockRestore();
    expect(fs.readlinkSync(app.at(".pi/skills/ship"))).toBe("../../kit/ship");
    throw Object.assign(new Error("EIO"), { syscall: "unlink" });
  });
  expect((await fix(app)).stderr).toContain("Could not write (EIO)");
  expect(fs.readlinkSync(app.at(".pi/skills/ship"))).toBe(app.at("kit/ship"));
});

test("a path that may be another project's is told of, and not changed", async () => {
  const app = await repository({
    "src/index.ts": "",
    ".pi/prompts/go.md": "Read /Users/ada/other/src/index.ts.",
  });
  expect((await audit(app, "--static")).codes).toContain("author-path");
  expect((await fix(app)).stdout).toContain("Nothing to fix");
});

test("a stray comma goes, though that brings another fault to light, and a comment stays", async () => {
  const app = await repository({
    ".pi/settings.json": '{\n  "shellCommandPrefix": "a,}",\n  "steeringMode": "eager",\n}\n',
  });
  expect((await audit(app, "--static")).file(".pi/settings.json").line).toBe(3);
  await fix(app);
  expect(app.read(".pi/settings.json")).toBe(
    '{\n  "shellCommandPrefix": "a,}",\n  "steeringMode": "eager"\n}\n',
  );
  app.write(".pi/settings.json", '{ "theme": "dark", // mine\n}');
  expect((await fix(app)).stdout).toContain("Nothing to fix");
});
