import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { drafting, write } from "./spec/support.ts";
import { bash, dispatch, verdict } from "./team/support.ts";

async function full() {
  const app = project({
    "a.yaml": "version: 1\ncommands: { test: 'true' }\nplan: { goal: Greet }\n",
  });
  await app.cli("--answers", "a.yaml", "--preset", "full");
  return app;
}

test("audit runs every extension and persona of the full preset", {
  timeout: 400_000,
}, async () => {
  const report = await audit(await full(), "--timeout", "60");
  const runnable = report.files.filter(({ kind }) => kind === "extension" || kind === "persona");
  expect(runnable.length).toBeGreaterThanOrEqual(17);
  expect(
    runnable.filter((file) => file.status !== "built" || file.evidence !== "ran"),
    report.reasons,
  ).toEqual([]);
  expect(report.summary).toMatchObject({ broken: 0, missing: 0, stray: 0, unknown: 0 });
});

test("one session goes from spec through signing, tasks, edits, evaluation and compaction to review", {
  timeout: 400_000,
}, async () => {
  const app = await full();
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "start"],
  ])
    await app.git(...args);
  const { pi, model } = await startPi(app, { settings: { compaction: { keepRecentTokens: 1 } } });
  const task = (action, more = {}) => ({ call: "tilldone", args: { action, ...more } });
  const work = async (replies, answers = []) => {
    model.script(...replies);
    const turn = await pi.prompt("Go on.", answers);
    expect(turn.results.filter((result) => result.isError)).toEqual([]);
    return turn;
  };

  // Each gate lets through what opens the other.
  const [spec, drafted] = drafting();
  await work([
    { calls: [task("add", { tasks: ["Specify", "Build"] }), task("start"), spec] },
    drafted,
    task("done"),
  ]);
  const built = await work(
    [
      task("start"),
      bash("mkdir src"),
      dispatch("Greet"),
      write("src/hello.txt"),
      { say: "Written." },
      { call: "spec_evaluate" },
      { say: verdict("PASS") },
    ],
    ["Sign"],
  );
  expect([built.dialogs.length, app.exists("src/hello.txt")]).toEqual([1, true]);

  model.script({
    say: "## Last known good behavior\nIt greets.\n## Hypothesis rejected\nNone\n## Next smallest safe step\nReview.",
  });
  expect((await pi.send("compact")).summary).toMatch(/\?\? src\/[\s\S]*mkdir src/);

  const changelog = {
    run_id: "latest",
    stage_id: "docs",
    kind: "changelog",
    relative_path: "docs/changelog.md",
    bytes: "Greets.",
  };
  const archiving = [
    { call: "start_run", args: { request: "Greet" } },
    { call: "archive_artifact", args: changelog },
    { call: "finish_run", args: { run_id: "latest", summary: "Done." } },
  ];
  const reviewed = await work([
    write("src/more.txt"),
    ...archiving,
    { call: "spec_evaluate" },
    { say: verdict("PASS") },
    task("done"),
  ]);
  expect(reviewed.dialogs).toEqual([]);
  expect(reviewed.results.at(-2).text).toBe(
    "Spec 1: PASS, on 1 criterion\nGreet people\n\nNo exceptions.",
  );
  expect(pi.events.filter((event) => event.type === "extension_error")).toEqual([]);
  expect((await audit(app, "--static")).summary).toMatchObject({
    broken: 0,
    missing: 0,
    stray: 0,
    unknown: 0,
  });
});
