import { expect, test, vi } from "vitest";
import { startPi } from "../../support/pi.ts";
import { bash, dispatch, isAlive, persona, taskOf, team } from "./support.ts";

/** An extension that misbehaves in a child, in the way that its task names. */
const MISCHIEF = `import fs from "node:fs";
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
function put(bytes) {
  for (let at = 0; at < bytes.length; ) try { at += fs.writeSync(1, bytes, at); } catch { block(1); }
}
export default (pi) => {
  if (!process.env.HARNESS_CHILD) return;
  pi.on("before_agent_start", ({ prompt }) => {
    fs.appendFileSync("pids", process.pid + "\\n");
    if (prompt === "flood") for (let n = 0; n < 100; n++) put(Buffer.alloc(1e6, n < 50 ? "x" : "y\\n".padStart(999, "y")));
    if (prompt === "hang") block(1e9);
    if (prompt === "crash") process.kill(process.pid, "SIGKILL");
    if (prompt === "linger") pi.on("session_shutdown", () => block(1e9));
    if (prompt !== "split") return;
    const message = { role: "assistant", content: [{ type: "text", text: "日本" }], stopReason: "stop", provider: "acme", model: "small",
      usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 0, cost: { total: 0 } } };
    const line = Buffer.from("\\n" + JSON.stringify({ type: "message_end", message }) + '\\n{"type":"agent_settled"}\\n');
    const cut = line.indexOf("日") + 1;
    put(line.subarray(0, cut));
    block(300);
    put(line.subarray(cut));
    block(1e9);
  });
};`;

test("a child that misbehaves gives a right result or a clear failure, in a small heap, and leaves no process", {
  timeout: 400_000,
}, async () => {
  const app = team(
    {},
    {
      ".pi/extensions/mischief.ts": MISCHIEF,
      ".pi/agents/brief.md": persona("limits: { minutes: 0.05 }"),
    },
  );
  // Neither Pi can hold the 100 MB and go on.
  const { pi, model } = await startPi(app, {
    ownProcess: true,
    env: { NODE_OPTIONS: "--max-old-space-size=160" },
  });
  const replies = {
    separator: { say: "one\u2028two" },
    "429": { status: 429, say: "slow down" },
    "500": { status: 500, say: "it broke" },
    endless: { say: "z".repeat(9_000_000) },
  };
  /** The tasks run side by side. */
  const outcomes = async (tasks: string[], agent = undefined) => {
    const parent = [{ calls: tasks.map((task) => dispatch(task, agent)) }];
    model.respond((request) => {
      if (request.model === "acme/big" && request.tools.includes("dispatch"))
        return parent.shift() ?? { say: "ok" };
      if (taskOf(request) === "loud" && request.messages.length === 1)
        return bash("head -c 100000000 /dev/zero | tr '\\0' x");
      return replies[taskOf(request)] ?? { say: "answer" };
    });
    const { results } = await pi.prompt("go");
    return results.map(
      ({ isError, text }) => `${isError ? "failed" : "ok"}: ${text.slice(0, 200)}`,
    );
  };

  const expected = {
    separator: /^ok: one\u2028two$/,
    split: /^ok: 日本$/,
    linger: /^ok: answer$/,
    crash: /^failed: .*SIGKILL/,
    429: /^failed: .*429.*slow down/,
    500: /^failed: .*500.*it broke/,
  };
  expect(await outcomes(Object.keys(expected))).toEqual(
    Object.values(expected).map((one) => expect.stringMatching(one)),
  );
  for (const task of ["flood", "loud"])
    expect(await outcomes([task]), task).toEqual(["ok: answer"]);
  expect((await outcomes(["endless"]))[0]).toMatch(/^failed: .*too long/);
  expect((await outcomes(["hang"], "brief"))[0]).toMatch(/^failed: .*limit of 0.05 minutes/);

  const pids = app.read("pids").trim().split("\n");
  expect(pids.length).toBeGreaterThanOrEqual(9);
  await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]));
});
