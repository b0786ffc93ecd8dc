import fs from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { withPersonalGuard } from "../personal/support.ts";
import { runPi, scriptedModel, startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { secondRelease } from "../support/release-0.2.ts";
import { bash, dispatch, resultsIn, team } from "../templates/team/support.ts";

const guarded = (files = {}) => harness({ modules: ["guard"] }, files);
const read = (path) => ({ call: "read", args: { path } });
const write = (content) => ({ call: "write", args: { path: "a.txt", content } });
const rounds = (count, round) => Array.from({ length: count }, (_, at) => round(at)).flat();
const nudgesIn = (request) => request.text.split("Repeating it will not help").length - 1;
const STOPPED = "The run was aborted as a loop: `bash echo hi` gave the same result 10 times.";

/** Gives a function that plays replies as one prompt, and says how many were asked for. */
async function player(app) {
  const { pi, model } = await startPi(app);
  const play = async (replies) => {
    const from = model.requests.length;
    model.script(...replies);
    await pi.prompt("go");
    return model.requests.length - from;
  };
  return { pi, model, play };
}

test("the default harness nudges once, only appends, and ends `pi -p` at the tenth time in one line", async () => {
  const app = harness();
  const model = await scriptedModel(app);
  model.respond(() => bash("echo hi"));
  expect(await runPi(app, ["-p", "go"])).toEqual({ code: 1, stdout: "", stderr: `${STOPPED}\n` });
  expect(model.requests.map(nudgesIn)).toEqual([0, 0, 0, 0, 1, 1, 1, 1, 1, 1]);
  const last = model.requests.at(-1).body.messages;
  for (const { body } of model.requests)
    expect(last.slice(0, body.messages.length)).toEqual(body.messages);
  expect((await runPi(app, ["--mode", "json", "go"])).code).toBe(1);
});

test.each([
  ["a blocked call", () => bash("sleep 5; cat .env"), 10],
  ["a failing call", () => read("missing"), 10],
  ["a tool that is not there", () => ({ call: "nothing" }), 10],
  ["a result with a duration", () => bash('echo "1 failed in 0.$RANDOM"s; exit 1'), 10],
  ["a cut result with a log", () => bash("seq 3000"), 10],
  ["a sleep of no time", () => bash("sleep 0; echo pending"), 10],
  ["a cycle of two", () => [bash("echo a"), bash("echo b")], 19],
  ["a cycle of edits that undo each other", () => [write("a"), bash("false"), write("b")], 28],
  ["a call between new reads", (at) => [bash("false"), read(`missing-${at}`)], 19],
  ["a turn of many repeats", () => ({ calls: rounds(12, () => bash("echo a")) }), 2],
])("%s is a loop", async (_name, round, requests) => {
  const { model, play } = await player(guarded({ ".env": "KEY=made-up" }));
  expect(await play(rounds(15, round))).toBe(requests);
  expect(nudgesIn(model.requests.at(-1))).toBe(1);
});

test("polling that waits, and a test that is run after each edit, are no loops", async () => {
  const slow = `export default (pi) => pi.on("message_end", ({ message }) =>
    message.role === "toolResult" && message.content[0].text.startsWith("slow") ? { message: { ...message, durationMs: 60000 } } : undefined);`;
  const { model, play } = await player(guarded({ ".pi/extensions/slow.ts": slow }));
  const cases = [
    () => bash("sleep 0.01; echo pending"),
    () => [bash("sleep 0.01"), bash("echo pending")],
    () => bash("echo checks --watch"),
    () => bash("echo slow deploy"),
    (at) => [write(`try ${at}`), bash("false")],
    (at) => [bash(`echo ${at} > a.txt`), bash("false")],
    () => bash("echo x >> log; wc -l log"),
  ];
  for (const round of cases) {
    const replies = rounds(11, round);
    expect(await play(replies), String(round)).toBe(replies.length + 1);
  }
  expect(nudgesIn(model.requests.at(-1))).toBe(0);
  expect(await play(rounds(11, () => bash("echo slow tests")))).toBe(10);
});

test("a new prompt starts the count anew, also one typed during the run, and the model learns of a stop", async () => {
  const { pi, model, play } = await player(guarded());
  const repeats = (count) => rounds(count, () => bash("echo hi"));
  expect([await play(repeats(9)), await play(repeats(12))]).toEqual([10, 10]);
  expect(await play(repeats(2))).toBe(3);
  expect(model.requests.at(-1).text).toContain(STOPPED);

  let asked = 0;
  model.respond(async () => {
    if (++asked === 6) await pi.send("steer", { message: "Keep trying." });
    return bash("echo hi");
  });
  await pi.prompt("go");
  expect(asked).toBe(16);
});

test("a parent learns why its child stopped, and goes on", async () => {
  const { model, play } = await player(team());
  expect(await play([dispatch("job"), ...rounds(10, () => bash("echo hi"))])).toBe(12);
  expect(resultsIn(model.requests.at(-1))[0]).toContain(`worker-1 did not finish. ${STOPPED}`);
});

test("with the personal guard too, a loop is counted once, at the root, in a subfolder and untrusted", async () => {
  const app = await withPersonalGuard(guarded({ "sub/a.txt": "" }));
  for (const [cwd, ...flags] of [["."], ["sub"], [".", "--no-approve"]]) {
    const model = await scriptedModel(app);
    model.respond(() => bash("echo hi"));
    const { code } = await runPi(app, [...flags, "-p", "go"], { cwd });
    expect([code, model.requests.length, nudgesIn(model.requests.at(-1))]).toEqual([1, 10, 1]);
  }
});

test("the guard's extension of release 0.2 stops loops with the new runtime", async () => {
  const app = secondRelease();
  const old = app.read(".pi/extensions/damage-control.ts");
  expect(await app.cli("update", "--yes")).toMatchObject({ code: 0 });
  app.write(".pi/extensions/damage-control.ts", old);
  app.write(".pi/lib/harness-rules.ts", fs.readFileSync(inPackage("dist/lib/harness-rules.ts")));
  const { play } = await player(app);
  expect(await play(rounds(12, () => read("missing")))).toBe(10);
});
