import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

test("the conventions and the test command reach the system prompt", async () => {
  const app = harness({
    modules: ["conventions"],
    conventions: ["Store with sqlite3."],
    commands: { test: "pytest -q" },
  });
  const { pi, model } = await startPi(app);
  await pi.prompt("hello");
  expect(model.requests[0].system).toContain("- Store with sqlite3.");
  expect(model.requests[0].system).toContain("`pytest -q`");
});

test("conventions in AGENTS.md are left to Pi, so the model gets them once", async () => {
  const app = harness(
    { modules: ["conventions"], conventionFiles: ["AGENTS.md"] },
    { "AGENTS.md": "Never use tabs." },
  );
  const { pi, model } = await startPi(app);
  await pi.prompt("hello");
  expect(app.read(".pi/APPEND_SYSTEM.md")).not.toContain("AGENTS.md");
  expect(model.requests[0].system.split("Never use tabs.")).toHaveLength(2);
});
