// Files as people really save them, or paste them.
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";

test("Markdown with a lone CR at each line's end is read as Pi reads it", async () => {
  const skill = "---\nname: tidy\ndescription: Use to tidy up\n---\nTidy up.\n";
  const reportOn = async (text) =>
    (await project({ ".pi/skills/tidy/SKILL.md": text }).cli("audit", "--static")).stdout;
  expect(await reportOn(skill)).toContain("1 built");
  expect(await reportOn(skill.replaceAll("\n", "\r"))).toBe(await reportOn(skill));
});

test.each([
  ["a no-break space", (key) => `${key}:\u00a0\n  - a\nversion: 1\n`, /no-break space/],
  ["a code fence", (key) => `\`\`\`yaml\n${key}:\n  - a\n\`\`\`\n`, /Markdown code block/],
])("%s in YAML is named as the cause", async (_name, pasted, cause) => {
  const app = project();
  await app.cli("--yes", "--modules", "guard");
  app.write(".pi/damage-control-rules.yaml", pasted("noDeletePaths"));
  app.write(".pi/harness.local.yaml", pasted("routing"));
  app.write("answers.yaml", pasted("conventions"));
  const report = await audit(app, "--static");
  expect(report.file(".pi/damage-control-rules.yaml").reason).toMatch(cause);
  expect(report.warnings.find(({ code }) => code === "personal-settings").message).toMatch(cause);
  expect((await app.cli("guard", "touch a")).stdout).toMatch(cause);
  expect((await app.cli("--answers", "answers.yaml")).stderr).toMatch(cause);
});
