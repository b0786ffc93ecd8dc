import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness, project } from "../support/project.ts";

const PLAN = { goal: "Harden the parser", steps: ["Reproduce it"] };
const BASH = { call: "bash", args: { command: "true" } };
const copies = (request, text = "<plan>") => request.text.split(text).length - 1;

function expectEachToExtendTheLast(requests) {
  expect(requests.length).toBeGreaterThan(1);
  for (const [index, { body }] of requests.slice(1).entries()) {
    const earlier = requests[index].body.messages;
    expect(body.messages.slice(0, earlier.length)).toEqual(earlier);
  }
}

test("every request holds one copy of the plan and extends the last, also after a resume", async () => {
  const app = harness({ modules: ["plan"], plan: PLAN });
  const { pi, model } = await startPi(app);
  model.script(BASH, { calls: [BASH, BASH] });
  await pi.prompt("first");
  await pi.prompt("second");
  expect(JSON.stringify(await pi.send("get_entries"))).not.toContain(PLAN.goal);
  await pi.close();
  await (await startPi(app, { model, args: ["--continue"] })).pi.prompt("third");

  expect(model.requests.map((request) => copies(request, app.read("PLAN.md").trim()))).toEqual([
    1, 1, 1, 1, 1,
  ]);
  expect(model.requests[0].messages.at(-1).text).toBe("first");
  expectEachToExtendTheLast(model.requests);
});

test("an edit in the middle of a turn is in the very next request, and a deleted plan is gone", async () => {
  const app = harness({ modules: ["plan"], plan: PLAN });
  const { pi, model } = await startPi(app);
  model.script({ call: "write", args: { path: "PLAN.md", content: "Ship the fix" } }, BASH);
  await pi.prompt("first");
  await pi.prompt("second");
  const afterEdit = model.requests.slice(1);
  for (const request of afterEdit) {
    expect([
      copies(request),
      copies(request, "<plan>\nShip the fix"),
      copies(request, PLAN.goal),
    ]).toEqual([1, 1, 0]);
  }
  expectEachToExtendTheLast(afterEdit);

  app.remove("PLAN.md");
  await pi.prompt("third");
  expect(copies(model.requests.at(-1))).toBe(0);
});

test("after /tree and compaction there is one copy, and never between a tool call and its result", async () => {
  const tree = `export default (pi) => pi.registerCommand("goto", { handler: (id, ctx) => ctx.navigateTree(id) });`;
  const app = harness({ modules: ["plan"], plan: PLAN }, { ".pi/extensions/goto.ts": tree });
  const { pi, model } = await startPi(app, { settings: { compaction: { keepRecentTokens: 1 } } });
  const goTo = (entry) => pi.prompt(`/goto ${entry.id}`);
  model.script({ calls: [BASH, BASH, BASH] });
  await pi.prompt("with tools");
  const { entries } = await pi.send("get_entries");
  await goTo(entries.find((entry) => entry.message?.role === "user"));
  await pi.prompt("without tools");
  app.write("PLAN.md", "Ship the fix");
  await pi.prompt("the plan moves to where the other branch has its tool results");
  await goTo(entries.at(-1));
  await pi.prompt("back");
  const roles = model.requests
    .at(-1)
    .messages.map(({ role, text }) => (text.includes("<plan>") ? "plan" : role));
  expect(roles).toEqual(["user", "assistant", "tool", "tool", "tool", "plan", "assistant", "user"]);

  await pi.send("compact");
  await pi.prompt("after");
  await pi.prompt("and after");
  expect(model.requests.slice(-2).map((request) => copies(request))).toEqual([1, 1]);
  expectEachToExtendTheLast(model.requests.slice(-2));
});

test("an unfilled plan is not sent, and a filled one is sent without its placeholders, CRLF or BOM", async () => {
  const app = harness({ modules: ["plan"] });
  const { pi, model } = await startPi(app);
  const sent = async (text) => {
    app.write("PLAN.md", text);
    await pi.prompt("hello");
    return model.requests.at(-1).text.match(/<plan>[\s\S]*<\/plan>/)?.[0];
  };
  const onWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const unfilled = app.read("PLAN.md");
  expect(unfilled).toContain("TODO(harness)");
  expect(await sent(unfilled)).toBeUndefined();
  expect(await sent(onWindows(unfilled))).toBeUndefined();

  const filled = `${unfilled}- [ ] Ship the fix\n`;
  const clean = await sent(filled);
  expect(clean).toContain("- [ ] Ship the fix");
  expect(clean).not.toContain("TODO");
  expect(await sent(onWindows(filled))).toBe(clean);
});

test("a child in a worktree gets the plan of the project's root", async () => {
  const app = harness({ modules: ["plan"], plan: PLAN });
  const { pi, model } = await startPi(project({ "PLAN.md": "An old plan" }), {
    args: ["-e", app.at(".pi/extensions/plan-injector.ts")],
    env: { HARNESS_CHILD: "1", HARNESS_ROOT: app.root },
  });
  await pi.prompt("hello");
  expect([copies(model.requests[0], PLAN.goal), copies(model.requests[0], "An old plan")]).toEqual([
    1, 0,
  ]);
});
