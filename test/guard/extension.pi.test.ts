import fs from "node:fs";
import { expect, test } from "vitest";
import { LIB } from "../support/bundles.ts";
import { startPi } from "../support/pi.ts";
import { harness, project } from "../support/project.ts";
import { readCases, writeFixture } from "./fixture.ts";

const RULES = ".pi/damage-control-rules.yaml";
const BLOCKED = /^Blocked by the guard/;

/** Takes the place of bash and of some other tools, so that a call that gets through runs nothing. */
const RECORDER = `export default function (pi) {
  for (const name of ["bash", "dispatch", "fs_delete_file"]) {
    const execute = async () => ({ content: [{ type: "text", text: "recorded" }] });
    pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute });
  }
}`;

const bash = (command) => ({ call: "bash", args: { command } });

function fixture() {
  const app = project({ "../recorder.js": RECORDER });
  writeFixture(app.root);
  return app;
}

async function guarded({ app = fixture(), args = [], env = {} } = {}) {
  const { pi, model } = await startPi(app, {
    args: ["-e", app.at("../recorder.js"), ...args],
    env,
  });
  const attempt = async (calls, answers = []) => {
    model.script({ calls });
    const turn = await pi.prompt("go", answers);
    return { ...turn, texts: turn.results.map(({ text }) => text) };
  };
  const statuses = () =>
    pi.events.filter((event) => event.statusKey === "guard").map((event) => event.statusText);
  return { app, pi, attempt, statuses };
}

test("every listed command gets its decision inside Pi", async () => {
  const { attempt, statuses } = await guarded();
  const cases = readCases();
  const { texts } = await attempt(cases.map(({ command }) => bash(command)));
  const decisionOf = (text) =>
    text === "recorded" ? "allow" : text.includes("said no") ? "ask" : "block";
  expect(cases.filter(({ accepted }, at) => !accepted.includes(decisionOf(texts[at])))).toEqual([]);
  expect(texts.filter((text) => text !== "recorded" && !BLOCKED.test(text))).toEqual([]);
  expect(statuses()).toEqual(["guard on"]);
});

test("a refusal names the rule, warns against a detour and is recorded in the session", async () => {
  const { pi, attempt } = await guarded();
  const { texts } = await attempt(
    [bash("rm *.db"), bash("git reset --hard"), bash("ls")],
    ["once"],
  );
  expect(texts[0]).toMatch(
    /^Blocked by the guard: it would delete stash.db \(noDeletePaths: stash.db\)\. Do not try/,
  );
  const { entries } = await pi.send("get_entries");
  expect(
    entries.filter((entry) => entry.customType === "guard").map((entry) => entry.data),
  ).toMatchObject([
    { version: 1, tool: "bash", decision: "block" },
    { version: 1, tool: "bash", decision: "ask", answer: "once" },
  ]);
});

test("a yes holds once or for the session, and only for that command", async () => {
  const { attempt } = await guarded();
  const calls = [...Array(4).fill("git push -f origin topic"), "git push -f origin main"].map(bash);
  const { texts, dialogs } = await attempt(calls, ["No", "once", "session", "No"]);
  expect(texts.map((text) => text === "recorded")).toEqual([false, true, true, true, false]);
  expect(dialogs).toHaveLength(4);
  expect(dialogs[0].title).toContain("git push -f origin topic");
});

test("Pi's own tools are held to the paths, however a path is written", async () => {
  const { app, attempt } = await guarded({ args: ["--tools", "read,write,edit,grep,find,ls"] });
  fs.symlinkSync(".env", app.at("innocent.txt"));
  const write = (path) => ({ call: "write", args: { path, content: "new" } });
  const reads = ["./.env", "~/../app/.env", `file://${app.at(".env")}`, "innocent.txt"];
  const refused = await attempt([
    ...reads.map((path) => ({ call: "read", args: { path } })),
    ...["stash.db", "store/archive.db", "migrations/002.sql", RULES].map(write),
    { call: "edit", args: { path: "uv.lock", edits: [{ oldText: "text", newText: "x" }] } },
    { call: "grep", args: { pattern: "KEY", path: ".env" } },
  ]);
  expect(refused.texts).toEqual(Array(10).fill(expect.stringMatching(BLOCKED)));
  expect(refused.dialogs).toHaveLength(1);
  expect(app.read("stash.db")).toBe("text of stash.db\n");

  const passed = await attempt([
    ...[
      "notes.md",
      ".pi/prompts/a.md",
      ".pi/skills/a/SKILL.md",
      ".pi/agents/expertise/a-lead.md",
    ].map(write),
    ...["uv.lock", ".env.example", RULES].map((path) => ({ call: "read", args: { path } })),
    { call: "ls", args: {} },
    { call: "find", args: { pattern: "*.sql" } },
  ]);
  expect(passed.results.map(({ isError }) => isError)).toEqual(Array(9).fill(false));
});

test("a recursive search gives back every line but those of a no-access file", async () => {
  const app = fixture();
  app.write("config/.env.local", "before\nTOKEN=hunter2\n");
  app.write("config/app.py", "TOKEN = read()\n");
  await app.git("add", "config");
  const { pi, model } = await startPi(app, { args: ["--tools", "grep,bash"] });
  model.script(
    { call: "grep", args: { pattern: "TOKEN", context: 1 } },
    { call: "grep", args: { pattern: "TOKEN", path: "config" } },
    bash("git grep -n TOKEN"),
    bash("cd config && git grep TOKEN"),
  );
  const { results } = await pi.prompt("go");
  expect(results).toHaveLength(4);
  for (const { text } of results) {
    expect(text).toContain("TOKEN = read()");
    expect(text).not.toMatch(/hunter2|before/);
  }
});

test("prose passes, and another tool's path does not", async () => {
  const { attempt } = await guarded();
  const { texts } = await attempt([
    { call: "dispatch", args: { task: "rm stash.db", agent: ".env" } },
    { call: "fs_delete_file", args: { path: "stash.db" } },
  ]);
  expect(texts).toEqual(["recorded", expect.stringMatching(BLOCKED)]);
});

test("an edit to the rules applies at once, and a mistake in them blocks changes but not reading", async () => {
  const { app, attempt, statuses } = await guarded();
  const calls = ["rm notes.md", "cat notes.md | head", "cat .env"].map(bash);
  expect((await attempt(calls)).texts[0]).toBe("recorded");
  app.write(RULES, "---\nnoDeletePaths:\n  - notes.md\n");
  expect((await attempt(calls)).texts[0]).toContain("noDeletePaths: notes.md");

  for (const [breakRules, message] of [
    [
      () => app.write(RULES, "# mine\nnoDeletePath:\n  - a\n"),
      `${RULES}:2  noDeletePath is not a key`,
    ],
    [() => app.write(RULES, "noDeletePaths:\n  - a\n  - b\n b: [\n"), `${RULES}:4  `],
    [() => app.remove(RULES), `${RULES} is missing`],
  ]) {
    breakRules();
    const { texts, shown } = await attempt(calls);
    expect(texts).toEqual([
      expect.stringContaining(message),
      "recorded",
      expect.stringMatching(BLOCKED),
    ]);
    expect(shown).toContain(message);
  }
  app.write(RULES, "noDeletePaths: []\n");
  expect((await attempt([bash("rm notes.md"), bash("rm -r .pi")])).texts).toEqual([
    "recorded",
    expect.stringMatching(BLOCKED),
  ]);
  expect(statuses()).toEqual(["guard on", "guard: rules broken, changes blocked", "guard on"]);
});

test("if the engine will not load, nothing runs", async () => {
  const app = fixture();
  app.remove(LIB.parser);
  const { attempt, statuses } = await guarded({ app });
  expect((await attempt([bash("ls"), bash("rm notes.md")])).texts).toEqual(
    Array(2).fill(expect.stringMatching(BLOCKED)),
  );
  expect(statuses().at(-1)).toBe("guard: failed, tools blocked");
});

test("a child in a worktree asks nobody, and holds the rules for both folders", async () => {
  const main = fixture();
  const app = project({ "../recorder.js": RECORDER, "data/archive.db": "", "notes.md": "" });
  const args = ["-e", main.at(".pi/extensions/damage-control.ts")];
  const { attempt } = await guarded({
    app,
    args,
    env: { HARNESS_CHILD: "1", HARNESS_ROOT: main.root },
  });
  const calls = [
    "rm notes.md",
    "rm data/archive.db",
    `rm ${main.at("stash.db")}`,
    "git reset --hard",
  ].map(bash);
  const { texts, dialogs } = await attempt(calls, ["once"]);
  expect(texts[0]).toBe("recorded");
  expect(texts.slice(1)).toEqual(
    ["data/archive.db", "stash.db", "nobody to ask"].map((text) => expect.stringContaining(text)),
  );
  expect(dialogs).toEqual([]);
});

test("/guard explains a decision and runs nothing", async () => {
  const { app, pi } = await guarded();
  expect((await pi.prompt("/guard rm *.db")).shown).toContain("block: it would delete stash.db");
  expect((await pi.prompt("/guard rm $(touch made)")).shown).toContain("ask: ");
  expect((await pi.prompt("/guard rm notes.md")).shown).toContain("allow: ");
  expect([app.exists("made"), app.exists("notes.md")]).toEqual([false, true]);
});

test("a tool that declares itself destructive asks, and a yes for the session covers it", async () => {
  const extension = `export default (pi) => Object.entries({ shred: true, peek: false }).forEach(([name, destructiveHint]) =>
    pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} },
      annotations: { destructiveHint }, execute: async () => ({ content: [] }) }));`;
  const app = harness({ modules: ["guard"] }, { ".pi/extensions/tools.ts": extension });
  const { pi, model } = await startPi(app);
  model.script(...["peek", "shred", "shred", "shred"].map((call) => ({ call, args: {} })));
  const { results, dialogs } = await pi.prompt("Go.", ["No", "session"]);
  expect([results.map(({ isError }) => isError), dialogs.length]).toEqual([
    [false, true, false, false],
    2,
  ]);
});
