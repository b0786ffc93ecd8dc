import fs from "node:fs";
import { expect, test } from "vitest";
import { copyOf } from "../../src/generate/import/copy.ts";
import { generated } from "../support/pipeline.ts";
import { project } from "../support/project.ts";
import { agent, imported, settings, skill } from "./team.ts";

const run = async (app) => JSON.parse((await app.cli("import", "--yes", "--json")).stdout);

test("a skill that Pi loads already, as a copy or through a link, is not doubled", async () => {
  const app = project({
    ...skill("same", "A."),
    ...skill("same", "A.", "", ".agents"),
    ...skill("mine", "B."),
    ...skill("mine", "Another text.", "", ".pi"),
    ...skill("linked", "C."),
    ...skill("refused", "D."),
    ".agents/skills/refused/SKILL.md": "No description.",
  });
  fs.symlinkSync("../../.claude/skills/linked", app.at(".agents/skills/linked"));
  const { brought, left } = await run(app);
  expect(brought.map(({ as }) => as)).toEqual(["/skill:refused"]);
  expect(left).toMatchObject([{ why: expect.stringMatching(/\.pi\/skills\/mine.*differs/) }]);
  expect(Object.keys(app.tree(".pi/skills"))).toEqual(["mine/SKILL.md"]);
});

test("a copy keeps its name and its edits when it is needed no more, or another wants the name", async () => {
  const app = await imported(
    { ".cursor/rules/tidy.mdc": "Tidy.", ".claude/commands/go.md": "Go." },
    [],
  );
  app.edit(".pi/prompts/go.md", "---\n\n", "argument-hint: where\n---\n\n");
  app.write(".claude/commands/go.md", "Go to $ARGUMENTS.");
  app.write(".claude/commands/tidy.md", "Sweep.");
  const { brought } = await app.again();
  expect(brought.map(({ as }) => as)).toEqual(["/go", "/claude-tidy", "/tidy"]);
  expect(app.read(".pi/prompts/go.md")).toMatch(/argument-hint: where.*Go to \$ARGUMENTS\.\n$/s);
  expect(app.exists(".pi/settings.json")).toBe(false);
});

test("what release 0.2 imported is put right, with its edits", async () => {
  const app = await generated(
    {
      modules: ["routing", "team", "conventions"],
      conventionFiles: ["NOTES.md", ".cursor/rules/manual.mdc"],
      imported: { skills: [".claude/skills/ship"], prompts: [".claude/commands/move.md"] },
    },
    {
      ...skill("ship", "Tag it."),
      ...skill("ship", "Tag it.", "", ".agents"),
      ...skill("own", "Do it."),
      ...skill("own", "Do it.", "", ".pi"),
      ".claude/commands/move.md": "Move $0.",
      ".claude/commands/verify.md": "First.\n\nSecond.\n\nThird.",
      ".claude/agents/helper.md": agent("tools: Read"),
      ".claude/settings.json": settings({ deny: ["Agent(helper)"] }),
      ".cursor/rules/manual.mdc": "Only when asked.",
    },
  );
  const place = "This skill's own folder is .claude/skills/own/, from the project's root.";
  const files = [
    copyOf(
      ".claude/commands/verify.md",
      ".pi/prompts/claude-verify.md",
      {},
      "First.\n\nSecond.\n\nThird.",
    ),
    copyOf(
      ".claude/skills/own/SKILL.md",
      ".pi/skills/claude-own/SKILL.md",
      { name: "claude-own", description: "For own" },
      `${place}\n\nDo it.`,
    ),
    copyOf(
      ".claude/agents/helper.md",
      ".pi/agents/helper.md",
      { name: "helper", description: "Helps", tools: ["read"] },
      "You help with care.",
    ),
  ];
  await app.update({ imported: { files } });
  app.edit(".pi/prompts/claude-verify.md", "First.", "First, mine.");

  const { left } = await run(app);
  expect(app.read(".pi/settings.json")).not.toContain(".claude");
  expect(app.read(".pi/prompts/move.md")).toContain(`Move \${1:-$0}.`);
  expect(app.read(".pi/prompts/claude-verify.md")).toMatch(/First, mine\..*ARGUMENTS: /s);
  expect(app.read(".pi/APPEND_SYSTEM.md")).toContain("NOTES.md");
  expect(app.read(".pi/harness.yaml")).not.toContain("manual.mdc");
  expect(app.read(".pi/skills/claude-own/SKILL.md")).toContain("disable-model-invocation: true");
  expect(app.read(".pi/agents/helper.md")).toContain("tools: []");
  expect(left.map(({ next }) => next)).toEqual(
    expect.arrayContaining(["Delete .pi/skills/claude-own/.", "Delete .pi/agents/helper.md."]),
  );

  app.remove(".pi/skills/claude-own");
  app.remove(".pi/agents/helper.md");
  await run(app);
  expect(app.read(".pi/harness.lock")).not.toMatch(/claude-own|helper\.md/);
});

test("a link to a file of secrets is not copied", async () => {
  const app = project({ ".env": "KEY=made-up-value", ".claude/commands/a.md": "A." });
  fs.symlinkSync("../../.env", app.at(".claude/commands/env.md"));
  expect((await run(app)).left).toMatchObject([{ from: ".claude/commands/env.md" }]);
  expect(Object.keys(app.tree(".pi/prompts"))).toEqual(["a.md"]);
});
