import path from "node:path";
import fs from "fs-extra";
import { inPackage } from "../src/shared/package.ts";
import { compare, HARNESS, type Row, timed } from "./measure.ts";
import { stash } from "./projects.ts";

/** A session log of so many entries, each with about `size` characters of text. */
function writeSession(file: string, cwd: string, entries: number, size = 20): void {
  const timestamp = new Date(0).toISOString();
  const usage = {
    input: 1,
    output: 1,
    cacheRead: 0,
    cacheWrite: 0,
    totalTokens: 2,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0.001 },
  };
  const content = [{ type: "text", text: "word ".repeat(size / 5) }];
  const reply = {
    role: "assistant",
    content,
    api: "openai-completions",
    provider: "acme",
    model: "big",
    usage,
    stopReason: "stop",
    timestamp: 0,
  };
  fs.outputFileSync(
    file,
    `${JSON.stringify({ type: "session", version: 3, id: crypto.randomUUID(), timestamp, cwd })}\n`,
  );
  for (let n = 0; n < entries; n++) {
    const message = n % 2 ? reply : { role: "user", content, timestamp: 0 };
    fs.appendFileSync(
      file,
      `${JSON.stringify({ type: "message", id: `e${n}`, parentId: n ? `e${n - 1}` : null, timestamp, message })}\n`,
    );
  }
}

/** Bare Pi has an agent folder of its own, with no personal guard. */
export async function* start(): AsyncGenerator<Row> {
  const { root, env, model, harness } = await stash();
  model.close();
  const { HOME: home = "", PI_CODING_AGENT_DIR: agent = "" } = env;
  const bare = { ...env, PI_CODING_AGENT_DIR: `${agent}-bare` };
  fs.copySync(agent, bare.PI_CODING_AGENT_DIR);
  harness(["init", "--global", "--no-rules", "--yes"], "pipe");
  const pi = ["pi", "--mode", "rpc", "--no-session"];
  const rows = [
    ["Pi's start with the default harness and the personal guard, warm", root, 1.15],
    ["the same in a subfolder", path.join(root, "tests"), 1.15],
    ["the same in a folder with no harness", home, 1.05],
  ] as const;
  for (const [what, folder, most] of rows) {
    const [ours, theirs] = [() => timed(pi, folder, env), () => timed(pi, home, bare)];
    yield await compare({ what, beside: "bare Pi", ours, theirs, runs: 41, most });
  }
  const empty = path.join(home, "empty.ts");
  fs.writeFileSync(empty, "export default () => {};\n");
  yield await compare({
    what: "the personal guard in a folder with no harness",
    beside: "an extension that does nothing",
    ours: () => timed(pi, home, env),
    theirs: () => timed([...pi, "-e", empty], home, bare),
    runs: 41,
    most: 1.05,
  });
}

export async function* inPi(): AsyncGenerator<Row> {
  const { root, env, model, startPi } = await stash();
  const { HOME: home = "", PI_CODING_AGENT_DIR: agent = "" } = env;
  const stopwatch = inPackage("bench/stopwatch.ts");
  fs.copySync(stopwatch, path.join(agent, "extensions/stopwatch.ts"));
  const sessions = [5000, 50].map((entries) => {
    const file = path.join(home, `${entries}.jsonl`);
    writeSession(file, root, entries);
    return startPi(["--session", file, "-e", stopwatch]);
  });
  const [long, short] = sessions.map((pi) => async () => {
    const task = (args: object) => ({ call: "tilldone", args: { ...args } });
    model.script(
      { calls: [task({ action: "add", tasks: ["Work"] }), task({ action: "start" })] },
      { call: "bash", args: { command: "ls | wc -l" } },
    );
    const { events } = await pi.prompt("Go.");
    return { ms: Number(events.findLast((event) => event.statusKey === "stopwatch")?.statusText) };
  });
  if (long && short) {
    yield await compare({
      what: "footer, gate and guard for a tool call, 5,000 entries",
      beside: "50 entries",
      ours: long,
      theirs: short,
      runs: 21,
      most: 2,
    });
  }
  await Promise.all(sessions.map((pi) => pi.close()));
  model.close();

  const searching = (name: string, entries: number) => {
    writeSession(path.join(home, name, "log.jsonl"), root, entries, 10_000);
    return timed([process.execPath, HARNESS, "sessions", "absent"], root, {
      ...env,
      PI_CODING_AGENT_SESSION_DIR: path.join(home, name),
    });
  };
  const [large, small] = [await searching("large", 100_000), await searching("small", 1000)];
  const ratio = (large.megabytes ?? 0) / (small.megabytes ?? 0);
  yield {
    what: "peak memory of `sessions` on 1 GB of logs",
    beside: "on 10 MB",
    figures: [large, small]
      .map(({ ms, megabytes }) => `${ms.toFixed(0)} ms, ${megabytes?.toFixed(0)} MB`)
      .join(" / "),
    ratio: `${ratio.toFixed(2)}×`,
    target: "≤ 2×",
    met: ratio <= 2,
  };
}
