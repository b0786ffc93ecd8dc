import { expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { project } from "../support/project.ts";

test.each([
  [["audti"], "Did you mean audit?"],
  [["ad", "guard"], "Did you mean add?"],
  [["add", "plna", "--yes"], "Did you mean plan?"],
  [["audit", "--pi", "/nonexistent"], "is not a program"],
  [["audit", "nowhere"], "is not a folder"],
  [["guard"], "missing required argument"],
  [["pge"], "Give a feature"],
  [["trace"], "no runs"],
  [["update", "--yes"], ".pi/harness.yaml  is not there"],
])("%j is one clear message, exit 2 and no stack trace", async (args, message) => {
  const { code, stderr } = await project({ [FILE.conventions]: "Be brief." }).cli(...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("paths with spaces and non-Latin letters work, for the project, its guarded files and the scratch copy", async () => {
  const app = project({ "данные/база (1).db": "rows" }, "私の プロジェクト");
  app.env.TMPDIR = app.at("../времен ная");
  app.write(`${app.env.TMPDIR}/keep`, "");
  await app.cli("--yes", "--preset", "minimal");
  expect((await app.cli("guard", "rm данные/*")).stdout).toMatch(/^block: .*база/);
  expect((await audit(app)).withEvidence("ran")).toEqual(
    expect.arrayContaining([FILE.guard, FILE.rules]),
  );
});
