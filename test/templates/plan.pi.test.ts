import fs from "node:fs";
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

test("the plan is sent once, before the user's request, and stays there after a resume", async () => {
  const app = harness({ modules: ["plan"], plan: PLAN });
  const { pi, model } = await startPi(app);
  model.script(BASH, { calls: [BASH, BASH] });
  await pi.prompt("first");
  await pi.prompt("second");
  await pi.close();
  await (await startPi(app, { model, args: ["--continue"] })).pi.prompt("third");

  expect(model.requests.map((request) => copies(request, app.read("PLAN.md").trim()))).toEqual([
    1, 1, 1, 1, 1,
  ]);
  expect(model.requests[0].messages.at(-1).text).toBe("first");
  expectEachToExtendTheLast(model.requests);
});

test("each change is appended before the very next request: a few lines, a new plan, or none", async () => {
  const steps = Array.from({ length: 20 }, (_, at) => `Do step ${at + 1} of the work`);
  const app = harness({ modules: ["plan"], plan: { goal: "Harden the parser", steps } });
  const { pi, model } = await startPi(app);
  const edits = [{ oldText: "[ ] Do step 7 ", newText: "[x] Do step 7 " }];
  model.script(
    { call: "edit", args: { path: "PLAN.md", edits } },
    { call: "write", args: { path: "PLAN.md", content: "Ship the fix" } },
    { call: "bash", args: { command: "rm PLAN.md" } },
    BASH,
  );
  await pi.prompt("first");
  const [, ticked, rewritten, deleted, unchanged] = model.requests.map(({ messages }) =>
    messages.at(-1),
  );
  expect(ticked.text).toMatch(
    /replace the - lines.*\n-- \[ \] Do step 7 .*\n\+- \[x\] Do step 7 /s,
  );
  expect(ticked.text).not.toContain("step 1 ");
  expect(rewritten.text).toMatch(/replaces every earlier copy.*<plan>\nShip the fix\n/s);
  expect(deleted.text).toContain("Do not act on an earlier copy");
  expect(unchanged.role).toBe("tool");
  expectEachToExtendTheLast(model.requests);
});

test("an edit made while a request fails is in its retry", async () => {
  const app = harness({ modules: ["plan"], plan: PLAN });
  const { pi, model } = await startPi(app);
  model.respond(() => {
    if (model.requests.length > 1) return { say: "ok" };
    app.write("PLAN.md", "Ship the fix");
    return { status: 500 };
  });
  await pi.prompt("first");
  await pi.prompt("second");
  expect(model.requests[1].messages.at(-1).text).toContain("Ship the fix");
  expectEachToExtendTheLast(model.requests);
});

test("after /tree the branch is told what it has missed, and after compaction it gets the whole plan", async () => {
  const tree = `export default (pi) => pi.registerCommand("goto", { handler: (id, ctx) => ctx.navigateTree(id) });`;
  const app = harness({ modules: ["plan"], plan: PLAN }, { ".pi/extensions/goto.ts": tree });
  const { pi, model } = await startPi(app, { settings: { compaction: { keepRecentTokens: 1 } } });
  model.script({ calls: [BASH, BASH] });
  await pi.prompt("with tools");
  const { leafId } = await pi.send("get_entries");
  app.write("PLAN.md", "Only the other branch hears of this");
  await pi.prompt("elsewhere");
  await pi.prompt(`/goto ${leafId}`);
  app.write("PLAN.md", "Ship the fix");
  await pi.prompt("back");
  const roles = model.requests
    .at(-1)
    .messages.map(({ role, text }) => (text.includes("<plan>") ? "plan" : role));
  expect(roles.join(" ")).toBe("plan user assistant tool tool assistant plan user");
  expect(model.requests.at(-1).text).not.toContain("other branch");

  await pi.send("compact");
  await pi.prompt("after");
  await pi.prompt("and after");
  for (const request of model.requests.slice(-2))
    expect([copies(request), copies(request, "<plan>\nShip the fix")]).toEqual([1, 1]);
  expectEachToExtendTheLast(model.requests.slice(-2));
});

test("a long plan is cut and one that is not text is left out, with one notice to the model and the user", async () => {
  const app = harness({ modules: ["plan"] });
  const { pi, model } = await startPi(app);
  const told = async () => {
    const { shown } = await pi.prompt("hello");
    return [shown, model.requests.at(-1).messages.at(-2).text];
  };
  app.write("PLAN.md", "- [ ] One of many steps\n".repeat(5000));
  const [notice, cut] = await told();
  expect(notice).toBe("PLAN.md is cut at 20000 characters. The file has the rest.");
  expect(cut).toContain(`many steps\n</plan>\n${notice}`);
  expect(cut.length).toBeLessThan(20_300);
  expect(await told()).toEqual(["", "ok"]);

  app.write("PLAN.md", Buffer.from("\uFEFFShip the fix", "utf16le"));
  const leftOut = "PLAN.md is left out, since it is not UTF-8 text.";
  expect(await told()).toEqual([leftOut, expect.stringMatching(/earlier copy\.\n.* left out/)]);
  app.write("PLAN.md", Buffer.from("Open the caf\xe9", "latin1"));
  expect(await told()).toEqual(["", "ok"]);
  app.remove("PLAN.md");
  app.write("PLAN.md/notes.md", "A folder");
  expect(await told()).toEqual(["", "ok"]);

  app.remove("PLAN.md");
  fs.symlinkSync("PLAN.md", app.at("PLAN.md"));
  expect((await told())[0]).toBe("PLAN.md is left out, since it cannot be read (ELOOP).");
  expectEachToExtendTheLast(model.requests);
});

test("a finished plan is not sent to a worker, but one that the worker finishes is", async () => {
  const app = harness({ modules: ["plan", "team"], plan: PLAN });
  const { pi, model } = await startPi(app);
  const dispatch = { call: "dispatch", args: { task: "Work." } };
  const tick = { call: "bash", args: { command: "sed -i 's/\\[ \\]/[X]/' PLAN.md" } };
  model.script(dispatch, tick, { say: "Ticked." }, dispatch, { say: "Another job." });
  await pi.prompt("go");
  const [, , finisher, parent, other] = model.requests;
  expect([finisher, parent].map((request) => copies(request, "[X] Reproduce it"))).toEqual([1, 1]);
  expect(other.text).not.toContain("PLAN.md");
});

test("an unfilled plan is not sent, and a filled one is sent without its placeholders, CRLF or BOM", async () => {
  const app = harness({ modules: ["plan"] });
  const { pi, model } = await startPi(app);
  const sent = async (text) => {
    app.write("PLAN.md", text);
    await pi.send("new_session");
    await pi.prompt("hello");
    return model.requests.at(-1).text.match(/<plan>[\s\S]*<\/plan>/)?.[0];
  };
  const onWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const unfilled = app.read("PLAN.md");
  expect(await sent(`${unfilled}\nTODO(harness): write it.\n`)).toBeUndefined();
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

test("a finished plan is not sent to a new session, until it has an open step again", async () => {
  const app = harness({ modules: ["plan"] });
  app.write("PLAN.md", "# Plan\n\n- [x] Reproduce it\n");
  const { pi, model } = await startPi(app);
  await pi.prompt("go");
  app.write("PLAN.md", "# Plan\n\n- [x] Reproduce it\n- [ ] Mend it\n");
  await pi.prompt("go");
  expect(model.requests.map((request) => copies(request, "Reproduce it"))).toEqual([0, 1]);
});
