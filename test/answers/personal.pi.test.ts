import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { generated } from "../support/pipeline.ts";

const LOCAL = ".pi/harness.local.yaml";

test("probes pass whatever a person has set, and only a role with no model at all is warned of", async () => {
  const app = await generated(
    {
      modules: ["routing", "tasks", "team"],
      routing: { strong: ["other/huge", "acme/big"], cheap: "other/mini" },
    },
    {
      [LOCAL]: "routing: { cheap: acme/big, local: ollama/gone }\ntasks: { gate: off }\n",
      ".pi/agents/offline.md": "---\nmodel: local\n---\nRead the private notes, and sum them up.\n",
    },
  );
  app.write(
    `${app.agent}/models.json`,
    '{ "providers": { "acme": { "models": [{ "id": "big" }] } } }',
  );
  const report = await audit(app, "--approve");
  expect(Object.values(report.faults), report.reasons).not.toContain("broken");
  expect(report.withEvidence("ran")).toEqual(
    expect.arrayContaining([".pi/agents/offline.md", ".pi/extensions/tilldone.ts"]),
  );
  expect(report.warnings.filter(({ code }) => code.startsWith("model-"))).toEqual([
    {
      code: "model-unknown",
      message: expect.stringContaining(`${LOCAL} names ollama/gone`),
      path: ".pi/settings.json",
    },
  ]);
  expect(report.file(".pi/agents/offline.md")).toMatchObject({
    status: "design",
    code: "no-model",
  });
});
