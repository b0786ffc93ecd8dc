import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { runPi, startPi } from "../support/pi.ts";
import { checked, runsIn, statuses, TEST } from "./done.support.ts";
import { bash } from "./team/support.ts";

const OLD = "FAILED tests/test_a.py::test_old - assert 1 == 2\n1 failed, 7 passed in 0.31s\n";
const edit = (text) => bash(`echo ${text} >> a.txt`);

/** Gives, for one prompt, how often the check ran and the failures that went back. */
function prompter(app, { pi, model }) {
  return async (...replies) => {
    const [runs, requests] = [runsIn(app), model.requests.length];
    model.script(...replies);
    const turn = await pi.prompt("go");
    const sent = model.requests
      .slice(requests)
      .map(({ messages }) => messages.at(-1).text)
      .filter((text) => text.includes("the work is not done"));
    return { runs: runsIn(app) - runs, sent, shown: turn.shown };
  };
}

test("a failure that the model sets aside costs one run and is not sent again, but a new one is", async () => {
  const app = checked({}, { broken: OLD });
  const session = await startPi(app);
  const go = prompter(app, session);
  const stillFails = expect.stringContaining("Still failing: test");

  // Looking whether it failed before is no change.
  const look = [bash("mv a.txt b.txt"), bash("mv b.txt a.txt")];
  expect(await go(edit(1), {}, ...look, { say: "Not mine." })).toEqual({
    runs: 1,
    sent: [expect.stringContaining("test_old")],
    shown: stillFails,
  });
  app.write("broken", OLD.replace("7 passed in 0.31", "8 passed in 1.2"));
  expect(await go(edit(2))).toEqual({ runs: 1, sent: [], shown: stillFails });
  expect(statuses(session.pi).at(-1)).toBe("checks failed: test");

  const breaks = bash("cp broken was; echo FAILED tests/test_a.py::test_new >> broken");
  expect(await go(breaks, {}, bash("mv was broken"))).toEqual({
    runs: 2,
    sent: [expect.stringMatching(/This is new:\n```\nFAILED tests\/test_a.py::test_new\n```/)],
    shown: stillFails,
  });
  await session.pi.close();

  session.model.script(edit(3), { say: "Done." });
  const { code, stdout, stderr } = await runPi(app, ["-c", "-p", "go"]);
  expect([code, stdout]).toEqual([1, "Done.\n"]);
  expect(stderr).toMatch(/Still failing: test.*test_old/s);

  // Once it has passed, the same failure is the model's own.
  const resumed = prompter(app, await startPi(app, { model: session.model, args: ["-c"] }));
  await resumed(bash("mv broken was"));
  expect((await resumed(bash("mv was broken"))).sent).toHaveLength(1);
});

test("a stored session of format 1 keeps what it set aside, and its choice", async () => {
  const app = checked({}, { broken: OLD });
  const stored = fs.readFileSync(inPackage("test/fixtures/done-state-1/session.jsonl"), "utf8");
  const file = app.at("stored.jsonl");
  app.write(file, stored.replace("/project", app.root));
  const session = await startPi(app, { args: ["--session", file] });
  const go = prompter(app, session);
  expect((await go(edit(1))).runs).toBe(0);
  await session.pi.prompt("/done on");
  expect(await go(edit(2))).toMatchObject({ runs: 1, sent: [] });
});

test("the model is told of the checks, and its own pass counts only as the exact command on the same files", async () => {
  const app = checked();
  const session = await startPi(app);
  const go = prompter(app, session);
  const runs = async (...replies) => (await go(...replies)).runs;

  expect(await runs(edit(1), bash(TEST))).toBe(1);
  expect(session.model.requests[0].system).toContain(`You need not run them first.\n- ${TEST}`);
  expect(statuses(session.pi)).toEqual(["checks passed"]);
  expect(await runs(edit(2), bash(`cd ${app.root} && ${TEST} 2>&1`))).toBe(1);
  expect(await runs(edit(3), { call: "app_view", args: { view: "test" } })).toBe(1);
  expect(await runs(edit(4), bash(`${TEST} | cat`))).toBe(2);
  expect(await runs(bash(TEST), edit(5))).toBe(2);
  expect(await runs({ calls: [bash(TEST), edit(6)] })).toBe(2);
});

test("a check with paths runs only for a change there, under any name", async () => {
  const app = checked({
    commands: { "DB:migrations": TEST },
    done: { checks: [{ name: "db:migrations", paths: ["**/models.py", "!old/"] }] },
  });
  const go = prompter(app, await startPi(app));
  expect((await go(bash("mkdir old; touch old/models.py views.py"))).runs).toBe(0);
  expect((await go(bash("mkdir shop; touch shop/models.py"))).runs).toBe(1);
  expect((await go(edit(1))).runs).toBe(0);
  expect((await go(bash("rm shop/models.py"))).runs).toBe(1);
  // The fix is outside its paths.
  const fixed = await go(bash("touch shop/models.py broken"), {}, bash("rm broken"));
  expect(fixed).toMatchObject({ runs: 2, shown: expect.not.stringContaining("Still failing") });
});

test("/done and personal settings turn the checks off and on, and no request changes behind the model", async () => {
  const app = checked({}, { ".pi/harness.local.yaml": "\uFEFFDone: Off\r\n" });
  const { pi, model } = await startPi(app);
  const go = prompter(app, { pi, model });
  expect((await go(edit(1))).runs).toBe(0);
  expect(statuses(pi)).toEqual(["checks off"]);
  await pi.prompt("/done on");
  expect(statuses(pi).at(-1)).toBe("not checked");
  expect((await go(edit(2))).runs).toBe(1);
  expect(model.requests.at(-1).text).toMatch(/No checks run.*these checks run/s);
  expect((await pi.prompt("/done of")).shown).toContain("of is not a choice");
  await pi.prompt("/done off");
  expect((await go(edit(3))).runs).toBe(0);
  for (const [index, { text }] of model.requests.slice(0, -1).entries())
    expect(model.requests[index + 1].text.startsWith(text)).toBe(true);
});

test("a prompt named done stays the user's", async () => {
  const app = checked({
    modules: ["tools", "prompts"],
    prompts: [{ name: "done", body: "Wrap up." }],
  });
  const { pi, model } = await startPi(app);
  await pi.prompt("/done");
  expect(model.requests[0].messages.at(-1).text).toContain("Wrap up.");
});

test("the footer says not checked after a chain's change or the user's own, until the checks run", async () => {
  const chains = [{ name: "one", steps: [{ agent: "worker", prompt: "$INPUT" }] }];
  const app = checked({ modules: ["tools", "chain"], chains });
  const { pi, model } = await startPi(app);
  const shows = (text) => vi.waitFor(() => expect(statuses(pi).at(-1)).toBe(text), 60_000);
  for (const round of [1, 2]) {
    model.script(edit(round));
    await pi.prompt("/chain one work");
    await shows("not checked");
    expect((await pi.prompt("/done run")).shown).toContain("Passed: test.");
    await shows("checks passed");
  }
  app.write("a.txt", "from an editor\n");
  await shows("not checked");
  expect(runsIn(app)).toBe(2);
});

test("/done on is told to the model even if a compaction kept the word that the checks were off", async () => {
  const app = checked();
  const { pi, model } = await startPi(app, { settings: { compaction: { keepRecentTokens: 1 } } });
  for (const line of ["go", "/done off", "go"]) await pi.prompt(line);
  await pi.send("compact");
  for (const line of ["/done on", "go", "go"]) await pi.prompt(line);
  const told = model.requests.at(-1).messages.filter(({ text }) => text.includes("<checks>"));
  expect(told.at(-1).text).toContain("these checks run");
  expect(told.filter(({ text }) => text.includes("these checks run"))).toHaveLength(1);
});

test("the gate blocks neither the fix of a check nor a call that the user allowed, and a question gets no reminder", async () => {
  const app = checked(
    { modules: ["tools", "tasks", "guard"], tasks: { gate: "changes" } },
    { "old/a.txt": "a" },
  );
  const { pi, model } = await startPi(app);
  const task = (action, more = {}) => ({ call: "tilldone", args: { action, ...more } });
  const start = task("start", { tasks: ["Mend it"] });
  model.script({ calls: [start, bash("touch broken"), task("done")] }, {}, bash("rm broken"));
  await pi.prompt("go");
  expect(statuses(pi).at(-1)).toBe("checks passed");

  model.script(bash("rm -r old"), bash("touch new.txt"));
  const { results } = await pi.prompt("tidy", ["once"]);
  expect(results.map(({ isError }) => isError)).toEqual([false, true]);

  const before = model.requests.length;
  model.script(start, { say: "Shall I go on?" });
  await pi.prompt("go");
  expect(model.requests).toHaveLength(before + 2);
});

test("a failure that the model answers with a question is sent once more", async () => {
  const app = checked({}, { broken: OLD });
  const go = prompter(app, await startPi(app));
  const asking = async (round) =>
    (await go(edit(round), {}, { say: "Which is right?" })).sent.length;
  expect([await asking(1), await asking(2), await asking(3)]).toEqual([1, 1, 0]);
});
