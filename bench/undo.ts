import { execFileSync } from "node:child_process";
import path from "node:path";
import fs from "fs-extra";
import { type Playground, playground } from "../scripts/playground.ts";
import type { ToolCall } from "../src/pi/scripted-model.ts";
import type { PiSession } from "../src/pi/session.ts";
import { median, type Row } from "./measure.ts";
import { addSources, commitAll } from "./projects.ts";

const SCRIPT_RUNS = 41;
/** These differ by a millisecond or two, which fewer runs would not show. */
const FILE_RUNS = 151;
const FLOOR_MS = 50;

/** A call, which may differ from run to run. */
type Calls = (run: number) => ToolCall;

const script: Calls = () => ({ call: "bash", args: { command: "./job" } });
const read: Calls = () => ({ call: "read", args: { path: "README.md" } });
const FILE_CALLS: Record<string, Calls> = {
  edit: () => ({
    call: "edit",
    args: { path: "own.txt", edits: [{ oldText: "end", newText: "more\nend" }] },
  }),
  write: (run) => ({
    call: "write",
    args: { path: "notes.md", content: `${crypto.randomUUID()} ${run}` },
  }),
};

const ms = (time: number): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

async function timeOf(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function turn({ model }: Playground, pi: PiSession, call: ToolCall): Promise<number> {
  model.script(call);
  return timeOf(async () => {
    const [result] = (await pi.prompt("Go.")).results;
    if (!result || result.isError) throw new Error(result?.text);
  });
}

/** The times of whole turns in Pi, each with one call, with the guard and without. Every file has its own text. */
async function measure(files: number) {
  const place = await playground();
  const { root, env, model, harness, startPi } = place;
  harness(["--yes", "--modules", "guard"], "pipe");
  addSources(root, files, (n) => `# file ${n}\n${"value = 1\n".repeat(n % 200)}`);
  fs.writeFileSync(path.join(root, "job"), "#!/bin/sh\necho $$ >> README.md\n", { mode: 0o755 });
  fs.writeFileSync(path.join(root, "own.txt"), "end\n");
  commitAll(place);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, env });
  git("gc", "-q");

  // A read comes first, so that no time holds Pi's start.
  const bare = startPi(["--no-session", "--no-extensions"]);
  const cold = startPi(["--no-session"]);
  for (const pi of [bare, cold]) await turn(place, pi, read(0));
  const first = await turn(place, cold, script(0));
  await cold.close();
  const guarded = startPi(["--no-session"]);
  await turn(place, guarded, read(0));
  const next = await turn(place, guarded, script(0));

  const statuses: number[] = [];
  const pair = async (calls: Calls) => {
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let run = 0; run < (calls === script ? SCRIPT_RUNS : FILE_RUNS); run++) {
      ours.push(await turn(place, guarded, calls(run)));
      theirs.push(await turn(place, bare, calls(run)));
      if (calls === script) statuses.push(await timeOf(() => git("status", "--porcelain")));
    }
    const added = median(ours.map((time, run) => time - (theirs[run] ?? 0)));
    return { ours: median(ours), theirs: median(theirs), added };
  };
  const times = {
    first,
    next,
    read: await pair(read),
    script: await pair(script),
    status: median(statuses),
  };
  const added: Record<string, number> = {};
  for (const [tool, calls] of Object.entries(FILE_CALLS)) added[tool] = (await pair(calls)).added;
  await Promise.all([guarded.close(), bare.close()]);
  model.close();
  return { files: files.toLocaleString("en"), ...times, added };
}

export async function* undo(): AsyncGenerator<Row> {
  const [small, large] = [await measure(2000), await measure(100_000)];
  for (const { files, first, next, read, script, status } of [small, large]) {
    const besideStatus = (what: string, time: number) => ({
      what: `${what}, among ${files} files`,
      beside: "`git status`",
      figures: `${ms(time)} / ${ms(status)}`,
      ratio: `${(time / status).toFixed(2)}×`,
    });
    yield {
      ...besideStatus("added to a call that the guard cannot read", script.added),
      target: `≤ 5×, or ${FLOOR_MS} ms`,
      met: script.added <= Math.max(5 * status, FLOOR_MS),
    };
    yield {
      what: `a turn with a read, among ${files} files`,
      beside: "unguarded",
      figures: `${ms(read.ours)} / ${ms(read.theirs)}`,
      ratio: `${(read.ours / read.theirs).toFixed(2)}×`,
      target: "≤ 1.1×",
      met: read.ours <= 1.1 * read.theirs,
    };
    yield {
      ...besideStatus("the first such call ever, with no time to prepare", first),
      target: "none",
      met: true,
    };
    yield {
      ...besideStatus("the first in a later session, likewise", next),
      target: "none",
      met: true,
    };
  }
  for (const tool of Object.keys(FILE_CALLS)) {
    const [ours = 0, theirs = 0] = [large.added[tool], small.added[tool]];
    yield {
      what: `added to \`${tool}\`, among ${large.files} files`,
      beside: `among ${small.files}`,
      figures: `${ms(ours)} / ${ms(theirs)}`,
      ratio: `${(ours / theirs).toFixed(2)}×`,
      target: "the same: ≤ 1.5×",
      met: ours <= 1.5 * theirs,
    };
  }
}
