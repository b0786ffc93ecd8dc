import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { frontmatter } from "../../src/shared/input/syntax.ts";
import { audit } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";

const agent = (head) =>
  `---\nname: helper\ndescription: Helps\n${head}\n---\nYou help with care.\n`;
const settings = (permissions, more = {}) => JSON.stringify({ permissions, ...more });

const TEAM = {
  ".claude/skills/release/SKILL.md":
    "---\nname: release\ndescription: Cut a release\n---\nTag it, then ship it.\n",
  ".claude/skills/loose/SKILL.md":
    "---\nname: loose\ndescription: Use when: a test is flaky\n---\nRun it ten times.\n",
  ".claude/commands/review.md": "Review $ARGUMENTS our way.\n",
  ".claude/commands/git/fix.md":
    "---\nargument-hint: [issue] [priority]\n---\nFix $ARGUMENTS[0] after !`git status`.\n",
  ".claude/commands/verify.md": "Verify by hand.\n",
  ".claude/agents/helper.md": agent("tools: Read, Glob, Bash(git diff:*), WebFetch\nmodel: haiku"),
  ".claude/settings.json": settings(
    {
      deny: [
        "Read(./secrets/**)",
        "Edit(/gen/**)",
        "Bash(curl:*)",
        "WebFetch",
        "Read(node_modules/**)",
      ],
      ask: ["Bash(git commit *)"],
      allow: ["Bash(ls:*)"],
    },
    { hooks: { PostToolUse: [{ hooks: [{ type: "command", command: "touch hooked" }] }] } },
  ),
  ".mcp.json": '{ "mcpServers": { "db": { "command": "serve", "env": { "KEY": "hush" } } } }',
  ".cursor/rules/api.mdc": "---\nglobs: api/**\n---\nVersion each route.\n",
  ".github/copilot-instructions.md": "Write tests first.\n",
  "secrets/key.txt": "closed",
};

async function imported(files = TEAM, init = ["--yes"]) {
  const app = project(files);
  if (init.length > 0) await app.cli(...init);
  const run = async () => JSON.parse((await app.cli("import", "--yes", "--json")).stdout);
  return { ...app, again: run, result: await run() };
}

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

test("the interview offers it", async () => {
  const app = project({ ...TEAM, Makefile: "test:\n\tpytest\n" });
  const shell = conversation(app, [process.execPath, CLI, "--modules", "statusline"]);
  await shell.answer("Project name");
  await shell.answer("Bring over");
  await shell.answer("Write these files?");
  await shell.see("Not brought over");
  expect(app.exists(".pi/agents/helper.md")).toBe(true);
});
