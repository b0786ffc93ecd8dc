import { expect, test, vi } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

const BASH = { call: "bash", args: { command: "echo ran" } };
const READ = { call: "read", args: { path: "notes.txt" } };
const tilldone = (action, more = {}) => ({ call: "tilldone", args: { action, ...more } });
const withTasks = (files = {}) =>
  harness({ modules: ["tasks"] }, { "notes.txt": "notes", ...files });

/** Has the model make these calls in one turn, and gives their results. */
async function turn({ pi, model }, ...calls) {
  model.script({ calls });
  const { results } = await pi.prompt("go on");
  expect(results).toHaveLength(calls.length);
  return results;
}

async function isBlocked(session, call = BASH) {
  const [{ isError, text }] = await turn(session, call);
  if (isError) expect(text).toContain("No task is in progress");
  return isError;
}

test("every other tool is blocked until a task is in progress, and again once it is done", async () => {
  const app = withTasks();
  const session = await startPi(app);
  expect(await isBlocked(session, { call: "write", args: { path: "new.txt", content: "x" } })).toBe(
    true,
  );
  expect(app.exists("new.txt")).toBe(false);
  expect(await isBlocked(session, READ)).toBe(true);

  const results = await turn(
    session,
    tilldone("add", { tasks: ["Fix it", "Test it"] }),
    BASH,
    tilldone("start", { id: 1 }),
    BASH,
    tilldone("done", { id: 1 }),
    BASH,
  );
  // The turn that closes a task may still work.
  expect(results.map(({ isError }) => isError)).toEqual([false, true, false, false, false, false]);
  const [blocked] = await turn(session, BASH);
  expect(blocked).toMatchObject({ isError: true });
  expect(blocked.text).toContain("1. [done] Fix it\n2. [todo] Test it");
});

test("one call adds tasks and starts the first, and a start that fails opens nothing", async () => {
  const session = await startPi(withTasks());
  const failed = await turn(session, tilldone("start", { id: 9 }), BASH);
  expect(failed.map(({ isError }) => isError)).toEqual([true, true]);
  await turn(session, tilldone("add", { tasks: ["Older"] }));
  expect(await turn(session, tilldone("start", { tasks: ["a", "b"] }), BASH)).toMatchObject([
    { text: "1. [todo] Older\n2. [doing] a\n3. [todo] b" },
    { text: "ran\n" },
  ]);
});

test("tilldone does not make the dispatches of its turn wait for each other", async () => {
  const { pi, model } = await startPi(harness({ modules: ["tasks", "team"] }));
  const dispatch = { call: "dispatch", args: { task: "Work." } };
  model.respond(async ({ tools }) => {
    if (model.requests.length === 1)
      return { calls: [tilldone("start", { tasks: ["Split"] }), dispatch, dispatch, dispatch] };
    // No worker gets its answer until all three have asked.
    if (!tools.includes("dispatch"))
      await vi.waitUntil(() => model.requests.length >= 4, { timeout: 60_000 });
    return { say: "ok" };
  });
  const { results } = await pi.prompt("go");
  expect(results.map(({ isError }) => isError)).toEqual([false, false, false, false]);
});

test("with tasks.gate: changes only what is known to write waits, and one person's settings override it", async () => {
  const app = harness(
    { modules: ["tasks"], tasks: { gate: "changes" } },
    { "notes.txt": "notes", Makefile: "test:\n\trm -f .coverage\n" },
  );
  await app.git("init", "-q");
  const session = await startPi(app);
  const bash = (command) => ({ call: "bash", args: { command } });
  const reads = ["git diff", "git status -s | head", "rg notes", "cd .pi && ls; cat ../notes.txt"];
  const unknown = [
    "pytest -k x",
    "python3 -c 'print(1)'",
    "./script >/dev/null",
    "git fetch",
    "git checkout -b fix",
    "make test",
  ];
  const changes = [
    "echo x > new.txt",
    "rg -l notes | xargs rm",
    "git commit -m x",
    "sed -i s/a/b/ notes.txt",
  ];
  const results = await turn(session, ...[...reads, ...unknown, ...changes].map(bash));
  expect(results.map(({ text }) => text.includes("No task is in progress"))).toEqual([
    ...[...reads, ...unknown].map(() => false),
    ...changes.map(() => true),
  ]);
  app.write(".pi/harness.local.yaml", "tasks: { gate: on }");
  expect(await isBlocked(session, bash("git diff"))).toBe(true);
  await session.pi.prompt("/tilldone off");
  expect(await isBlocked(session, bash("touch new.txt"))).toBe(false);
});

test("only one task is ever in progress, ids are never reused, and a bad call changes nothing", async () => {
  const results = await turn(
    await startPi(withTasks()),
    tilldone("add", { tasks: ["a", "b\nc"] }),
    tilldone("start"),
    tilldone("start", { id: 2 }),
    tilldone("start", { id: 9 }),
    tilldone("add", { tasks: [" "] }),
    tilldone("list"),
    tilldone("drop"),
    tilldone("add", { tasks: ["d"] }),
  );
  expect(results.slice(1)).toMatchObject([
    { text: "1. [doing] a\n2. [todo] b c" },
    { text: "1. [todo] a\n2. [doing] b c" },
    { isError: true, text: expect.stringContaining("There is no such task") },
    { isError: true, text: expect.stringContaining("Nothing was added") },
    { text: "1. [todo] a\n2. [doing] b c" },
    { text: "1. [todo] a\n2. [dropped] b c" },
    { text: "1. [todo] a\n3. [todo] d" },
  ]);
});

test("changes leaves reading and read-only tools free, off lifts the gate, and on restores it", async () => {
  const tools = {
    views: { hi: "echo hi" },
    actions: [{ name: "act", description: "Act", run: "true" }],
  };
  const session = await startPi(
    harness({ modules: ["tasks", "tools"], tools }, { "notes.txt": "notes" }),
  );
  expect((await session.pi.prompt("/tilldone Changes")).shown).toContain("tilldone: changes");
  const results = await turn(
    session,
    READ,
    { call: "app_view", args: { view: "hi" } },
    { call: "act" },
    { call: "bash", args: { command: "touch new.txt" } },
  );
  const blocked = results.filter(({ isError }) => isError).map(({ tool }) => tool);
  expect(blocked.sort()).toEqual(["bash"]);

  await session.pi.prompt("/tilldone off");
  expect((await session.pi.prompt("/tilldone of")).shown).toContain("of is not a mode");
  expect(await isBlocked(session)).toBe(false);
  await session.pi.prompt("/tilldone on");
  expect(await isBlocked(session, READ)).toBe(true);
});

test("an agent without the tilldone tool is not gated", async () => {
  expect(await isBlocked(await startPi(withTasks(), { args: ["--tools", "bash"] }))).toBe(false);
});

test("the tasks and the mode are right after /tree, compaction, resume, /fork and /new", async () => {
  const tree = `export default (pi) => pi.registerCommand("goto", { handler: (id, ctx) => ctx.navigateTree(id) });`;
  const app = withTasks({ ".pi/extensions/goto.ts": tree });
  const first = await startPi(app, { settings: { compaction: { keepRecentTokens: 1 } } });
  const leaf = async () => (await first.pi.send("get_entries")).leafId;
  await turn(first, tilldone("add", { tasks: ["Fix it"] }));
  const added = await leaf();
  await turn(first, tilldone("start"));
  await first.pi.prompt("/tilldone changes");
  const started = await leaf();

  await first.pi.prompt(`/goto ${added}`);
  expect(await isBlocked(first, READ)).toBe(true);
  await first.pi.prompt(`/goto ${started}`);
  expect(await isBlocked(first)).toBe(false);
  await first.pi.send("compact");
  expect(await isBlocked(first)).toBe(false);
  const { entries } = await first.pi.send("get_entries");
  expect(
    entries.filter((entry) => entry.customType === "tilldone").map(({ data }) => data.version),
  ).toEqual([1, 1, 1]);
  await first.pi.close();

  const resumed = await startPi(app, { model: first.model, args: ["--continue"] });
  expect((await resumed.pi.prompt("/tilldone")).shown).toBe("tilldone: changes\n1. [doing] Fix it");
  expect(await isBlocked(resumed)).toBe(false);

  const beforeStart = entries.filter((entry) => entry.message?.role === "user")[1];
  await resumed.pi.send("fork", { entryId: beforeStart.id });
  expect((await resumed.pi.prompt("/tilldone")).shown).toBe("tilldone: on\n1. [todo] Fix it");
  expect(await isBlocked(resumed, READ)).toBe(true);
  await resumed.pi.send("new_session");
  expect((await resumed.pi.prompt("/tilldone")).shown).toBe("tilldone: on\nThere are no tasks.");
});

test("a call that was let through and changed files is followed by a request to name the task", async () => {
  const action = (name, run) => ({ name, description: name, run });
  const actions = [action("cover", "echo 1 > .coverage"), action("generate", "date +%N > made.py")];
  const app = harness(
    {
      modules: ["tasks", "guard", "tools", "team"],
      tasks: { gate: "changes" },
      tools: { actions },
    },
    { ".gitignore": ".coverage\n" },
  );
  await app.git("init", "-q");
  const session = await startPi(app);
  const lastWords = async (...calls) => {
    await turn(session, ...calls);
    return session.model.requests.at(-1).messages.at(-1).text;
  };
  expect(await lastWords({ call: "cover" })).not.toContain("task");
  expect(await lastWords({ call: "generate" })).toMatch(/^That changed made.py, and no task is in/);

  const write = { call: "write", args: { path: "child.py", content: "x" } };
  session.model.script({ call: "dispatch", args: { task: "Write." } }, write);
  await session.pi.prompt("go");
  expect(session.model.requests.at(-1).messages.at(-1).text).toMatch(/^That changed child.py/);
  expect(await lastWords(tilldone("start", { tasks: ["a"] }), { call: "generate" })).toBe(
    "[no output]",
  );
});

test("after a compaction the model is still told its open tasks, in the same words each time", async () => {
  const session = await startPi(withTasks(), { settings: { compaction: { keepRecentTokens: 1 } } });
  await turn(session, tilldone("start", { tasks: ["Closed", "Fix it", "Test it"] }));
  await turn(session, tilldone("done"), tilldone("start"));
  await turn(session, BASH);
  await session.pi.send("compact");
  await turn(session, tilldone("done"));
  const [first, second] = session.model.requests.slice(-2).map(({ messages }) => messages[0].text);
  expect(first).toContain("tasks:\n2. [doing] Fix it\n3. [todo] Test it");
  expect(second).toBe(first);
});
