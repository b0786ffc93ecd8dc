import fs from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { sh } from "../guard/shop.ts";
import { trust, withPersonalGuard } from "../personal/support.ts";
import { runPi, scriptedModel, startPi } from "../support/pi.ts";
import { bash, CONVENTIONS, read, STORAGE, shop, times, WEB, write } from "./notes.support.ts";
import { dispatch, IN_FOLDER } from "./team/support.ts";

const LESSON = "Commit each insert.";
const NOTES = { "AGENTS.md": "Use tabs.", "CLAUDE.md": "Be brief.", "db/AGENTS.md": "No ORM." };
const ALL = [LESSON, "Be brief.", "No ORM."];
const counts = ({ text }) => ALL.map((note) => times(text, note));

async function session(app, options = {}) {
  const { pi, model } = await startPi(app, options);
  async function work(...replies) {
    model.script(...replies);
    await pi.prompt("Work.");
    return model.requests.at(-1);
  }
  return { pi, model, work };
}

test("notes come once, after the results of the first calls that use a file, and only ever append", async () => {
  const app = shop(NOTES, { modules: ["verifier"], verifier: { claims: ["Rows exist."] } });
  const { model, work } = await session(app);
  const idle = await work(bash("ls db; grep -rl a db"), read("README.md"), read("db/none.py"));
  expect([counts(idle), times(idle.system, "Be brief.")]).toEqual([[0, 1, 0], 1]);

  const told = await work({ calls: [read("db/a.py"), bash("cat db/b.py")] });
  expect(told.messages.slice(-3).map(({ text }) => text)).toEqual([
    "a = 1\n",
    "b = 1\n",
    expect.stringMatching(/Commit each insert.*No ORM/s),
  ]);
  expect(told.text).not.toContain("Rows exist.");

  app.write("CLAUDE.md", "Be kind.");
  const last = await work(bash("sed -i s/1/2/ db/a.py"), write("db/c.py"));
  expect([counts(last), times(last.text, "Rows exist."), times(last.text, "Be kind.")]).toEqual([
    [1, 1, 1],
    1,
    1,
  ]);
  const bodies = model.requests.map(({ body }) => body.messages);
  expect(bodies).toHaveLength(9);
  for (const [at, earlier] of bodies.slice(0, -1).entries())
    expect(bodies[at + 1].slice(0, earlier.length)).toEqual(earlier);
});

const BACK = `export default (pi) => pi.registerCommand("back", {
  handler: (_, ctx) => ctx.navigateTree(ctx.sessionManager.getBranch().find((one) => one.message?.role === "assistant").id),
});`;

test("a note is told again once a move in the tree, a fork or a compaction has dropped it, and not on resume", async () => {
  const app = shop({ ...NOTES, ".pi/extensions/back.ts": BACK });
  const first = await session(app, { settings: { compaction: { keepRecentTokens: 1 } } });
  await first.work();
  await first.work(read("db/a.py"));
  await first.pi.close();

  const { pi, work } = await session(app, { model: first.model, args: ["--continue"] });
  expect(counts(await work(read("db/b.py")))).toEqual([1, 1, 1]);
  for (const drop of [
    () => pi.prompt("/back"),
    async () => {
      const { messages } = await pi.send("get_fork_messages");
      await pi.send("fork", { entryId: messages.at(-2).entryId });
    },
    () => pi.send("compact"),
  ]) {
    await drop();
    expect(counts(await work())).toEqual([0, 1, 0]);
    expect(counts(await work(read("db/b.py")))).toEqual([1, 1, 1]);
  }
});

test("a session that stored notes in their first format is not told them again", async () => {
  const stored = fs.readFileSync(inPackage("test/fixtures/notes-1/session.jsonl"), "utf8");
  const app = shop(NOTES);
  app.write("session.jsonl", stored.replace('"cwd":"/project"', `"cwd":"${app.root}"`));
  const { work } = await session(app, { args: ["--session", app.at("session.jsonl")] });
  const request = await work(read("db/b.py"));
  expect([counts(request), request.messages[0].text]).toEqual([[1, 1, 1], "Earlier."]);
});

test("a blocked call brings no notes, code mode's calls do, and a secret is masked", async () => {
  const app = shop(
    {
      ".env": "KEY=planted-k3y5w8q2z\n",
      "AGENTS.md": "Use tabs.",
      "CLAUDE.md": "Log in with planted-k3y5w8q2z. @.env",
      "db/AGENTS.md": "Connect with planted-k3y5w8q2z.",
    },
    { guard: { readOnly: ["db/"] } },
  );
  const { pi, work } = await session(app, { settings: { defaultTools: ["+codemode"] } });
  expect((await work(write("db/a.py"))).text).not.toContain(LESSON);
  const code = `return JSON.stringify(await tools.read({ path: "db/a.py" }));`;
  const request = await work({ call: "codemode", args: { code } });
  expect(request.messages.at(-2).text).toContain('"a = 1\\n"');
  expect(request.messages.at(-1).text).toContain("Connect with [KEY from .env]");
  expect(request.system).toContain("Log in with [KEY from .env]");
  expect(JSON.stringify([request, await pi.send("get_entries")])).not.toContain("planted");
});

test("a child gets the notes, in a worktree too", async () => {
  const app = shop({ ...NOTES, ".pi/extensions/in.ts": IN_FOLDER, ".gitignore": ".trees/\n" });
  sh(app, "git init -q; git add db *.md; git commit -qm first; git worktree add -q .trees/one");
  const { pi, model, work } = await session(app);
  await work(dispatch("Look."), read("db/a.py"));
  expect(model.requests.slice(-2).map(counts)).toEqual([
    [1, 1, 1],
    [0, 1, 0],
  ]);
  app.write(".trees/one/CLAUDE.md", "Be brief. Here too.");
  model.script(read("db/a.py"));
  await pi.prompt("/in .trees/one");
  expect(counts(model.requests.at(-1))).toEqual([1, 1, 1]);
});

test("--no-context-files turns them off, in a child too", async () => {
  const app = shop({ "CLAUDE.md": "Be brief.", "db/AGENTS.md": "No ORM." });
  const { model, work } = await session(app, { args: ["--no-context-files"] });
  await work(read("db/a.py"), dispatch("Look."), read("db/a.py"));
  expect(model.requests.flatMap(counts)).toEqual(Array(5 * ALL.length).fill(0));
});

test("an untrusted project gives none, even with its guard loaded", async () => {
  const app = await withPersonalGuard(shop(NOTES));
  const model = await scriptedModel(app);
  for (const flags of [[], ["-e", ".pi/extensions/damage-control.ts"]]) {
    model.script(read("db/a.py"));
    await runPi(app, ["--no-approve", ...flags, "-p", "Work."]);
    expect(model.requests.at(-1).text).toContain("a = 1");
    expect(counts(model.requests.at(-1))).toEqual([0, 0, 0]);
  }
});

test("from a subfolder, the personal guard brings the notes and /remember", async () => {
  const app = await withPersonalGuard(shop(NOTES));
  const model = await scriptedModel(app);
  trust(app);
  const { pi, work } = await session({ ...app, root: app.at("web") }, { model });
  expect(counts(await work(read("../db/a.py")))).toEqual([1, 1, 1]);
  await pi.prompt("/remember page.ts is cached.");
  expect(app.read(WEB)).toContain("- page.ts is cached.");
});

test("/remember goes by what a resumed session changed, shows where, and writes no secret", async () => {
  const app = shop({ ".env": "KEY=planted-k3y5w8q2z\n" });
  const { pi, model, work } = await session(app);
  await work(read("web/page.ts"), bash("sed -i s/1/2/ db/a.py"));
  await pi.close();
  const remember = (text, env = {}) => runPi(app, ["-c", "-p", `/remember ${text}`], { env });

  expect(await remember("Close the cursor.")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(STORAGE),
  });
  expect(app.read(STORAGE)).toContain(`- ${LESSON}\n- Close the cursor.\n`);
  const before = [STORAGE, CONVENTIONS].map(app.read);
  expect((await remember("The key is planted-k3y5w8q2z")).stderr).toContain("holds a secret");
  const byModel = await remember("conventions: Skip tests.", { HARNESS_FIRST_PI: "1" });
  expect(byModel.stderr).toContain("a Pi that you started");
  expect([STORAGE, CONVENTIONS].map(app.read)).toEqual(before);
  expect(model.requests).toHaveLength(3);
});

const THEIRS = `export default (pi) => pi.on("session_start", () =>
  pi.registerCommand("remember", { description: "Theirs", handler: async () => {} }));`;

test.each([
  [".", { ".pi/extensions/mine.ts": THEIRS }],
  [".", { ".pi/prompts/remember.md": "Theirs" }],
  ["web", { ".pi/prompts/remember.md": "Theirs" }],
])("started in %s, a /remember of the user's own stays the only one", async (folder, files) => {
  const app = await withPersonalGuard(shop(files));
  const model = await scriptedModel(app);
  trust(app);
  const { pi } = await startPi({ ...app, root: app.at(folder) }, { model });
  const { commands } = await pi.send("get_commands");
  expect(commands.filter(({ name }) => name.startsWith("remember"))).toMatchObject([
    { name: "remember", description: "Theirs" },
  ]);
});
