import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";
import { imported, skill, TEAM } from "./team.ts";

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
  expect(model.requests[0].system).toContain("Write tests first.");
  expect(model.requests[0].system).not.toContain("Version each route.");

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

const command = (name, body, head = "") => ({
  [`.claude/commands/${name}.md`]: head ? `---\n${head}\n---\n${body}\n` : `${body}\n`,
});

test("a command reaches the model as Claude Code would fill it", async () => {
  const shell = `run "$@" \${@:2} \${1:-x} \${ARGUMENTS:-y} $1x`;
  const cases = [
    ["Move $0 to $ARGUMENTS[1].", '"a b" c', "Move a b to c."],
    [
      "Fix $0, not $1 or $ARGUMENTS[2], for $5.00.",
      "a",
      "Fix a, not $1 or $ARGUMENTS[2], for $5.00.",
    ],
    ["Tidy up.", "the docs", "Tidy up.\n\nARGUMENTS: the docs"],
    ["Tidy up.", "", "Tidy up.\n\nARGUMENTS: (none)"],
    ["Issue $1 at $2.", "12 high", "Issue high at $2.\n\nARGUMENTS: 12 high"],
    ["$issue on [$issue-branch] $issues", "7", "7 on [] $issues", "arguments: issue issue-branch"],
    ["$b $a", "1 2", "2 1", "arguments: [a, b]"],
    [
      "\\$0 \\$ARGUMENTS \\$a \\$HOME \\\\$0",
      "x",
      "$0 $ARGUMENTS $a \\$HOME \\\\x",
      "arguments: a",
    ],
    [`$ARGUMENTS: ${shell}`, "a b", `a b: ${shell}`],
    [`\${1:-$0}`, "a", `\${1:-a}`],
    [`$0 \${CLAUDE_PROJECT_DIR}/x`, "a", "a ./x\n\nPaths here start at the project's root."],
  ];
  const files = cases.map(([body, , , head], at) => command(`c${at}`, body, head));
  const { pi, model } = await startPi(await imported(Object.assign({}, ...files), []));
  for (const [at, [body, typed, sent]] of cases.entries()) {
    await pi.prompt(`/c${at} ${typed}`);
    expect(model.requests.at(-1).messages.at(-1).text, body).toBe(sent);
  }
});

test("skills get their folder and arguments, and what only a user may start stays out of the prompt", async () => {
  const app = await imported(
    {
      ...skill("chart", `Run \${CLAUDE_SKILL_DIR}/draw.sh on $file.`, "arguments: [file]"),
      ...skill("log", `Log to \${CLAUDE_SESSION_ID}.log.`, "when_to_use: After a deploy"),
      ...skill("deploy", "Deploy.", "disable-model-invocation: yes"),
      ...skill("wipe", "Wipe."),
      ...skill("quiet", "Hush."),
      ...skill("ship", "Tag it."),
      ...skill("ship", "Tag it.", "", ".agents"),
      ".claude/settings.json": JSON.stringify({
        permissions: { deny: ["Skill(wipe *)"] },
        skillOverrides: { quiet: "user-invocable-only" },
      }),
      ".cursor/rules/legacy.mdc": "---\nalwaysApply: false\n---\nCharge $1 a call.\n",
    },
    ["--yes"],
  );
  const { pi, model } = await startPi(app);
  const sent = async (typed) => {
    await pi.prompt(typed);
    return model.requests.at(-1).messages.at(-1).text;
  };
  expect(await sent("/chart a.csv")).toContain("Run .claude/skills/chart/draw.sh on a.csv.");
  expect(await sent("/skill:chart a.csv")).toMatch(
    /chart\/draw\.sh.*`\$file` is argument 1.*a\.csv$/s,
  );
  expect(await sent("/skill:log")).toContain(`\${PI_SESSION_ID}.log`);
  expect(await sent("/skill:deploy")).toContain("Deploy.");
  expect(await sent("/legacy now")).toBe("Charge $1 a call.\n\nnow");
  const { system } = model.requests[0];
  const offered = [...system.matchAll(/<name>(.*)<\/name>/g)].map(([, name]) => name);
  expect(offered.filter((name) => name !== "add-feature").sort()).toEqual(["chart", "log", "ship"]);
  expect(system).toContain("After a deploy");
  expect(system).not.toMatch(/legacy|Charge/);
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
