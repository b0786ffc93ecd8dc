import fs from "node:fs";
import { expect, test } from "vitest";
import { sessionFolder } from "../../src/runtime/recovery/session-search.ts";
import { CLI, harness } from "../support/project.ts";

test("a log far larger than the heap is searched, past a huge line and a broken one, and another project's is not", async () => {
  const app = harness({ modules: [] }, { ".pi/settings.json": '{ "sessionDir": "logs" }' });
  const said = (text) =>
    `${JSON.stringify({ type: "message", timestamp: "2026", message: { role: "user", content: text } })}\n`;
  const header = (id, cwd) => `${JSON.stringify({ type: "session", id, cwd })}\n`;
  app.write("logs/b.jsonl", header("other", "/elsewhere") + said("needle"));
  app.write("logs/a.jsonl", `${header("ours", app.root)}${said("x".repeat(30_000_000))}{"needle\n`);
  for (let n = 0; n < 100; n++)
    fs.appendFileSync(app.at("logs/a.jsonl"), said("hay ".repeat(250)).repeat(1000));
  fs.appendFileSync(app.at("logs/a.jsonl"), said('the\u2028"needle"'));
  const { stdout } = await app.run(process.execPath, [
    "--max-old-space-size=40",
    CLI,
    "sessions",
    '"needle"',
    "--json",
  ]);
  expect(JSON.parse(stdout).matches.map((match) => match.session)).toEqual(["ours"]);
  expect(sessionFolder(app.root, "logs")).toBe(app.at("logs"));
});
