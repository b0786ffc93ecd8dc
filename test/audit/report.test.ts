import { expect, test } from "vitest";
import { auditMarkdown } from "../../src/cli/report/audit-markdown.ts";
import { auditSarif } from "../../src/cli/report/audit-sarif.ts";
import { auditText } from "../../src/cli/report/audit-text.ts";
import { TESTED_PI, versionWarnings } from "../../src/pi/version.ts";
import { project } from "../support/project.ts";

const hostile = "a|b\n<img src=x> [link](http://x) @someone `c` \u001b[31m {0}";
const file = { module: "yours", kind: "prompt", evidence: "read", edited: false };
const report = {
  version: 1,
  mode: "live",
  pi: "1.11.0",
  summary: { built: 1, design: 0, broken: 1, missing: 0, stray: 0, unknown: 0 },
  files: [
    {
      ...file,
      path: ".pi/prompts/a b#.md",
      status: "broken",
      line: 3,
      reason: hostile,
      next: "Fix it.",
    },
    { ...file, path: ".pi/prompts/ok.md", status: "built", reason: "Fine." },
  ],
  warnings: [{ code: "secret", message: hostile, path: ".pi/prompts/ok.md" }],
  rent: [{ path: "PLAN.md", words: 10, tokens: 14 }],
};

test("the text report has a line for each file, each fault's place and next step, and the count", () => {
  const text = auditText(report);
  expect(text).toMatch(/ok\.md +built +read +yours/);
  expect(text).toMatch(/broken \.pi\/prompts\/a b#\.md:3\n {2}a\|b <img.*\n {2}Next: Fix it\./);
  expect(text).toMatch(/\n1 built, 1 broken$/);
  expect(text).not.toContain("\u001b");
});

test("in a large harness the problems come first, one for each cause, and the rest is folded unless --all", () => {
  const skills = Array.from({ length: 700 }, (_, index) => ({
    ...file,
    path: `.pi/skills/s${index}/SKILL.md`,
    ...(index < 30
      ? { status: "broken", reason: "No description.", next: "Add one." }
      : { status: "built", reason: "Fine." }),
  }));
  const large = { ...report, files: skills, warnings: [] };
  const lines = auditText(large).split("\n");
  expect(lines.slice(2, 6)).toEqual([
    "broken 30 files",
    "  No description.",
    "  Next: Add one.",
    "  .pi/skills/s0/SKILL.md",
  ]);
  expect(lines.filter((line) => line.includes("No description."))).toHaveLength(1);
  expect(lines).toContain(".pi/skills/  670 built, 30 broken");
  expect(lines.length).toBeLessThan(30);
  expect(auditText(large, { all: true }).match(/SKILL\.md/g)).toHaveLength(730);
});

test("in Markdown, text from files makes no cell, tag, link or mention", () => {
  const row = auditMarkdown(report)
    .split("\n")
    .find((line) => line.includes("Fix it."));
  expect(row.split(/(?<!\\)\|/)).toHaveLength(6);
  expect(row).not.toMatch(/<img|(?<!\\)[[`]|@someone|http:\/\//);
});

test("SARIF has a result with a rule and a place for each fault and warning", () => {
  const [run] = JSON.parse(auditSarif(report)).runs;
  const places = run.results.map(({ ruleId, level, locations: [{ physicalLocation: at }] }) => [
    ruleId,
    level,
    at.artifactLocation.uri,
    at.region.startLine,
  ]);
  expect(places).toEqual([
    ["broken", "error", ".pi/prompts/a%20b%23.md", 3],
    ["secret", "warning", ".pi/prompts/ok.md", 1],
  ]);
  expect(run.tool.driver.rules.map((rule) => rule.id)).toEqual(["broken", "secret"]);
  expect(run.results[0].message.text).toMatch(/\\\[link\\\].*\{\{0\}\}/);
});

test("a Pi older or newer than the tested ones gets a warning", () => {
  expect(versionWarnings("0.99.1")[0].message).toContain("needs Pi 1.6.0 or newer");
  expect(versionWarnings("1.5.2")).toHaveLength(1);
  expect(versionWarnings(TESTED_PI.newest.replace(/\d+$/, "99"))).toHaveLength(1);
  expect(versionWarnings("1.6.0")).toEqual([]);
  expect(versionWarnings("1.100.0")[0].message).toContain("newer");
  expect(versionWarnings("1.11.0")).toEqual([]);
});

test("a folder with no harness is bad usage", async () => {
  const { code, stderr } = await project().cli("audit");
  expect([code, stderr]).toEqual([2, expect.stringContaining("There is no harness")]);
});
