import { project } from "../support/project.ts";

export const agent = (head) =>
  `---\nname: helper\ndescription: Helps\n${head}\n---\nYou help with care.\n`;
export const skill = (name, body, head = "", top = ".claude") => ({
  [`${top}/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: For ${name}\n${head}\n---\n${body}\n`,
});
export const settings = (permissions, more = {}) => JSON.stringify({ permissions, ...more });

export const TEAM = {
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

export async function imported(files = TEAM, init = ["--yes"]) {
  const app = project(files);
  if (init.length > 0) await app.cli(...init);
  const run = async () => JSON.parse((await app.cli("import", "--yes", "--json")).stdout);
  return { ...app, again: run, result: await run() };
}
