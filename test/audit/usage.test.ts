import fs from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { extension, skill } from "../support/survey.ts";

const PRIVATE = "zebra-quartz";
test("a large log with torn lines is read in a small heap, and another project's session is left out", async () => {
  const app = project({
    ".pi/settings.json": '{ "sessionDir": "logs" }',
    ".pi/extensions/look.ts": extension('pi.registerTool({ name: "look" });'),
  });
  const header = (cwd) => `${JSON.stringify({ type: "session", cwd, timestamp: PRIVATE })}\r\n`;
  const call = (name) => ({ type: "toolCall", name, arguments: { text: "x".repeat(100_000) } });
  const message = { role: "assistant", content: [call("look"), call(PRIVATE)] };
  const line = `${JSON.stringify({ type: "message", timestamp: "2026-03-01T10:00:00Z", message })}\n`;
  app.write("logs/theirs.jsonl", header("/elsewhere") + line);
  app.write("logs/ours.jsonl", `${header(app.root)}{"type":"mess\nnull\n\n`);
  for (let count = 0; count < 700; count++) fs.appendFileSync(app.at("logs/ours.jsonl"), line);
  app.env.NODE_OPTIONS = "--max-old-space-size=70";
  const report = await audit(app, "--static", "--usage");
  expect(report.usage).toMatchObject({
    sessions: 1,
    files: [{ uses: 700, lastUsed: "2026-03-01T10:00:00.000Z" }],
  });
  expect(JSON.stringify(report)).not.toContain(PRIVATE);
});

test("with no session, no token cost is called unused", async () => {
  const report = await audit(
    project({ ".pi/skills/idle/SKILL.md": skill("idle") }),
    "--static",
    "--usage",
  );
  expect([report.usage.sessions, report.codes]).toEqual([0, ["untrusted"]]);
});
