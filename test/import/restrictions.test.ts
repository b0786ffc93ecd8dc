import { expect, test } from "vitest";
import { parse } from "yaml";
import { frontmatter } from "../../src/shared/input/syntax.ts";
import { agent, imported, settings, skill } from "./team.ts";

const SETTINGS = ".claude/settings.json";
const reasons = (app) => app.result.left.map((left) => Object.values(left).join(" | ")).join("\n");
const answers = (app) => parse(app.read(".pi/harness.yaml"));
const decision = async (app, ...call) =>
  JSON.parse((await app.cli("guard", ...call, "--json")).stdout).decision;
async function expectDecisions(app, expected) {
  for (const [command, wanted] of Object.entries(expected))
    expect(await decision(app, command), command).toBe(wanted);
}

test("PowerShell's rules and the sandbox's closed paths reach the guard, but not a closed home", async () => {
  const sandbox = {
    filesystem: { denyRead: ["~/", "vault"], allowRead: ["."], denyWrite: ["./gen/**"] },
    credentials: { files: [{ path: "~/.acme/token", mode: "deny" }] },
  };
  const rules = {
    deny: ["PowerShell(git push:*)", "Bash(timeout:5)"],
    ask: ["PowerShell(npm i *)"],
  };
  const app = await imported({ [SETTINGS]: settings(rules, { sandbox }) }, []);
  expect(answers(app).guard).toEqual({
    denyCommands: ["git push *"],
    askCommands: ["npm i *"],
    noAccess: ["./vault", "~/.acme/token"],
    readOnly: ["./gen"],
  });
  expect(reasons(app)).toMatch(/git push.*alias.*timeout.*denyRead ~\/ .*Pi has no sandbox/s);
});

test("a rule about all of Bash holds for every command", async () => {
  const app = await imported({ [SETTINGS]: settings({ ask: ["Bash"] }) }, []);
  expect(await decision(app, "ls")).toBe("ask");
});

test("each restriction that cannot be held is listed, with what Pi does in its place", async () => {
  const deny = ["mcp__db__drop", "mcp__mail", "WebFetch(domain:a.example)", "Edit", "Agent(Plan)"];
  const app = await imported(
    {
      [SETTINGS]: settings(
        { deny, ask: ["mcp__*"], defaultMode: "plan", disableAutoMode: "disable" },
        { disabledMcpjsonServers: ["db"] },
      ),
      ...skill("a", "```!\nls\n```", "disallowed-tools: Bash\nuser-invocable: no\npaths: src/**"),
      ".claude/commands/old.md": "---\nallowed-tools: Read\n---\nFix $1 at $2.",
      ".claude/agents/helper.md": agent("permissionMode: default\nskills: [a]"),
      ".cursor/cli.json": "{}",
    },
    [],
  );
  for (const line of [
    /mcp__db__drop .*nothing stops.*give db "toolExposure": \{ "drop": "hidden" \}/,
    /mcp__mail .*give mail "exposure": "hidden"/,
    /ask mcp__\* .*nobody is asked.*each server/,
    /WebFetch.*shell can reach the web/,
    /deny Edit .*--exclude-tools edit,write/,
    /Agent\(Plan\).*does not judge/,
    /defaultMode plan .*no plan mode/,
    /disableAutoMode/,
    /disabledMcpjsonServers .*starts every server/,
    /SKILL.md .*!`command`/,
    /SKILL.md .*disallowed-tools/,
    /SKILL.md .*not for users/,
    /SKILL.md .*its paths/,
    /old.md .*allowed-tools/,
    /old.md .*\$1 is the second argument/,
    /helper.md .*without edit, write/,
    /helper.md .*had you approve/,
    /helper.md .*has no skills/,
    /cli.json .*permissions/,
  ])
    expect(reasons(app)).toMatch(line);
});

test("an agent under dontAsk keeps what allow lists, and one that is denied is left out", async () => {
  const app = await imported(
    {
      [SETTINGS]: settings({ allow: ["Edit", "Bash(ls *)"], deny: ["Task(risky)"] }),
      ".claude/agents/a.md": agent(
        "tools: Bash, Edit, Write\npermissionMode: dontAsk\neffort: high",
      ),
      ".claude/agents/b.md": agent("").replace("helper", "risky"),
    },
    [],
  );
  expect(parse(frontmatter(app.read(".pi/agents/helper.md")).yaml)).toMatchObject({
    tools: ["edit", "write"],
    thinking: "high",
  });
  expect(app.exists(".pi/agents/risky.md")).toBe(false);
});

test(".cursorignore's secrets are closed, and the rest is named", async () => {
  const lines = [
    "dist/\n*.csv\n.env*\n*.pem\n!live.pem\n/secrets/*\n!secrets/README.md",
    "# Confidential\ncustomers/\nnode_modules/",
    "docs/old/",
  ];
  const app = await imported({ ".cursorignore": lines.join("\n\n") }, []);
  await expectDecisions(app, {
    "cat .envrc": "block",
    "cat .env.example": "allow",
    "cat a/live.pem": "block",
    "cat secrets/db": "block",
    "cat secrets/README.md": "allow",
    "cat src/secrets/db.ts": "allow",
    "cat customers/a.txt": "block",
    "cat dist/a.js a.csv docs/old/a.md": "allow",
  });
  expect(reasons(app)).toMatch(/!live.pem.*dist\/, \*\.csv, node_modules\/, docs\/old\/\./s);
});

test("only the rules that their own agent sends unasked are conventions", async () => {
  const app = await imported(
    {
      ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\nA.",
      ".cursor/rules/model.mdc": "---\ndescription:\nglobs:\n---\nB.",
      ".cursor/rules/README.md": "About our rules.",
      ".github/instructions/a.instructions.md":
        '---\napplyTo: "**"\nexcludeAgent: code-review\n---\nC.',
      ".github/instructions/b.instructions.md":
        '---\napplyTo: "**"\nexcludeAgent: cloud-agent\n---\nD.',
      ".claude/rules/other/x.md": "E.",
      ".claude/commands/remember.md": "Note $ARGUMENTS.",
      [SETTINGS]: settings({}, { claudeMdExcludes: ["**/.claude/rules/other/**"] }),
    },
    [],
  );
  expect(app.result.brought.map(({ from, as }) => `${from.split("/").pop()} ${as}`)).toEqual([
    "remember.md /remember",
    "always.mdc conventionFiles",
    "model.mdc /cursor-model",
    "a.instructions.md conventionFiles",
    "b.instructions.md /b",
  ]);
  expect(answers(app).conventionFiles).toHaveLength(2);
  expect(answers(app).modules).toContain("guard");
  expect(reasons(app)).toMatch(/x.md .*claudeMdExcludes.*README.md .*\.mdc.*excludeAgent/s);
});
