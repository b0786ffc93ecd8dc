import { describe, expect, test } from "vitest";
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

test("a Pi that is too old gets a warning, and a newer one only if something fails in it", () => {
  expect(versionWarnings("0.99.1", false)[0].message).toContain("needs Pi 1.6.0 or newer");
  expect(versionWarnings("1.5.2", false)).toHaveLength(1);
  expect(versionWarnings(TESTED_PI.newest.replace(/\d+$/, "99"), true)).toHaveLength(1);
  expect(versionWarnings("1.6.0", true)).toEqual([]);
  expect(versionWarnings("1.100.0", true)[0].message).toContain("newer");
  expect(versionWarnings("1.100.0", false)).toEqual([]);
  expect(versionWarnings("1.11.0", true)).toEqual([]);
});

describe("by default the report says only what there is to do", () => {
  const calls = { stops: ["rm -rf src"], asks: ["cat .env"], misses: ["npm publish"], hinders: [] };
  const code = { ...file, kind: "extension", status: "built", reason: "Fine." };
  const full = {
    ...report,
    files: [
      { ...code, path: ".pi/extensions/a.ts", guard: calls, evidence: "ran" },
      { ...code, path: ".pi/extensions/b.ts", guard: calls, evidence: "ran" },
      { ...code, path: ".pi/extensions/read.ts" },
      {
        ...file,
        path: ".pi/notes.txt",
        status: "unknown",
        code: "no-origin",
        reason: "Who reads it?",
      },
      {
        ...file,
        path: ".pi/settings.json",
        status: "broken",
        reason: "First.",
        line: 2,
        also: [{ status: "broken", reason: "Second.", line: 7 }],
      },
    ],
    guards: { ...calls, files: [".pi/extensions/a.ts", ".pi/extensions/b.ts"] },
    warnings: [
      { code: "untrusted", message: "Pi does not trust this folder." },
      { code: "not-approved", message: "Not run, for want of trust." },
    ],
    rent: [
      { path: "AGENTS.md", words: 2000, tokens: 3000 },
      { path: "PLAN.md", words: 10, tokens: 14 },
    ],
  };

  test("with each fault of a file, one verdict on the guards, and trust once", () => {
    for (const text of [auditText(full), auditMarkdown(full)]) {
      expect(text).toMatch(/settings\.json:2[\s\S]*First[\s\S]*settings\.json:7[\s\S]*Second/);
      expect(text.match(/stops \d+ of \d+/g)).toEqual(["stops 2 of 3"]);
      expect(text.match(/ trust\b/g)).toHaveLength(1);
      expect(text).toContain("1 extension was only read");
      expect(text).not.toContain("Who reads it?");
    }
    expect(auditText(full)).toMatch(/read\.ts +built +read +yours, not run/);
  });

  test("with only the large token costs, and --all has the rest", () => {
    expect(auditText(full)).toMatch(/about 3014 tokens.*\n.*AGENTS\.md\n\n/);
    for (const rest of ["PLAN.md", "Who reads it?", "Stops: rm -rf src", "for want of trust"]) {
      expect(auditText(full)).not.toContain(rest);
      expect(auditText(full, { all: true })).toContain(rest);
    }
  });

  test("and CI files no alert about trust", () => {
    const { results } = JSON.parse(auditSarif(full)).runs[0];
    expect(results.map(({ ruleId }) => ruleId)).toEqual(["broken", "broken", "not-approved"]);
    const approved = { ...full, warnings: full.warnings.slice(0, 1) };
    expect(auditMarkdown(approved, { approve: true })).not.toContain("trust");
  });
});

test("a folder with no harness is bad usage", async () => {
  const { code, stderr } = await project().cli("audit");
  expect([code, stderr]).toEqual([2, expect.stringContaining("There is no harness")]);
});
