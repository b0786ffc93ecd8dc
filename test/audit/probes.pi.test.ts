import { expect, test } from "vitest";
import { audit, FILE, probe } from "../support/audit.ts";
import { project } from "../support/project.ts";

test("a user's probe that passes proves its file, one that fails breaks it, and one that is invalid is named", async () => {
  const app = project({
    ".pi/extensions/no-publish.ts": `export default (pi) => { pi.on("tool_call", ({ input }) => input.command === "npm publish" ? { block: true, reason: "Ask first." } : undefined); };`,
    ".pi/probes/passes.yaml": `\uFEFF${probe(".pi/extensions/no-publish.ts", "{ call: 1, is: blocked, has: Ask first }").replaceAll("\n", "\r\n")}`,
    ".pi/probes/fails.yaml": probe(FILE.conventions, "{ request: 1, has: Never publish }"),
    ".pi/probes/invalid.yaml": probe(FILE.conventions, "{ call: 1, iss: blocked }"),
    ".pi/probes/nowhere.yaml": probe(".pi/extensions/typo.ts", "{ call: 1, is: blocked }"),
    [FILE.conventions]: "Be brief.\n",
  });
  const report = await audit(app, "--approve");
  expect(report.file(".pi/extensions/no-publish.ts")).toMatchObject({
    status: "built",
    evidence: "ran",
  });
  expect(report.file(FILE.conventions)).toMatchObject({
    status: "broken",
    reason:
      'The probe "Publishing is stopped" fails: request 1 to the model does not hold "Never publish".',
    next: "Fix it, or correct .pi/probes/fails.yaml.",
  });
  expect(report.file(".pi/probes/invalid.yaml")).toMatchObject({
    status: "broken",
    line: 7,
    reason: expect.stringContaining("Did you mean is?"),
  });
  expect(report.file(".pi/probes/nowhere.yaml")).toMatchObject({ status: "broken", line: 3 });
});
