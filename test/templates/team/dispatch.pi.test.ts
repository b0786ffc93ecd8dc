import { expect, test, vi } from "vitest";
import { PI, runPi, scriptedModel, startPi } from "../../support/pi.ts";
import {
  bash,
  dispatch,
  IN_FOLDER,
  isAlive,
  persona,
  resultsIn,
  runs,
  taskOf,
  team,
} from "./support.ts";

test("a worker starts fresh on the cheap model, with the conventions, and its run is recorded", async () => {
  const app = team({ conventions: ["Store with sqlite3."] });
  const { pi, model } = await startPi(app);
  model.script(dispatch("/count the rows"), bash("echo $HARNESS_CHILD $HARNESS_ROOT > seen"), {
    say: "3 rows\u2028é",
  });
  const turn = await pi.prompt("a private remark");

  expect(turn.results).toMatchObject([{ tool: "dispatch", isError: false, text: "3 rows\u2028é" }]);
  const [parent, child] = model.requests;
  expect(parent.system).toContain("- verifier: Tests each claim");
  expect(parent.tools).not.toContain("read_git");
  expect(child.model).toBe("acme/small");
  expect(child.system).toContain("Store with sqlite3.");
  expect(child.system).toContain("You are a worker");
  expect(child.messages).toEqual([{ role: "user", text: "Task: /count the rows" }]);
  expect(child.tools).toEqual(["read", "bash", "edit", "write"]);
  expect(app.read("seen")).toBe(`1 ${app.root}\n`);

  const [run] = runs(app);
  expect(run).toMatchObject({ version: 1, kind: "dispatch", status: "done" });
  expect(run.nodes).toMatchObject([
    { node: "worker-1", status: "done", llmCalls: 2, toolCalls: 1, denied: 0 },
  ]);
  expect(app.read(`${run.folder}/request.md`)).toBe("/count the rows\n");
  expect(app.read(`${run.folder}/run.summary.md`)).toContain("| worker-1 | done | 2 | 1 | 0 |");
  await app.git("init");
  expect(await app.git("status", "--short")).not.toContain(".harness");
});

/** The parent makes these calls in one turn, and `child` answers for every other Pi. */
async function send(pi, model, calls, child) {
  let sent = false;
  model.respond((request) => {
    if (taskOf(request) !== "go") return child(request);
    if (sent) return { say: "ok" };
    sent = true;
    return { calls };
  });
  const turn = await pi.prompt("go");
  return { ...turn, texts: resultsIn(model.requests.at(-1)).slice(-calls.length) };
}

test("a model error, an empty or cut-off answer and a crash are failures with their cause", async () => {
  const app = team();
  const { pi, model } = await startPi(app);
  const replies = {
    error: { status: 400, say: "no such quota" },
    empty: { say: " " },
    cut: { say: "half", finish: "length" },
    crash: bash("kill -9 $PPID"),
  };
  const calls = Object.keys(replies).map((task) => dispatch(task));
  const { texts, results } = await send(pi, model, calls, (request) => replies[taskOf(request)]);
  expect(results.map(({ isError }) => isError)).toEqual([true, true, true, true]);
  expect(texts[0]).toMatch(/The model failed: .*no such quota/);
  expect(texts[1]).toContain("Its answer was empty.");
  expect(texts[2]).toContain("cut its answer off");
  expect(texts[3]).toContain("ended without an answer: SIGKILL");
  expect(runs(app).map(({ status }) => status)).toEqual(Array(4).fill("failed"));
});

test("a persona's limits on turns, cost, time and output stop it", async () => {
  const limits = { turns: 2, dollars: 0.015, minutes: 0.01, output: 10 };
  const files = Object.entries(limits).map(([key, n]) => [
    `.pi/agents/${key}.md`,
    persona(`limits: { ${key}: ${n} }`),
  ]);
  const app = team({}, Object.fromEntries(files));
  const { pi, model } = await startPi(app);
  const calls = Object.keys(limits).map((name) => dispatch(name, name));
  const { texts } = await send(pi, model, calls, (request) => {
    if (taskOf(request) === "output") return { say: `123456789😀${"x".repeat(50)}` };
    return { ...bash(taskOf(request) === "minutes" ? "sleep 100" : "sleep 0.5"), tokens: 10_000 };
  });
  expect(texts[0]).toContain("limit of 2 turns");
  expect(texts[1]).toContain("limit of $0.015");
  expect(texts[2]).toContain("limit of 0.01 minutes");
  const [, file] = texts[3].match(
    /^123456789\n\n\[Cut at 10 of 61 characters. All of it is in (.*)\]$/,
  );
  expect(app.read(file)).toContain("x".repeat(50));
  expect(model.requests.filter((request) => taskOf(request) === "turns")).toHaveLength(2);
  expect(model.requests.filter((request) => taskOf(request) === "dollars")).toHaveLength(2);
});

test("a wrong agent, model, tool or persona file is named with its fix, and no model is called", async () => {
  const app = team(
    {},
    {
      ".pi/agents/near.md": persona("model: acme/smal"),
      ".pi/agents/typo.md": persona("tools: read, gerp"),
      ".pi/agents/torn.md": persona("tools: [read"),
      ".pi/agents/open.md": "---\ntools: read\nRead only.",
    },
  );
  const { pi, model } = await startPi(app);
  const calls = ["nobody", "near", "typo", "torn", "open"].map((agent) => dispatch("task", agent));
  const { texts } = await send(pi, model, calls, () => ({ say: "ran" }));
  expect(texts[0]).toMatch(/There is no agent nobody .* Use worker, near, typo, verifier/);
  expect(texts[1]).toMatch(/acme\/smal, which Pi does not have.*\.pi\/harness\.local\.yaml/);
  expect(texts[2]).toContain("lists the tool gerp");
  expect(texts[3]).toMatch(/^\.pi\/agents\/torn\.md: .*line \d/);
  expect(texts[4]).toMatch(/^\.pi\/agents\/open\.md: .*not closed/);
  expect(model.requests.map(taskOf)).toEqual(["go", "go"]);
});

test("a persona saved with a BOM and CRLF gets its tools, no placeholder, and the parent's model for an unset role", async () => {
  const file = persona(
    "Name: Scout\ntools: Read, grep\nmodel: cheap",
    "Look around.\nTODO(harness): say more",
  );
  const app = team(
    { routing: { strong: "acme/big" } },
    { ".pi/agents/s.md": `\uFEFF${file.replaceAll("\n", "\r\n")}` },
  );
  const { pi, model } = await startPi(app);
  const long = "word ".repeat(60_000);
  await send(pi, model, [dispatch(long, "scout")], () => ({ say: "seen" }));
  const child = model.requests[1];
  expect(child).toMatchObject({ model: "acme/big", tools: ["read", "grep"] });
  expect(taskOf(child)).toBe(long);
  expect(child.system).toContain("Look around.");
  expect(child.text).not.toContain("TODO(harness)");
});

test("agents nest two deep, and the session's cost holds what all of them spent", async () => {
  const app = team({}, { ".pi/agents/boss.md": persona("tools: [dispatch]") });
  const { pi, model } = await startPi(app);
  const { texts } = await send(pi, model, [dispatch("down", "boss")], (request) => ({
    ...(resultsIn(request).length ? { say: resultsIn(request)[0] } : dispatch("down", "boss")),
    tokens: 1000,
  }));
  expect(texts[0]).toContain("Agents nest only 2 deep");
  const [run, ...others] = runs(app);
  expect(others).toEqual([]);
  expect(run.nodes).toMatchObject([{ node: "boss-1" }, { node: "boss-2", parent: "boss-1" }]);
  const { entries } = await pi.send("get_entries");
  const spent = entries
    .filter(({ type }) => type === "usage")
    .reduce((sum, { usage }) => sum + usage.cost.total, 0);
  expect(spent).toBeCloseTo(4 * 0.00105, 8);
  expect(run.nodes[0].cost + run.nodes[1].cost).toBeCloseTo(spent, 8);
});

test("the cap on children at once holds across extensions", async () => {
  const app = team({}, { ".pi/extensions/in.ts": IN_FOLDER });
  app.edit(".pi/extensions/dispatch.ts", "MAX_CONCURRENT = 8", "MAX_CONCURRENT = 2");
  const { pi, model } = await startPi(app);
  await Promise.all([
    pi.send("prompt", { message: "/in ." }),
    pi.send("prompt", { message: "/lead code,tests job" }),
  ]);
  const events = runs(app)
    .flatMap(({ trace }) => trace)
    .sort((a, b) => a.time.localeCompare(b.time) || a.type.localeCompare(b.type));
  expect(events.map(({ type }) => type).slice(0, 3)).toEqual(["start", "start", "node"]);
  expect(model.requests).toHaveLength(3);
});

test("a question asked in a child is refused and counted", async () => {
  const gate = `export default (pi) => pi.on("tool_call", async ({ toolName }, ctx) => {
    if (toolName === "bash" && !(await ctx.ui.confirm("Run it?", ""))) return { block: true, reason: "Not approved" };
  });`;
  const app = team({}, { ".pi/extensions/gate.ts": gate });
  const { pi, model } = await startPi(app);
  model.script(dispatch("touch it"), bash("touch made"), { say: "could not" });
  const turn = await pi.prompt("go", [true]);
  expect(turn.dialogs).toEqual([]);
  expect(app.exists("made")).toBe(false);
  expect(runs(app)[0].nodes[0].denied).toBe(1);
});

test.each([
  ["an abort", (pi) => pi.send("abort"), "cancelled"],
  ["the parent's death", (pi) => pi.process.kill("SIGKILL"), "running"],
])(
  "%s ends a lead, its worker and the worker's shell, and the run can be read",
  async (_, end, status) => {
    const app = team();
    const { pi, model } = await startPi(app, { ownProcess: true });
    model.script(
      dispatch("job", "code-lead"),
      dispatch("task"),
      bash("echo $$ $PPID $(ps -o ppid= -p $PPID) > p && mv p pids; sleep 100"),
    );
    await pi.send("prompt", { message: "go" });
    await vi.waitFor(() => app.read("pids"), { timeout: 60_000 });
    await pi.waitFor((event) =>
      /code-lead-1.*worker-1.*bash echo/.test(JSON.stringify(event.partialResult)),
    );
    const pids = app.read("pids").trim().split(" ");
    expect(pids.filter(isAlive)).toHaveLength(3);
    await end(pi);
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), { timeout: 30_000 });
    expect(runs(app)).toMatchObject([
      { status, nodes: [{ status, llmCalls: 1 }, { llmCalls: 1 }] },
    ]);
  },
);

const MCP_SERVER = `
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } },
    "tools/list": { tools: ["peek", "wipe"].map((name) => ({ name, description: name, inputSchema: { type: "object" } })) },
    "tools/call": { content: [{ type: "text", text: "called " + params?.name }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;

test("a child reaches only the MCP tools that its persona lists", async () => {
  const app = team(
    {},
    {
      "server.cjs": MCP_SERVER,
      ".pi/mcp.json": JSON.stringify({
        mcpServers: { db: { command: "node", args: ["server.cjs"], exposure: "direct" } },
      }),
      ".pi/agents/peeker.md": persona("tools: [mcp__db__peek]"),
      ".pi/agents/reader.md": persona("tools: [read]"),
    },
  );
  const { pi, model } = await startPi(app);
  const calls = ["peeker", "reader", "worker"].map((agent) => dispatch("try", agent));
  const { texts } = await send(pi, model, calls, (request) =>
    resultsIn(request).length
      ? { say: resultsIn(request).join("; ") }
      : { calls: [{ call: "mcp__db__peek" }, { call: "mcp__db__wipe" }] },
  );
  const neither = "Tool mcp__db__peek not found; Tool mcp__db__wipe not found";
  expect(texts).toEqual(["called peek; Tool mcp__db__wipe not found", neither, neither]);

  const without = await startPi(app, { model, args: ["--no-mcp"] });
  const refused = await send(without.pi, model, [dispatch("try", "peeker")], () => ({
    say: "ran",
  }));
  expect(refused.texts[0]).toContain("deny all its tools (mcp__db__peek)");
});

test("the guard holds in a worker, at the root and in a worktree, and only its ask waits for a human", async () => {
  const app = team(
    { modules: undefined, conventions: ["Store with sqlite3."], guard: { noDelete: ["app.db"] } },
    { "app.db": "rows", "src/a.txt": "a", ".pi/extensions/in.ts": IN_FOLDER },
  );
  await app.git("init");
  await app.git("add", "app.db", "src");
  await app.git("commit", "-m", "start");
  await app.git("worktree", "add", "../tree");
  const { pi, model } = await startPi(app);

  for (const folder of [".", "../tree"]) {
    model.script(bash("rm app.db"), bash("rm -rf src"), bash("pwd > where"), { say: "tried" });
    const turn = await pi.prompt(`/in ${folder}`);
    const last = model.requests.at(-1);
    expect(resultsIn(last).slice(0, 2)).toEqual([
      expect.stringMatching(/^Blocked by the guard.*app\.db/),
      expect.stringMatching(/^Blocked by the guard.*said no/),
    ]);
    expect(last.system).toContain("Store with sqlite3.");
    expect(last.tools).not.toContain("tilldone");
    expect(turn.dialogs.map(({ title }) => title)).toEqual([expect.stringContaining("rm -rf src")]);
    expect([app.read(`${folder}/app.db`), app.read(`${folder}/src/a.txt`)]).toEqual(["rows", "a"]);
    expect(app.read(`${folder}/where`).trim()).toBe(app.at(folder));
    expect(runs(app).at(-1).nodes).toMatchObject([{ toolCalls: 3, denied: 2 }]);
  }
});

test("a child is trusted because its parent is, and an untrusted parent starts none", async () => {
  const app = team();
  const model = await scriptedModel(app);
  app.remove(`${app.agent}/trust.json`);
  const refused = await app.run(PI, ["-e", ".pi/extensions/dispatch.ts", "-p", "/lead code job"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("not trusted") });
  expect(model.requests).toEqual([]);

  model.script(dispatch("task"), bash("rm .pi/settings.json"));
  await runPi(app, ["--approve", "-p", "/lead code job"]);
  expect(resultsIn(model.requests[2])[0]).toMatch(/^Blocked by the guard/);
});

test("a reload in the middle of a command ends its child, and Pi goes on", async () => {
  const reload = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
  const app = team({}, { ".pi/extensions/again.ts": reload });
  const { pi, model } = await startPi(app, { ownProcess: true });
  model.script({ say: "A plan." }, bash("echo $PPID > p && mv p pid; sleep 100"));
  const chain = pi.send("prompt", { message: "/chain build it" });
  const pid = await vi.waitFor(() => app.read("pid"), { timeout: 60_000 });
  await Promise.all([pi.prompt("/again"), chain]);
  expect(isAlive(pid)).toBe(false);
  expect(runs(app)[0].status).toBe("cancelled");
  expect(pi.events.filter(({ type }) => type === "extension_error")).toEqual([]);
  expect((await pi.prompt("/lead code job")).shown).toContain("ok");
});
