import fs from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../../support/audit.ts";
import { ROUTING, scriptedModel, startPi } from "../../support/pi.ts";
import { generated } from "../../support/pipeline.ts";
import { readTree } from "../../support/project.ts";
import { drafting } from "../spec/support.ts";
import {
  bash,
  dispatch,
  IN_FOLDER,
  persona,
  resultsIn,
  runs,
  taskOf,
  team,
  verdict,
} from "./support.ts";

const ALL = persona(
  "tools: [read, bash, powershell, write, grep, read_git, run_check]\ncommands: { test: 'true' }",
);

const toolsBy = (model) =>
  Object.fromEntries(model.requests.map((request) => [taskOf(request), request.tools.toSorted()]));

test("--exclude-tools binds a lead's workers, a chain and a worktree, and a persona runs with what is left", async () => {
  const app = team(
    {},
    {
      ".pi/agents/all.md": ALL,
      ".pi/agents/writer.md": persona("tools: [write]"),
      ".pi/agents/one-chain.yaml": "one:\n  steps: [{ agent: worker, prompt: chained }]\n",
      ".pi/extensions/in.ts": IN_FOLDER,
      "away/a.txt": "",
    },
  );
  const { pi, model } = await startPi(app, { args: ["--exclude-tools", "bash,edit,wr*"] });
  const first = {
    lead: { calls: [dispatch("plain"), dispatch("listed", "all"), dispatch("none", "writer")] },
    plain: { calls: [bash("touch made"), { call: "write", args: { path: "made", content: "" } }] },
  };
  model.respond(
    (request) => (!resultsIn(request).length && first[taskOf(request)]) || { say: "ok" },
  );
  await Promise.all(
    ["/lead code lead", "/chain one", "/in away"].map((message) => pi.send("prompt", { message })),
  );

  expect(toolsBy(model)).toEqual({
    lead: ["dispatch"],
    plain: ["read"],
    listed: ["grep", "read", "read_git"],
    chained: ["read"],
    in: ["read"],
  });
  expect(app.exists("made")).toBe(false);
  const last = (task) => model.requests.findLast((request) => taskOf(request) === task);
  expect(last("listed").system).toContain("You do not have bash, powershell, write, run_check");
  expect(resultsIn(last("lead")).slice(1)).toEqual([
    expect.stringMatching(/^ok\s+\[all runs without bash, powershell, write, run_check, because/),
    expect.stringMatching(/^writer cannot run: .* deny all its tools \(write\)/),
  ]);
});

const PEEK = `export default (pi) => pi.registerTool({ name: "peek", label: "", description: "Peeks",
  parameters: { type: "object", properties: {} }, execute: async () => ({ content: [] }) });`;

test.each([
  ["-t read,gr*,dispatch", ["grep", "read"], ["grep", "read"]],
  ["-t -bash,-read", ["edit", "peek", "write"], ["grep", "peek", "write"]],
  ["-nbt", ["peek"], ["peek"]],
  ["-nt -t +read", ["read"], ["read"]],
  [
    "-ne -e .pi/extensions/dispatch.ts -xt bash",
    ["edit", "read", "write"],
    ["grep", "read", "read_git", "write"],
  ],
])("pi %s leaves a worker %j and a persona %j", async (flags, plain, listed) => {
  const app = team(
    {},
    {
      ".pi/agents/all.md": ALL.replace("[read,", "[peek, read,"),
      ".pi/extensions/peek.ts": PEEK,
      ".pi/agents/two-chain.yaml":
        "two:\n  steps: [{ agent: worker, prompt: plain }, { agent: all, prompt: listed }]\n",
    },
  );
  const { pi, model } = await startPi(app, { args: flags.split(" ") });
  await pi.prompt("/chain two");
  expect(Object.values(toolsBy(model))).toEqual([plain, listed]);
});

test("under --no-extensions a child still has the guard", async () => {
  const app = team({ modules: undefined, guard: { noDelete: ["app.db"] } }, { "app.db": "rows" });
  const { pi, model } = await startPi(app, { args: ["-ne", "-e", ".pi/extensions/dispatch.ts"] });
  model.script(dispatch("task"), bash("rm app.db"));
  await pi.prompt("go");
  expect(resultsIn(model.requests[2])[0]).toMatch(/^Blocked by the guard/);
});

const KEY = "made-up-key-$HOME-0123456789";

test("descendants get -e once, the thinking level, and the key for its provider, which nothing else sees", async () => {
  const noteLoad = (name) => `import fs from "node:fs";
export default () => fs.appendFileSync(process.env.LOADS, "${name} " + process.pid + "\\n");`;
  const app = team(
    { routing: { strong: "ollama/tiny", cheap: "acme/small" } },
    {
      "extra.ts": noteLoad("extra"),
      ".pi/extensions/own.ts": noteLoad("own"),
      ".pi/extensions/in.ts": IN_FOLDER,
      ".pi/agents/quick.md": persona("model: cheap\nthinking: Low"),
      "away/a.txt": "",
    },
  );
  const model = await scriptedModel(app);
  const { providers } = JSON.parse(app.read(`${app.agent}/models.json`));
  delete providers.acme.apiKey;
  for (const entry of providers.acme.models) entry.reasoning = true;
  app.write(`${app.agent}/models.json`, JSON.stringify({ providers }));
  const args = ["--model", "acme/big", "--api-key", KEY, "--thinking", "high"];
  args.push("-e", "extra.ts", "-e", "./.pi/extensions/own.ts");
  const { pi } = await startPi(app, {
    model,
    args,
    ownProcess: true,
    env: { LOADS: app.at("loads") },
  });

  const first = {
    lead: { calls: [dispatch("look"), dispatch("refused", "quick")] },
    look: bash("(env; cat /proc/$PPID/environ /proc/$PPID/cmdline) > seen"),
    refused: { status: 401, say: `Incorrect key: ${KEY}` },
  };
  model.respond(
    (request) => (!resultsIn(request).length && first[taskOf(request)]) || { say: "ok" },
  );
  await Promise.all(
    ["/lead code lead", "/in away"].map((message) => pi.send("prompt", { message })),
  );

  const sent = model.requests.map((request) => [
    taskOf(request),
    [request.authorization, request.body.reasoning_effort],
  ]);
  expect(Object.fromEntries(sent)).toEqual({
    lead: ["Bearer scripted", undefined],
    look: [`Bearer ${KEY}`, "high"],
    refused: [`Bearer ${KEY}`, "low"],
    in: [`Bearer ${KEY}`, "high"],
  });
  expect(app.read("seen")).toContain("HARNESS_CHILD=2");
  expect(app.read("seen")).not.toContain(KEY);
  const records = JSON.stringify(readTree(app.at(".harness")));
  expect(records).toContain("Incorrect key: [key]");
  expect(records).not.toContain(KEY);
  expect(runs(app).flatMap(({ nodes }) => nodes.map(({ denied }) => denied))).toEqual([0, 0, 0, 0]);

  // Two extensions in each of five Pis.
  const loads = app.read("loads").trim().split("\n");
  expect([loads.length, new Set(loads).size]).toEqual([10, 10]);
});

test("frontmatter below the top is read or refused, by dispatch and by audit alike", async () => {
  const reader = persona("tools: [read]", "Answer with files and lines.");
  const [, example] = fs.readFileSync("docs/teams.md", "utf8").match(/```markdown\n(.*?)```/s);
  const read = {
    scout: example,
    heading: `# Reader\n\n${reader}`,
    comment: `\uFEFF<!-- a\n  b -->\n\n${reader}`.replaceAll("\n", "\r\n"),
    blank: `\n \n${reader}`,
    ruled: "# Helper\n\n---\nNote: be brief.\n---\nUse few tools.\n",
  };
  const refused = {
    prose: `You only read.\n\n${reader}`,
    fenced: `\`\`\`markdown\n${reader}\`\`\`\n`,
    unopened: reader.slice(4),
    unclosed: "# Reader\n---\ntools: [read]\nAnswer with files.\n",
    second: persona("description: Reads", `Be brief.\n${reader}`),
    private: `For private data only.\n\n${persona("model: local")}`,
    wide: Buffer.from(`\uFEFF${reader}`, "utf16le"),
    level: persona("thinking: hard"),
  };
  const files = Object.entries({ ...read, ...refused });
  const app = team(
    { commands: { test: "true" } },
    Object.fromEntries(files.map(([name, text]) => [`.pi/agents/${name}.md`, text])),
  );
  const { pi, model } = await startPi(app);
  model.script({ calls: files.map(([name]) => dispatch(name, name)) });
  await pi.prompt("go");

  const { go: _, ...children } = toolsBy(model);
  expect(children).toEqual({
    scout: ["find", "grep", "ls", "read", "read_git"],
    heading: ["read"],
    comment: ["read"],
    blank: ["read"],
    ruled: ["bash", "edit", "read", "write"],
  });
  const paths = Object.keys(refused).map((name) => `.pi/agents/${name}.md`);
  const errors = resultsIn(model.requests.at(-1)).slice(-paths.length);
  expect(errors.map((error) => error.split(":")[0])).toEqual(paths);
  const report = await audit(app, "--static");
  const faulted = report.files.filter(
    ({ kind, status }) => kind === "persona" && status !== "built",
  );
  expect(faulted.map(({ path, status }) => [path, status])).toEqual(
    paths.toSorted().map((path) => [path, "broken"]),
  );
});

test("no child of pge, best-of or spec has a shell that the user denied", async () => {
  const app = await generated({
    modules: ["routing", "plan", "pge", "artifacts", "spec"],
    routing: ROUTING,
    commands: { test: "true" },
  });
  for (const args of ["init -q", "add -A", "commit -qm start"]) await app.git(...args.split(" "));
  const { pi, model } = await startPi(app, { args: ["-xt", "bash"] });
  model.script(...drafting());
  await pi.prompt("go");
  await pi.prompt("/spec gate off", [true]);
  model.respond(() => ({ say: verdict("PASS") }));
  await pi.prompt("/best-of 2 Greet");
  await pi.prompt("/pge --yes Greet");

  const started = runs(app).map(({ nodes }) => nodes.length);
  expect(started).toEqual([1, 2, 3]);
  const tools = new Set(model.requests.flatMap((request) => request.tools));
  expect(["write", "bash", "run_check"].filter((tool) => tools.has(tool))).toEqual(["write"]);
});
