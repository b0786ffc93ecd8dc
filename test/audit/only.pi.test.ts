import fs from "node:fs";
import { expect, test } from "vitest";
import { extensionsBearingOn } from "../../src/audit/live/selection.ts";
import { audit, deaden, FILE } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { stash } from "../support/stash.ts";
import { extension, look } from "../support/survey.ts";

test("--only runs and reports just what bears on the files named", async () => {
  const app = await stash();
  const mark = app.at("../loaded");
  app.write(
    ".pi/extensions/other.ts",
    extension(`require("node:fs").writeFileSync(${JSON.stringify(mark)}, "");`),
  );
  app.write(FILE.theme, "{");
  const report = await audit(app, "--approve", "--only", FILE.rules, ".pi/skills");
  expect([report.code, report.withEvidence("ran"), report.files.length]).toEqual([
    0,
    [FILE.rules, FILE.skill],
    2,
  ]);
  expect(fs.existsSync(mark)).toBe(false);

  deaden(app, FILE.guard, "tool_call");
  const failed = await audit(app, "--approve", "--only", app.at(FILE.rules));
  expect([failed.code, failed.faults]).toEqual([1, { [FILE.guard]: "broken" }]);
  expect(await app.cli("audit", "--only", ".pi/extensions/dispach.ts")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Did you mean ${FILE.dispatch}?`),
  });
});

test("every generated extension is proved under --only too", async () => {
  const app = project();
  await app.cli("--yes", "--preset", "full");
  const extensions = Object.keys(app.tree(".pi/extensions")).filter(
    (name) => name !== "app-tools.ts",
  );
  const survey = await look(app);
  const loadsAll = (file) => !extensionsBearingOn(new Set([file]), [], survey);
  const files = extensions.map((name) => `.pi/extensions/${name}`);
  // Those for which Pi loads the whole harness are probed as in a whole audit, so one stands for them.
  expect(files.filter(loadsAll)).toContain(FILE.dispatch);
  for (const file of files.filter((one) => one === FILE.dispatch || !loadsAll(one))) {
    const report = await audit(app, "--only", file);
    expect(report.withEvidence("ran"), report.reasons).toEqual([file]);
  }
});
