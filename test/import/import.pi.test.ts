import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";
import { imported, TEAM } from "./team.ts";

test("skills, commands, agents and deny rules each work in Pi", async () => {
  const app = await imported(
    { ...TEAM, "a.yaml": "version: 1\nrouting: { cheap: acme/small }\n" },
    ["--answers", "a.yaml"],
  );
  const { pi, model } = await startPi(app);
  for (const [typed, sent] of [
    ["/skill:release", "Tag it, then ship it."],
    ["/skill:loose", "Run it ten times."],
    ["/review auth", "Review auth our way."],
    ["/fix 12 high", "Fix 12 after"],
    ["/claude-verify", "Verify by hand."],
  ]) {
    await pi.prompt(typed);
    expect(model.requests.at(-1).messages.at(-1).text, typed).toContain(sent);
  }
  expect(model.requests[0].system).toMatch(
    /\.github\/copilot-instructions\.md[\s\S]*\.cursor\/rules\/api\.mdc/,
  );

  await pi.prompt("/tilldone off");
  model.script(
    { call: "dispatch", args: { agent: "helper", task: "Help." } },
    { say: "Helped." },
    { call: "read", args: { path: "secrets/key.txt" } },
  );
  const { results } = await pi.prompt("Go.");
  const child = model.requests.find(({ system }) => system.includes("You help with care."));
  expect([child.model, child.tools.sort()]).toEqual(["acme/small", ["find", "read"]]);
  expect(results.map(({ text }) => text)).toEqual([
    "Helped.",
    expect.stringMatching(/^Blocked by the guard/),
  ]);
});

test("the interview offers it", async () => {
  const app = project({ ...TEAM, Makefile: "test:\n\tpytest\n" });
  const shell = conversation(app, [process.execPath, CLI, "--modules", "statusline"]);
  await shell.answer("Project name");
  await shell.answer("Bring over");
  await shell.answer("Write these files?");
  await shell.see("Not brought over");
  expect(app.exists(".pi/agents/helper.md")).toBe(true);
});
