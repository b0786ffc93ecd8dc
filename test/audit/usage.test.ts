import fs from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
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

test("a child's large log is read in a small heap, and damaged runs are read as far as they go", async () => {
  const time = "2026-03-01T10:00:00.000Z";
  const line = (event) => `${JSON.stringify({ ...event, time })}\n`;
  const call = { type: "toolCall", name: "look", arguments: { text: PRIVATE.repeat(15_000) } };
  const message = line({ type: "message_end", message: { role: "assistant", content: [call] } });
  const failure = { type: "tool_execution_end", toolName: "look", isError: true, result: null };
  const run = (number) => `.harness/20260301-100000-chain-00000${number}`;
  const log = `${run(1)}/logs/worker-1.jsonl`;
  const app = project({
    ".pi/extensions/look.ts": extension('pi.registerTool({ name: "look" });'),
    [log]: `{"type":"mess\nnull\n{"type":"message_end"}\n`,
    [`${run(1)}/run.json`]: "{",
    [`${run(2)}/trace.jsonl`]: `[]\n${line({ type: "start", agent: { toString: 1 } })}`,
    [`${run(2)}/logs`]: "",
    [`${run(3)}/logs/folder.jsonl/a`]: "",
    [run(4)]: "",
  });
  for (let count = 0; count < 700; count++) fs.appendFileSync(app.at(log), message);
  fs.appendFileSync(app.at(log), line(failure) + line({ ...failure, parentToolCallId: "a" }));
  app.env.NODE_OPTIONS = "--max-old-space-size=70";
  const report = await audit(app, "--static", "--usage");
  expect(report.usage).toMatchObject({
    sessions: 0,
    files: [{ tools: [{ uses: 700, failures: 1, lastUsed: time }] }],
  });
  expect(JSON.stringify(report)).not.toContain(PRIVATE);
});

test("a run that the first release recorded is counted", async () => {
  const app = project({ ".pi/agents/spec-writer.md": "---\ndescription: Drafts\n---\nDraft.\n" });
  fs.cpSync(inPackage("test/fixtures/format-1/.harness"), app.at(".harness"), { recursive: true });
  expect((await audit(app, "--static", "--usage")).usage.files).toEqual([
    { path: ".pi/agents/spec-writer.md", uses: 1, lastUsed: "2026-12-25T13:51:03.072Z" },
  ]);
});
