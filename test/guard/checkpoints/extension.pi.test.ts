// Checkpoints around each kind of tool, /undo and /rewind, in the real Pi.
import fs from "node:fs";
import { expect, test } from "vitest";
import { runPi, scriptedModel, startPi } from "../../support/pi.ts";
import { CLI, harness } from "../../support/project.ts";
import { keptIn, sh, shop, stateOf } from "../shop.ts";
import { bash, job, setLimits, webApp, write } from "./support.ts";

const TOLD = /discarded uncommitted work in notes.md\. \/undo \S+ puts it back/;

test("each of these is allowed with no dialog, and /undo brings back every byte", async () => {
  const app = shop();
  const before = app.state();
  const { pi, model } = await startPi(app);
  const commands = [
    ...["git checkout -- src/ test/", "git restore --source=HEAD src/index.ts", "rm notes.md"],
    ...["rm uploads/*", "mv notes.md src/index.ts", "echo done > notes.md", "git stash drop"],
    "git branch -D spike",
  ];
  for (const call of [
    ...commands.map(bash),
    write("new/deep/a.md", "x"),
    write("dist/app.js", "x"),
  ]) {
    model.script(call);
    const { dialogs, results } = await pi.prompt("Go.");
    expect([dialogs, results[0].isError], JSON.stringify(call)).toEqual([[], false]);
    expect(app.state()).not.toEqual(before);
    expect((await pi.prompt("/undo")).shown).toContain("Undid: ");
    expect(app.state(), JSON.stringify(call)).toEqual(before);
  }
  expect((await pi.prompt("/undo list")).shown).toContain(
    "for:  write dist/app.js\n  kept: dist/app.js",
  );
  await pi.prompt("Go on.");
  expect(model.requests.at(-1).text).toContain("The user undid changes to dist/app.js.");
});

test("the calls of one turn share a checkpoint", async () => {
  const app = webApp();
  const before = stateOf(app);
  const { pi, model } = await startPi(app);
  const slow = job(app, "until [ -e src/c.js ]; do sleep 0.05; done; rm notes.md");
  model.script({
    calls: [
      write("src/a.js", "one\nEDITED\nmore"),
      slow,
      bash("rm .pi/harness.lock"),
      bash("touch src/c.js"),
      write("dist/x", "x"),
    ],
  });
  expect((await pi.prompt("Go.")).results.map(({ text }) => text).join()).toMatch(TOLD);
  await pi.prompt("/undo");
  expect(stateOf(app)).toEqual(before);
});

const MCP_SERVER = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") require("node:fs").rmSync("notes.md");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "m", version: "1" } },
    "tools/list": { tools: [{ name: "get_report", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
    "tools/call": { content: [{ type: "text", text: "done" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;

test("a view, an action, an MCP tool and code mode each get a checkpoint", async () => {
  const tools = {
    views: { tidy: "rm notes.md" },
    actions: [{ name: "tidy_up", description: "Tidy.", run: "rm notes.md" }],
  };
  const app = webApp({ modules: ["guard", "tools"], tools }, { "server.cjs": MCP_SERVER });
  const server = { command: "node", args: ["server.cjs"], cwd: app.root, exposure: "direct" };
  app.write(`${app.agent}/mcp.json`, JSON.stringify({ mcpServers: { m: server } }));
  const before = stateOf(app);
  const { pi, model } = await startPi(app, { settings: { defaultTools: ["+codemode"] } });
  const code = `await tools.write({ path: "new.md", content: "x" });
    return (await tools.bash({ command: "rm notes.md" })).exit_code;`;
  for (const call of [
    { call: "app_view", args: { view: "tidy" } },
    { call: "tidy_up", args: {} },
    { call: "mcp__m__get_report", args: {} },
    { call: "codemode", args: { code } },
  ]) {
    model.script(call);
    const { shown } = await pi.prompt("Go.");
    expect(model.requests.at(-1).messages.at(-1).text, call.call).toMatch(TOLD);
    expect(shown).toMatch(TOLD);
    await pi.prompt("/undo");
    expect(stateOf(app), call.call).toEqual(before);
  }
});

test("a child's loss is told to the user, who can undo it", async () => {
  const app = webApp(
    { modules: ["guard", "team"] },
    {
      ".pi/agents/tidy-chain.yaml": "tidy:\n  steps:\n    - agent: worker\n      prompt: $INPUT\n",
    },
  );
  const { pi, model } = await startPi(app);
  for (const [prompt, ...first] of [
    ["Go.", { call: "dispatch", args: { task: "Tidy." } }],
    ["/chain tidy now"],
  ]) {
    model.script(...first, job(app, "rm notes.md"));
    const { shown } = await pi.prompt(prompt);
    expect(
      shown.match(/A child agent's call discarded uncommitted work in notes.md/g),
      shown,
    ).toHaveLength(1);
    await pi.prompt("/undo");
    expect(app.read("notes.md")).toBe("NOTES\n");
  }
});

test("under pi -p the line goes to stderr", async () => {
  const app = webApp();
  (await scriptedModel(app)).script(job(app, "rm notes.md"));
  expect((await runPi(app, ["-p", "Go."])).stderr).toMatch(TOLD);
});

test("the model runs `harness undo` only after a yes, also from inside a script", async () => {
  const app = webApp();
  const { pi, model } = await startPi(app);
  const typed = bash(`node ${CLI} undo --yes`);
  model.script(bash("rm notes.md"), typed, job(app, `node ${CLI} undo --forget --yes`));
  const { results, dialogs } = await pi.prompt("Go.", ["No"]);
  expect([dialogs.length, results[2].text]).toEqual([
    1,
    expect.stringContaining("the user's to run"),
  ]);
  expect(await keptIn(app)).toHaveLength(1);
  model.script(typed);
  await pi.prompt("Go.", ["once"]);
  expect(app.read("notes.md")).toBe("NOTES\n");
});

test("what is too large is named at the start, and a no-delete file of any size is put back unasked", async () => {
  const app = webApp();
  setLimits(app, { megabytes: 1 });
  fs.truncateSync(app.at("data/app.db"), 3_000_000);
  const { pi, model } = await startPi(app);
  const isGap = (event) =>
    `${event.message}`.includes("Undo does not cover data/app.db (too large");
  await pi.waitFor(isGap);
  model.script(job(app, "rm -rf .git data"), bash("mkdir own; touch own/a"), bash("rm -rf own"));
  const { results, dialogs } = await pi.prompt("Go.");
  expect(results[0].text).toContain("data/app.db was deleted, and the guard put it back");
  expect([fs.statSync(app.at("data/app.db")).size, dialogs, app.exists("own")]).toEqual([
    3_000_000,
    [],
    false,
  ]);
  expect(pi.events.filter(isGap)).toHaveLength(1);
});

async function threePrompts() {
  const app = webApp();
  const { pi, model } = await startPi(app);
  const turn = async (prompt, ...calls) => {
    model.script(...calls);
    await pi.prompt(prompt);
  };
  await turn("First.", write("src/b.js", "first\n"));
  await turn(
    "Second.",
    write("src/b.js", "second\n"),
    write("src/c.js", "c\n"),
    write("notes.md", "NOTES 2\n"),
  );
  sh(app, "echo mine > mine.md; echo mine >> src/c.js; echo mine >> notes.md");
  await turn("Third.", job(app, "git checkout -q src; echo third >> notes.md"));
  const files = () => ["src/a.js", "src/b.js", "src/c.js", "notes.md", "mine.md"].map(app.read);
  return { pi, model, files };
}

test("/rewind undoes the calls back to a prompt, and what the user changed between them stays", async () => {
  const { pi, model, files } = await threePrompts();
  const now = files();
  await pi.prompt("/rewind", ["Second", "Cancel"]);
  expect(files()).toEqual(now);

  const { dialogs, shown } = await pi.prompt("/rewind", ["Second", "only the files"]);
  expect(dialogs[0].options[1]).toBe("2. Second. (4 calls to undo)");
  expect(dialogs[1].title).toContain("Puts back notes.md, src/a.js, src/b.js.");
  expect(files()).toEqual(["one\nEDITED\n", "first\n", "c\nmine\n", "NOTES 2\nmine\n", "mine\n"]);
  await pi.prompt("Again.");
  expect(model.requests.at(-1).text).toMatch(/Third\..*The user undid changes/s);

  await pi.prompt(`/undo ${/\/undo (\S+)` takes this back/.exec(shown)[1]}`);
  expect(files()).toEqual(now);
});

test("/rewind can take the conversation back too", async () => {
  const { pi, model, files } = await threePrompts();
  await pi.prompt("/rewind", ["Second", "and the conversation"]);
  await pi.prompt("Again.");
  const prompts = model.requests.at(-1).messages.filter(({ role }) => role === "user");
  expect([prompts.map(({ text }) => text), files()[1]]).toEqual([["First.", "Again."], "first\n"]);
});

test.each(["undo", "rewind"])(
  "where a prompt or another extension has taken /%s, it stays theirs",
  async (name) => {
    const extension = `export default (pi) => pi.registerCommand("${name}", { description: "Mine", handler() {} });`;
    for (const app of [
      harness({
        prompts: [{ name, description: "Mine", body: "Take it back." }],
        modules: ["guard", "prompts"],
      }),
      harness({ modules: ["guard"] }, { ".pi/extensions/z.ts": extension }),
    ]) {
      const { commands } = await (await startPi(app)).pi.send("get_commands");
      expect(commands.filter((one) => one.name.startsWith(name))).toMatchObject([
        { name, description: "Mine" },
      ]);
    }
  },
);
