import { expect, test } from "vitest";
import { parse } from "yaml";
import { deaden, FILE } from "../support/audit.ts";
import { CLI, project } from "../support/project.ts";

const WORKFLOW = ".github/workflows/harness.yml";

test("the ci module's workflow passes actionlint, and its steps fail on a dead guard, with SARIF and a summary", async () => {
  const app = project();
  await app.cli("--yes", "--modules", "guard,ci");
  expect(await app.run("actionlint", [WORKFLOW])).toEqual({ code: 0, stdout: "", stderr: "" });

  const [_install, ...scripts] = parse(app.read(WORKFLOW)).jobs.audit.steps.flatMap(
    (step) => step.run ?? [],
  );
  const installed = `create-harness() { "${process.execPath}" "${CLI}" "$@"; }`;
  const step = async (script) =>
    (
      await app.run("bash", ["-ec", `${installed}\n${script}`], {
        env: { GITHUB_STEP_SUMMARY: "summary.md" },
      })
    ).code;
  expect(await step(scripts[0])).toBe(0);
  deaden(app, FILE.guard, "tool_call");
  expect([await step(scripts[0]), await step(scripts[1])]).toEqual([1, 1]);
  expect(JSON.parse(app.read("harness.sarif")).runs[0].results[0]).toMatchObject({
    ruleId: "broken",
    level: "error",
  });
  expect(app.read("summary.md")).toContain("## Harness audit: 2 built, 1 broken");
});
