import { expect, test, vi } from "vitest";
import { PI, runPi, scriptedModel, startPi } from "../support/pi.ts";
import { terminal } from "../support/terminal.ts";
import { checked, runsIn, statuses, TEST } from "./done.support.ts";
import { bash, dispatch, isAlive, verdict } from "./team/support.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const tasks = (args) => ({ call: "tilldone", args });

test("the checks run once after a change, by whatever means, in the top Pi, and never otherwise", async () => {
  const app = checked({ modules: ["tools", "team"] }, { "a.txt": "one\n" });
  await app.git("init");
  await app.git("add", "-A");
  await app.git("commit", "-m", "start");
  app.write("a.txt", "the user's edit\n");
  const { pi, model } = await startPi(app);
  const runsAfter = async (...replies) => {
    const before = runsIn(app);
    model.script(...replies);
    await pi.prompt("go");
    return runsIn(app) - before;
  };

  expect(await runsAfter({ call: "read", args: { path: "a.txt" } })).toBe(0);
  expect(await runsAfter(bash("touch a.txt .pi/extensions/*"))).toBe(0);
  expect(await runsAfter(dispatch("look"))).toBe(0);
  expect(statuses(pi)).toEqual([]);
  expect(await runsAfter(bash("echo more >> a.txt"))).toBe(1);
  expect(statuses(pi)).toEqual(["checking test", "checks passed"]);
  expect(await runsAfter(bash("true"))).toBe(0);
  expect(await runsAfter(bash("echo b > b.txt; git add -A; git commit -m b"))).toBe(1);
  expect(await runsAfter(dispatch("write"), bash("echo c > c.txt"))).toBe(1);
  for (const cut of [{ status: 400 }, { say: "I wi", finish: "length" }]) {
    expect(await runsAfter(bash("echo d >> d.txt"), cut)).toBe(0);
    expect(statuses(pi).at(-1)).toBe("not checked");
    expect([await runsAfter(), await runsAfter()]).toEqual([1, 0]);
  }
  expect(app.read("runs.log")).toBe("run \n".repeat(5));
});

test("checks, views and a child's run_check start as Pi's bash does, with shellCommandPrefix", async () => {
  const commands = { test: 'echo "ready=$READY" >> runs.log' };
  const app = checked({ modules: ["tools", "verifier"], commands });
  const { pi, model } = await startPi(app, { settings: { shellCommandPrefix: "READY=yes" } });
  model.script(bash("echo a > a.txt"));
  await pi.prompt("go");
  await pi.prompt("/app test");
  model.script({ call: "run_check", args: { name: "test" } }, { say: verdict("PASS") });
  await pi.prompt("/verify it works");
  const lines = app.read("runs.log").trim().split("\n");
  expect(lines.length).toBeGreaterThanOrEqual(3);
  expect(new Set(lines)).toEqual(new Set(["ready=yes"]));
});

test("after an abort the changes are not checked, then or later, and the footer says so", async () => {
  const app = checked();
  const { pi, model } = await startPi(app);
  model.script(bash("echo a > a.txt; sleep 60"));
  const turn = pi.prompt("go");
  await vi.waitFor(() => expect(app.exists("a.txt")).toBe(true), 30_000);
  await pi.send("abort");
  await turn;
  await pi.prompt("What did you do?");
  expect([statuses(pi), runsIn(app)]).toEqual([["not checked"], 0]);
});

test("a failure goes back trimmed, a fix passes, and fixes that fail end with the user told", async () => {
  const noise = Array.from({ length: 4000 }, (_, n) => `✓ handles error ${n}`).join("\n");
  const output = `\x1b[31mFAIL sum\x1b[0m\n  got ${TOKEN}\n${noise}\n1 failed\n`;
  const app = checked({}, { output });
  const { pi, model } = await startPi(app);
  model.script(bash("cp output broken"), { say: "Done." }, bash("rm broken"), { say: "Fixed." });
  const fixed = await pi.prompt("go");
  const sent = model.requests[2].messages.at(-1).text;
  expect(sent).toMatch(
    /retry 1 of 2.*FAIL sum\n {2}got \[secret: GitHub token\].*1 failed\n\[exit code 3\]/s,
  );
  expect(sent.length).toBeLessThan(2500);
  expect(statuses(fixed).slice(1)).toEqual([
    "checks failed: test",
    "not checked",
    "checking test",
    "checks passed",
  ]);
  expect(fixed.shown).not.toContain("Not done");

  model.script(bash("cp output broken"), {}, bash("echo 1 > try"), {}, bash("echo 2 > try"));
  const stuck = await pi.prompt("again");
  expect(model.requests).toHaveLength(4 + 6);
  expect(stuck.shown).toContain("Not done: test failed after 2 retries.");
  expect(statuses(stuck).at(-1)).toBe("checks failed: test");
  expect(statuses(await pi.prompt("why?"))).toEqual([]);
  for (const [index, { messages }] of model.requests.slice(0, -1).entries())
    expect(model.requests[index + 1].messages.slice(0, messages.length)).toEqual(messages);
});

test("pi -p prints the last answer, and a final failure on stderr", async () => {
  const app = checked({
    commands: { test: TEST, lint: "echo untidy; false" },
    done: { checks: ["lint", "test"], retries: 1 },
  });
  const model = await scriptedModel(app);
  model.script(bash("echo 2 wrong > broken"), { say: "Done." }, bash("echo > try"), {
    say: "I cannot.",
  });
  const { code, stdout, stderr } = await runPi(app, ["-p", "go"]);
  expect([code, stdout]).toEqual([1, "I cannot.\n"]);
  expect(stderr).toMatch(/^Not done: lint, test failed after 1 retry\..*untidy.*2 wrong/s);
});

test("an open task gets one reminder, which shares a continuation with a failure", async () => {
  const app = checked({ modules: ["tools", "tasks"] });
  const { pi, model } = await startPi(app);
  const start = (task) => [tasks({ action: "add", tasks: [task] }), tasks({ action: "start" })];
  model.script({ calls: [...start("Mend it"), bash("echo x > broken")] }, {}, bash("rm broken"));
  await pi.prompt("go");
  expect(model.requests).toHaveLength(4);
  expect(model.requests[2].messages.at(-1).text).toMatch(/not done.*still open:\n1\. Mend it/s);

  await pi.close();
  const resumed = (await startPi(app, { model, args: ["-c"] })).pi;
  model.script(bash("true"));
  await resumed.prompt("look");
  expect(model.requests).toHaveLength(6);

  model.script({ calls: [tasks({ action: "done" }), ...start("Read it")] });
  await resumed.prompt("next");
  expect(model.requests).toHaveLength(9);
  expect(model.requests[8].messages.at(-1).text).toMatch(/^These tasks are still open:\n2\. Read/);
});

const slow = () =>
  checked({
    commands: { lint: "sleep 300 & echo $! > pid; wait", test: TEST },
    done: { checks: ["lint", "test"] },
  });
const sleeperIn = (app) =>
  vi.waitFor(() => app.read("pid").match(/\d+/)[0], { timeout: 60_000, interval: 50 });

test("an abort ends the running check and its processes, and nothing goes back", async () => {
  const app = slow();
  const { pi, model } = await startPi(app);
  model.script(bash("echo a > a.txt"));
  const running = pi.prompt("go");
  const pid = await sleeperIn(app);
  await pi.send("abort");
  const turn = await running;
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 10_000);
  expect(statuses(turn)).toEqual(["checking lint", "checks cancelled"]);
  expect([model.requests.length, runsIn(app)]).toEqual([2, 0]);
  expect(turn.shown).not.toContain("Not done");
});

test("Escape stops the checks, and the footer says so", async () => {
  const app = slow();
  const model = await scriptedModel(app);
  model.script(bash("echo a > a.txt"));
  const screen = terminal(app, [PI, "go"]);
  const pid = await sleeperIn(app);
  await screen.see("checking lint");
  screen.press("Escape");
  await screen.see("checks cancelled");
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 10_000);
  expect(model.requests).toHaveLength(2);
});
