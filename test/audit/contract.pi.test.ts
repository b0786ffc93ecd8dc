// What audit says of hand-written files, held to what the real Pi does with them.
import { expect, test } from "vitest";
import { audit, probe } from "../support/audit.ts";
import { PI, startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { extension } from "../support/survey.ts";
import { terminal } from "../support/terminal.ts";

const file = (name) => `.pi/extensions/${name}.ts`;
const on = (event, body) => `pi.on("${event}", async (event, ctx) => { ${body} });`;
const blocks = (pattern) =>
  on("tool_call", `return { block: ${pattern}.test(event.input.command) };`);

test("the keys and placeholders that audit calls ignored do not reach the model", async () => {
  const app = project({
    [file("tone")]: extension(on("before_agent_start", 'return { extra: "Answer in rhyme." };')),
    [file("send")]: extension(
      'pi.registerCommand("send", { handler: async () => pi.sendUserMessage("/go 7") });',
    ),
    ".pi/prompts/go.md": "Look up {{number}} for $50.",
  });
  expect(Object.values((await audit(app, "--static")).faults)).toEqual(Array(3).fill("broken"));
  const { pi, model } = await startPi(app);
  await pi.prompt("/go 4217");
  expect(model.requests[0].messages[0].text).toBe("Look up {{number}} for .");
  expect(model.requests[0].text).not.toContain("rhyme");
  const from = pi.events.length;
  await pi.prompt("/send");
  await pi.waitFor(({ type }) => type === "agent_settled", from);
  expect(model.requests.at(-1).messages.at(-1).text).toBe("/go 7");
});

test("a timer that audit calls endless keeps pi -p from exiting after its answer", async () => {
  const app = project({
    [file("tick")]: extension('setInterval(() => process.stderr.write("tick "), 300);'),
  });
  const { model } = await startPi(project());
  app.write(`${app.agent}/models.json`, model.modelsJson({ "acme/big": 200_000 }));
  model.script({ say: "All done." });
  const screen = terminal(app, [
    PI,
    "--approve",
    "--no-session",
    "--model",
    "acme/big",
    "-p",
    "Hi.",
  ]);
  await screen.see(/All done\.[\s\S]*(tick ){4}tick/);
  expect((await audit(app, "--static")).file(file("tick")).reason).toContain("never exits");
});

test("Pi's screen skips the shortcut and the command that audit calls hidden", async () => {
  const takes =
    'pi.registerShortcut("ctrl+x", { handler: () => 1 }); pi.registerCommand("copy", { handler: () => 1 });';
  const app = project({ [file("keys")]: extension(takes) });
  const found = (await audit(app, "--static")).file(file("keys"));
  expect([found.code, found.also[0].code]).toEqual(["hidden-shortcut", "hidden-command"]);
  const screen = terminal(app, [PI, "--approve", "--no-session"]);
  await screen.see("Extension shortcut 'ctrl+x'");
  await screen.see("Extension command '/copy' conflicts");
});

test("the guards get one verdict together, and one with a dead handler is still tried and probed", async () => {
  const app = project({
    [file("git")]: extension(`${blocks("/git (reset|clean)/")}\n${on("turn_ned", "ctx.abort();")}`),
    [file("rm")]: extension(blocks("/rm -rf/")),
    [file("pnpm")]: extension(blocks("/^yarn /")),
    [file("gate")]: extension(on("tool_call", "return { block: true };")),
    ".pi/probes/publish.yaml": probe(file("git"), "{ call: 1, is: blocked }").replace(
      "steps:",
      "alone: true\nsteps:",
    ),
  });
  const report = await audit(app, "--approve");
  expect(report.guards).toMatchObject({
    files: ["git", "pnpm", "rm"].map(file),
    stops: { length: 5 },
    misses: { length: 13 },
    hinders: [],
  });
  expect(report.file(file("git"))).toMatchObject({
    code: "probe-failed",
    also: [{ code: "dead-event" }],
    guard: { stops: ["git reset --hard", "git clean -fdx"] },
  });
  expect(report.codes).toEqual(["untrusted"]);
});

test("what extensions add is measured in the real requests, and one that breaks the cache is named", async () => {
  const adds = (text) =>
    on("before_agent_start", `return { systemPrompt: event.systemPrompt + "\\n" + ${text} };`);
  const app = project({
    ".pi/HOUSE.md": "Test each change.\n",
    ".pi/UNSENT.md": "This is read, and never sent.\n",
    [file("house")]: extension(
      adds('[".pi/HOUSE.md", ".pi/UNSENT.md"].map((file) => readFileSync(file, "utf8"))[0]'),
      'import { readFileSync } from "node:fs";',
    ),
    [file("count")]: extension(`let turns = 0; ${adds('"Turn " + turns++')}`),
    [file("tail")]: extension(
      on(
        "context",
        'return { messages: [...event.messages, { role: "user", content: "Mind the time.", timestamp: 0 }] };',
      ),
    ),
  });
  const report = await audit(app, "--approve");
  expect(Object.fromEntries(report.rent.map(({ path, words }) => [path, words]))).toEqual({
    ".pi/HOUSE.md": 3,
    [file("count")]: 2,
    [file("tail")]: 3,
  });
  expect(
    report.warnings
      .filter(({ code }) => code === "breaks-cache")
      .map(({ message }) => message.split(" from ")[0]),
  ).toEqual([
    `${file("count")} changes the system prompt`,
    `${file("tail")} changes an earlier message`,
  ]);
});
