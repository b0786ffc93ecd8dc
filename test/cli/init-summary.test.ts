// What a first run says, and the answers file that it leaves for later edits.
import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { formatAnswers } from "../../src/generate/answers/format.ts";
import { withoutOurComments } from "../../src/generate/answers/layout.ts";
import type { AnswerFields, Answers } from "../../src/generate/answers/schema.ts";
import { editAnswers } from "../../src/generate/modules/edit-answers.ts";
import { catalog, project } from "../support/project.ts";

const scripts = (...names: string[]) =>
  JSON.stringify({ scripts: Object.fromEntries(names.map((name) => [name, "node a.js"])) });

async function commit(app) {
  await app.git("add", "--all");
  await app.git("commit", "-m", "a");
}

test("the summary gives what was found, what is protected, what is out of date, and git's count of files", async () => {
  const app = project({
    "package.json": scripts("test", "e2e"),
    "package-lock.json": "{}",
    ".gitignore": "PLAN.md\n",
    "src/old.js": "",
    "src/kept.js": "export {};",
    "AGENTS.md": "Start in src/old.js.\nRun `npm run e2e`.\nA page goes in, say, src/example.js.\n",
  });
  fs.symlinkSync("AGENTS.md", app.at("CLAUDE.md"));
  await app.git("init");
  await commit(app);
  await app.git("rm", "src/old.js");
  app.write("package.json", scripts("test"));
  await commit(app);

  const { warnings } = JSON.parse((await app.cli("--yes", "--dry-run", "--json")).stdout);
  expect(warnings.filter(({ code }) => code === "stale-reference")).toMatchObject([
    { path: "AGENTS.md", line: 1 },
    { path: "AGENTS.md", line: 2 },
  ]);
  const dry = (await app.cli("--yes", "--dry-run")).stdout;
  const { stdout } = await app.cli("--yes");
  expect(stdout).toMatch(
    /^Found:.*\nNow protected:.*package-lock\.json.*\.env.*AGENTS\.md:1 names src\/old\.js.*:2 names the package script e2e/s,
  );
  const shown = (await app.git("status", "--short", "-uall")).trim().split("\n").length;
  for (const text of [dry, stdout]) expect(text.match(/\d+ files/g)).toEqual([`${shown} files`]);
});

test("nothing is called protected without our guard", async () => {
  const lock = { "package.json": "{}", "package-lock.json": "{}" };
  const theirs = { ...lock, ".pi/damage-control-rules.yaml": "readOnlyPaths: [a]\n" };
  for (const { stdout } of [
    await project(lock).cli("--yes", "--modules", "conventions"),
    await project(theirs).cli("--yes"),
  ])
    expect(stdout).not.toContain("Now protected");
});

test.each([
  [{}, []],
  [{ "a.py": "" }, ["learn"]],
  [{ "a.py": "", "AGENTS.md": "- A\n- B\n- C\n- D\n- E\n" }, []],
  [{ ".claude/commands/ship.md": "Ship it.\n" }, ["import"]],
  [{ ".claude/settings.local.json": "{}" }, []],
])("with %j the summary names %j", async (files, named) => {
  const { stdout } = await project(files).cli("--yes");
  expect(stdout.match(/\b(import|learn)\b/g) ?? []).toEqual(named);
  expect(stdout.includes("$2")).toBe(named.includes("learn"));
});

test("--yes writes the theme, and leaves it out of the team's settings", async () => {
  const app = project();
  await app.cli("--yes");
  expect(app.exists(".pi/themes/app-dark.json")).toBe(true);
  expect(JSON.parse(app.read(".pi/settings.json"))).not.toHaveProperty("theme");
});

const START: Answers = { version: 1, name: "app", tasks: { gate: "off" } };
const MORE: AnswerFields = {
  conventions: ["Say $& once."],
  guard: { noAccess: ["keys/"] },
  imported: { skills: [".claude/skills"] },
  declined: ["a"],
};

test("a key that comes or goes later leaves the file as a first run would write it", () => {
  const whole = formatAnswers({ ...START, ...MORE });
  expect(editAnswers(formatAnswers(START), catalog, () => MORE)).toBe(whole);
  const none = Object.fromEntries(Object.keys(MORE).map((key) => [key, undefined]));
  expect(editAnswers(whole, catalog, () => none)).toBe(formatAnswers(START));
});

test("an earlier release's example gives way too, and one that the user wrote in stays", () => {
  const mine = "# Ask Ana first.\n# guard:\n#   readOnly: [mine/]\n";
  const text = formatAnswers(START)
    .replace(/# conventions:.*\n/, "# conventions:\n#   - A rule in one sentence.\n")
    .replace(/# guard:.*\n/, mine);
  const edited = editAnswers(text, catalog, () => MORE);
  expect(parse(edited)).toEqual({ ...START, ...MORE });
  expect(edited).not.toContain("# conventions:");
  expect(edited).toContain(`${mine}guard:\n`);
  expect(withoutOurComments(text).match(/#.*\n/g)?.slice(2).join("")).toBe(mine);
});
