import { expect, test } from "vitest";
import { ROUTING, runPi, scriptedModel, startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { bash, dispatch, persona, taskOf, team } from "./team/support.ts";

const LOCAL = ".pi/harness.local.yaml";
const ELSEWHERE = { strong: "other/huge", cheap: "other/mini" };
const OFFLINE = { ".pi/agents/offline.md": persona("model: local") };

const noticesIn = (events) =>
  events.filter(({ method }) => method === "notify").map(({ message }) => message);

/** Dispatches once, and gives the model that the child ran on, if it ran. */
async function send(pi, model, agent = "worker") {
  const from = model.requests.length;
  model.script(dispatch("task", agent));
  const { results, events } = await pi.prompt("go");
  const child = model.requests.slice(from).find((request) => taskOf(request) === "task");
  return { on: child?.model, text: results[0].text, notices: noticesIn(events) };
}

async function modelOf(pi) {
  const { model } = await pi.send("get_state");
  return `${model.provider}/${model.id}`;
}

test("the project's personal file wins over the agent folder's, key by key, and an edit holds at once", async () => {
  const app = team({}, OFFLINE);
  const { pi, model } = await startPi(app);
  app.write(`${app.agent}/harness.yaml`, "routing:\n  cheap: acme/plain\n  local: ollama/tiny\n");
  expect(await send(pi, model)).toMatchObject({ on: "acme/plain", notices: [] });

  app.write(LOCAL, "\uFEFF---\r\nRouting:\r\n\r\n  Cheap: [acme/bi, acme/big, acme/small]\r\n");
  expect(await send(pi, model)).toMatchObject({ on: "acme/big", notices: [] });
  expect((await send(pi, model, "offline")).on).toBe("ollama/tiny");
});

test("a teammate on another provider gets the parent's model and one notice, but never for local", async () => {
  const app = team({ routing: { ...ELSEWHERE, local: { model: "other/tiny" } } }, OFFLINE);
  const { pi, model } = await startPi(app);
  const first = await send(pi, model);
  expect(first.on).toBe("acme/plain");
  expect(first.notices).toEqual([
    expect.stringMatching(/other\/huge.*other\/mini.*routing\.cheap in \.pi\/harness\.local\.yaml/),
  ]);
  expect(await send(pi, model, "verifier")).toMatchObject({ on: "acme/plain", notices: [] });

  const refused = await send(pi, model, "offline");
  expect(refused.on).toBeUndefined();
  expect(refused.text).toMatch(/other\/tiny.*routing\.local in \.pi\/harness\.local\.yaml/);

  app.edit(".pi/settings.json", /,\s*"local": "other\/tiny"/, "");
  await pi.send("new_session");
  const unset = await send(pi, model, "offline");
  expect([unset.on, unset.text]).toEqual([undefined, expect.stringContaining("none is set")]);
  expect((await send(pi, model)).notices).toEqual(first.notices);
});

test("a mistake is told once with its place and fix, and the rest of the settings hold", async () => {
  const app = team({}, { [LOCAL]: "# mine\nrouting:\n  cheap: acme/plain\n  strong: big\n" });
  const { pi, model } = await startPi(app);
  expect(await modelOf(pi)).toBe(ROUTING.strong);
  expect((await send(pi, model)).on).toBe("acme/plain");
  expect(noticesIn(pi.events)).toEqual([
    expect.stringContaining(`${LOCAL}:4 routing.strong must be provider/id`),
  ]);

  app.write(LOCAL, "routing:\n  cheap: acme/plain\n  cheap: acme/big\n");
  expect(await send(pi, model)).toMatchObject({
    on: ROUTING.cheap,
    notices: [expect.stringContaining(`${LOCAL}:3 Map keys must be unique`)],
  });

  app.remove(LOCAL);
  app.write(`${LOCAL}/inside`, "");
  const { events } = await pi.prompt("hello");
  expect(noticesIn(events)).toEqual([expect.stringContaining(`${LOCAL} cannot be read`)]);
  expect(pi.events.filter(({ type }) => type === "extension_error")).toEqual([]);
});

test("a lead in another folder, and its worker, get the committed lists and the personal roles", async () => {
  const away = `import { findAgent, runChild, runJob } from "../lib/harness-team.ts";
export default (pi) => pi.registerCommand("away", {
  handler: (_args, ctx) => runJob(pi, ctx, { kind: "away", request: "job" }, (job) =>
    runChild(job, findAgent(ctx.cwd, "boss"), "job", { cwd: "../away" })),
});`;
  const app = team(
    { routing: { strong: "acme/big", cheap: ["other/mini", "acme/small"] } },
    {
      ".pi/extensions/away.ts": away,
      ".pi/agents/boss.md": persona("model: strong\ntools: [dispatch]"),
      "../away/file": "",
      [LOCAL]: "routing: { strong: acme/plain, local: ollama/tiny }",
      ...OFFLINE,
    },
  );
  const { pi, model } = await startPi(app);
  model.script(dispatch("sweep"), { say: "swept" }, dispatch("secret", "offline"));
  await pi.prompt("/away");
  expect(Object.fromEntries(model.requests.map((sent) => [taskOf(sent), sent.model]))).toEqual({
    job: "acme/plain",
    sweep: "acme/small",
    secret: "ollama/tiny",
  });
});

test("a new session starts on the personal strong model, but not over a flag, a choice or a resumed one", async () => {
  const app = team({}, { [LOCAL]: "routing: { strong: [other/huge, acme/small] }" });
  const { pi, model } = await startPi(app);
  const defaults = app.read(`${app.agent}/settings.json`);
  expect(await modelOf(pi)).toBe("acme/small");
  await pi.send("set_model", { provider: "acme", modelId: "plain" });
  await pi.prompt("hello");
  await pi.send("new_session");
  expect(await modelOf(pi)).toBe("acme/small");

  for (const flags of [["-c"], ["--model", "acme/big"], []])
    await runPi(app, [...flags, "-p", "hello"]);
  expect(model.requests.map((request) => request.model)).toEqual([
    "acme/plain",
    "acme/plain",
    "acme/big",
    "acme/small",
  ]);
  expect(app.read(`${app.agent}/settings.json`)).toBe(defaults);
});

test("Pi starts on the first of a committed list that it has, and keeps --thinking", async () => {
  const app = team({ routing: { strong: ["other/huge", "acme/big"] } });
  expect(JSON.parse(app.read(".pi/settings.json"))).toMatchObject({
    defaultModel: "huge",
    harness: { strong: "other/huge", fallbacks: { strong: ["acme/big"] } },
  });
  const model = await scriptedModel(app, { defaultThinkingLevel: "low" });
  app.edit(`${app.agent}/models.json`, '"id":"big"', '"id":"big","reasoning":true');
  const { pi } = await startPi(app, { model, args: ["--thinking", "high"] });
  expect(await pi.send("get_state")).toMatchObject({ model: { id: "big" }, thinkingLevel: "high" });
});

test("a personal ceiling holds the local model under it, and no other", async () => {
  const CEILING = 12_000;
  const settings = `routing: { local: { model: ollama/tiny, contextCeiling: ${CEILING} } }`;
  const { pi, model } = await startPi(team({}, { [LOCAL]: settings }));
  const isSummary = (request) => request.tools.length === 0;
  model.respond((request) => ({ say: isSummary(request) ? "What came before." : "ok" }));
  async function talk(turns) {
    const from = model.requests.length;
    for (let turn = 0; turn < turns; turn++) await pi.prompt("word".repeat(1000));
    const sent = model.requests.slice(from);
    const sizes = sent.filter((request) => !isSummary(request)).map(({ text }) => text.length / 4);
    return { summaries: sent.filter(isSummary), largest: Math.max(...sizes) };
  }
  expect((await talk(15)).summaries).toEqual([]);

  await pi.send("new_session");
  await pi.send("set_model", { provider: "ollama", modelId: "tiny" });
  const { summaries, largest } = await talk(30);
  expect(largest).toBeLessThan(CEILING + 1100);
  expect(summaries.length).toBeGreaterThanOrEqual(2);
  expect(summaries.length).toBeLessThanOrEqual(4);
  expect(summaries[1].text).toContain("What came before.");
  const after = model.requests.findLast((request) => !isSummary(request));
  expect(after.text).toContain("What came before.");
  expect(after.system).toContain("Agents for dispatch");
});

test("after a plain --yes reading is free, and each personal file overrides the gate with no update", async () => {
  const app = project();
  await app.cli("--yes", "--modules", "tasks");
  const { pi, model } = await startPi(app);
  const allowed = async () => {
    model.script(bash("ls"), bash("touch made"));
    return (await pi.prompt("go")).results.map(({ isError }) => !isError);
  };
  expect(await allowed()).toEqual([true, false]);
  app.write(`${app.agent}/harness.yaml`, "tasks: { gate: on }");
  expect(await allowed()).toEqual([false, false]);
  app.write(LOCAL, "tasks: { gate: off }");
  expect(await allowed()).toEqual([true, true]);
});

test("a git worktree uses the main checkout's personal settings, under its own", async () => {
  const app = team(
    {},
    { [LOCAL]: "routing: { cheap: ollama/tiny }\n", ".gitignore": `${LOCAL}\n` },
  );
  await app.git("init");
  await app.git("add", "-A");
  await app.git("commit", "-m", "start");
  await app.git("worktree", "add", "../tree");
  const tree = { ...app, root: app.at("../tree") };
  const { pi, model } = await startPi(tree);
  expect((await send(pi, model)).on).toBe("ollama/tiny");
  app.write(`../tree/${LOCAL}`, "routing: { cheap: acme/plain }\n");
  expect((await send(pi, model)).on).toBe("acme/plain");
});
