import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { frontmatter } from "../../src/shared/input/syntax.ts";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { agent, imported, TEAM } from "./team.ts";

test("it points at what Pi can load, lists the rest, changes no original, and twice is the same as once", async () => {
  const app = await imported();
  expect(JSON.parse(app.read(".pi/settings.json"))).toMatchObject({
    skills: ["../.claude/skills/release"],
    prompts: ["../.claude/commands/review.md"],
  });
  expect(app.exists(".pi/prompts/review.md")).toBe(false);
  expect(app.result.left.map(({ from }) => from.replace(".claude/", ""))).toEqual([
    "commands/git/fix.md",
    "agents/helper.md",
    "settings.json deny WebFetch",
    "settings.json deny Read(node_modules/**)",
    "settings.json allow",
    "settings.json hooks.PostToolUse",
    ".mcp.json",
  ]);
  const once = app.tree();
  expect(once).toMatchObject(TEAM);
  expect(JSON.stringify([app.result, app.tree(".pi")])).not.toMatch(/hush|hooked/);
  await app.again();
  await app.cli("update", "--yes");
  expect(app.tree()).toEqual(once);
  expect((await audit(app, "--static")).summary).toMatchObject({
    broken: 0,
    missing: 0,
    stray: 0,
    unknown: 0,
  });
});

test.each([
  ["curl -s localhost", "block"],
  ["cd src && sudo curl localhost", "block"],
  ["echo curl && curling", "allow"],
  ["git commit -m 'A message'", "ask"],
  ["git commit-tree HEAD", "allow"],
  ["echo x > gen/a.ts", "block"],
  ["cat gen/a.ts", "allow"],
])("after it, %s gets %s", async (command, decision) => {
  const app = await imported(TEAM, []);
  expect(JSON.parse((await app.cli("guard", command, "--json")).stdout).decision).toBe(decision);
});

test.each([
  ["", ["read", "grep", "find", "ls", "bash", "edit", "write"]],
  ["tools:", []],
  ["tools: Task, mcp__db__query", []],
  ["tools:\n  - Read\n  - MultiEdit\nextra: not: yaml", ["read", "edit"]],
  ["tools: Read, Edit(docs/**), Bash(git log, git show)", ["read"]],
  ["disallowedTools: Write, Edit, Bash(rm:*)", ["read", "grep", "find", "ls"]],
  ["tools: Read, Bash\npermissionMode: plan", ["read"]],
  ["tools: Read, Bash\nhooks: { PreToolUse: [] }", ["read"]],
  ["tools: Read, Bash, Write\npermissionMode: dontAsk", ["read"]],
  ["tools: Read, Edit\nisolation: worktree", ["read"]],
  ["allowedTools: [Read, Bash(*)]", ["read", "bash"]],
])("an agent with %j gets %j, however the file is saved", async (head, tools) => {
  const saved = `\uFEFF\n${agent(head)}`.replaceAll("\n", "\r\n");
  const app = await imported({ ".claude/agents/helper.md": saved }, []);
  expect(parse(frontmatter(app.read(".pi/agents/helper.md")).yaml).tools).toEqual(tools);
});

test("a change to an original is merged into an edited copy, which outlives the original", async () => {
  const app = await imported();
  app.edit(".pi/agents/helper.md", "model: cheap", "model: strong");
  app.edit(".claude/agents/helper.md", "with care", "at once");
  await app.again();
  app.remove(".claude");
  await app.again();
  expect(app.read(".pi/agents/helper.md")).toMatch(/model: strong[\s\S]*at once/);
  expect(app.read(".pi/settings.json")).not.toContain(".claude");
});

test("a name of ours or the user's is never taken, and a link out of the project is not followed", async () => {
  const app = project({
    ".claude/agents/a.md": agent("").replace("helper", "verifier"),
    ".claude/agents/b.md": agent(""),
    ".pi/agents/helper.md": "Mine.",
    "../outside.md": agent(""),
    ".claude/settings.json": '{ "permissions": \n oops }',
  });
  fs.symlinkSync(app.at("../outside.md"), app.at(".claude/agents/c.md"));
  const { stdout } = await app.cli("import", "--yes");
  expect(Object.keys(app.tree(".pi/agents")).filter((file) => !file.includes("/"))).toEqual([
    "claude-helper.md",
    "claude-verifier.md",
    "helper.md",
  ]);
  expect(stdout).toMatch(
    /Not brought over[\s\S]*c\.md\n.*out of the project[\s\S]*settings\.json:2\n.*Not valid JSON/,
  );
});
