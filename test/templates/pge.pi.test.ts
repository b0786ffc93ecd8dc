import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { PI, poolCommandsPi, ROUTING, scriptedModel, startPi } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { CLI } from "../support/project.ts";
import { conversation, terminal } from "../support/terminal.ts";
import { bash, resultsIn, runs, taskOf, verdict } from "./team/support.ts";

const ROLES = {
  planner: "You plan a feature",
  generator: "You build what",
  evaluator: "You judge work",
};
const roleOf = (request) => Object.keys(ROLES).find((role) => request.system.includes(ROLES[role]));
const write = (path, content = "x") => ({ call: "write", args: { path, content } });

/** A committed project with the loop, and a model that has a list of replies for each role. */
async function looping(scripts, answers = {}) {
  const modules = ["routing", "tasks", "plan", "pge"];
  const app = await generated({
    modules,
    routing: ROUTING,
    plan: { goal: "The old goal" },
    ...answers,
  });
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "start"],
  ])
    await app.git(...args);
  const model = await scriptedModel(app);
  poolCommandsPi();
  const replies = {
    planner: [{ say: "# Plan\n\nMake greeting.txt" }],
    generator: [],
    evaluator: [],
    ...scripts,
  };
  model.respond((request) => replies[roleOf(request)].shift() ?? { say: "SECRET-REASONING" });
  const sentTo = (role) => model.requests.filter((request) => roleOf(request) === role);
  const order = () =>
    runs(app)
      .at(-1)
      .nodes.map((node) => node.agent[0])
      .join("");
  return { app, model, sentTo, order };
}

const says = (...words) => words.map((word) => ({ say: verdict(word) }));

test("a PASS at once: only the generator can write, nothing is committed, and the trace's counts are what the model saw", async () => {
  const { app, model, sentTo, order } = await looping(
    {
      planner: [write("by-planner.txt"), { say: "Make greeting.txt" }],
      generator: [
        { ...write("greeting.txt"), say: "SECRET-REASONING" },
        bash("echo SECRET-REASONING >> PLAN.md"),
        bash("git add -A && git commit -m mine"),
      ],
      evaluator: [
        {
          calls: [
            write("by-evaluator.txt"),
            bash("touch by-evaluator.txt"),
            { call: "ls", args: { path: ".harness" } },
          ],
        },
        ...says("PASS"),
      ],
    },
    { commands: { test: "ls greeting.txt && echo tests-are-green" } },
  );
  const head = await app.git("rev-parse", "HEAD");
  const { code, stdout } = await app.cli("pge", "--yes", "--", "--greet people");
  expect([code, order()]).toEqual([0, "pge"]);
  expect(stdout).toContain("Verdict: PASS");
  expect(taskOf(sentTo("planner")[0])).toContain("--greet people");
  expect(await app.git("status", "--porcelain")).toBe("M PLAN.md\n?? greeting.txt");
  expect(await app.git("rev-parse", "HEAD")).toBe(head);
  expect(taskOf(sentTo("evaluator")[0])).toMatch(
    /Make greeting.txt[\s\S]*passed[\s\S]*tests-are-green/,
  );
  expect(JSON.stringify(sentTo("evaluator"))).not.toContain("SECRET-REASONING");
  expect(resultsIn(sentTo("evaluator")[1]).at(-1)).toContain("Blocked by pge");
  expect(app.read(`${runs(app)[0].folder}/plan.before.md`)).toContain("The old goal");

  const traced = JSON.parse((await app.cli("trace", "--json")).stdout);
  expect(
    traced.nodes.map(({ agent, llmCalls, toolCalls, denied }) => [
      agent,
      llmCalls,
      toolCalls,
      denied,
    ]),
  ).toEqual([
    ["planner", sentTo("planner").length, 1, 1],
    ["generator", sentTo("generator").length, 3, 1],
    ["evaluator", sentTo("evaluator").length, 3, 3],
  ]);
  const tokens = model.requests.reduce(
    (sum, request) => sum + Math.ceil(request.text.length / 4) + 10,
    0,
  );
  expect(traced.total).toMatchObject({ llmCalls: model.requests.length, tokens });
  expect((await app.cli("trace")).stdout).toMatch(
    /Node +\| LLM calls \| Tool calls \| Denied \| Output\n[\s\S]*evaluator-1 \| +2 \| +3 \| +3 \| PASS/,
  );
});

test("after a FAIL the generator gets the failed criteria and the feedback, and then passes", async () => {
  const { app, sentTo, order } = await looping({ evaluator: says("FAIL", "PASS") });
  const { code, stdout } = await app.cli("pge", "Greet", "--yes", "--json");
  expect([code, order(), JSON.parse(stdout)]).toEqual([
    0,
    "pgege",
    { version: 1, run: runs(app)[0].id, outcome: "PASS", revisions: 1 },
  ]);
  expect(taskOf(sentTo("generator")[1])).toMatch(
    /rows exist \(0 rows\)[\s\S]*Commit the insert[\s\S]*Make greeting.txt/,
  );
  expect(sentTo("evaluator")[1].text).not.toContain("Commit the insert");
  expect(
    runs(app)[0]
      .trace.filter((event) => event.type === "verdict")
      .map((event) => event.verdict),
  ).toEqual(["FAIL", "PASS"]);
});

test("three FAILs stop the loop, and prose is a FAIL", async () => {
  const { app, order } = await looping({
    evaluator: [...says("FAIL"), { say: "Looks good to me. PASS" }, ...says("FAIL", "PASS")],
  });
  expect([(await app.cli("pge", "Greet", "--yes")).code, order()]).toEqual([1, "pgegege"]);
});

test("a failing test command is a FAIL whatever the evaluator says", async () => {
  const { app, order } = await looping(
    { evaluator: says("PASS") },
    { commands: { test: "echo red; exit 1" } },
  );
  const { code, stdout } = await app.cli("pge", "Greet", "--yes", "--max-revisions", "0");
  expect([code, order()]).toEqual([1, "pge"]);
  expect(stdout).toMatch(/Verdict: FAIL[\s\S]*red/);
});

test("the evaluator sees a failure that lies far before the end of the tests' output", async () => {
  const commands = { test: "echo Error: $((6 * 7)); seq 50000; exit 1" };
  const { app, sentTo } = await looping({ evaluator: says("PASS") }, { commands });
  await app.cli("pge", "Greet", "--yes", "--max-revisions", "0");
  expect(taskOf(sentTo("evaluator")[0])).toMatch(/Error: 42\n.*\n50000\n\[exit code 1\]/s);
});

test("with no terminal it stops after planning, and on --resume the edited plan reaches the generator, once", async () => {
  const { app, sentTo, order } = await looping({});
  const { code, stdout } = await app.cli("pge", "Greet", "--no-evaluator");
  const [{ id, status }] = runs(app);
  expect([code, order(), status]).toEqual([0, "p", "waiting"]);
  expect(stdout).toContain(`npx create-harness pge --resume ${id}`);

  app.edit("PLAN.md", "greeting.txt", "farewell.txt");
  expect([(await app.cli("pge", "--resume", id)).code, order()]).toEqual([0, "pg"]);
  expect(sentTo("generator")[0].text.split("Make farewell.txt")).toHaveLength(2);
  expect(await app.cli("pge", "--resume")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("has ended"),
  });
});

test("on a terminal it shows the plan and waits, and an edit made meanwhile is what gets built", async () => {
  const { app, sentTo } = await looping({ evaluator: says("PASS") });
  const { see, answer } = conversation(app, [process.execPath, CLI, "pge", "Greet"]);
  expect(await see("Build this plan?")).toContain("Make greeting.txt");
  app.edit("PLAN.md", "greeting.txt", "farewell.txt");
  await answer("Build this plan?");
  expect(await see("[exit 0]")).toContain("Verdict: PASS");
  expect(taskOf(sentTo("generator")[0])).toContain("farewell.txt");
});

describe("a plan that is not approved", () => {
  const OLD = Buffer.from("\xef\xbb\xbf# Old\r\n\xff", "latin1");

  test("gives way to the old one, or to none, and can still be built by its run's id", async () => {
    const planner = [{ say: "First plan" }, { say: "Second plan" }];
    const { app, model, sentTo } = await looping({ planner });
    app.write("PLAN.md", OLD);
    const { pi } = await startPi(app, { model });
    const { shown } = await pi.prompt("/pge --no-evaluator Greet", [false]);
    const [{ id }] = runs(app);
    expect(fs.readFileSync(app.at("PLAN.md"))).toEqual(OLD);
    expect(shown).toContain(`.harness/${id}/plan.rejected.md`);

    app.remove("PLAN.md");
    await pi.prompt("/pge Greet", [null]);
    expect(app.exists("PLAN.md")).toBe(false);

    await pi.prompt(`/pge --resume ${id}`);
    expect(taskOf(sentTo("generator")[0])).toContain("First plan");
    expect(app.read("PLAN.md")).toBe("First plan\n");
  });

  test.each([
    ["Escape in Pi", [PI, "/pge Greet"], "Escape"],
    ["Ctrl-C in the command", [process.execPath, CLI, "pge", "Greet"], "C-c"],
  ])("is kept with the user's edit after %s", async (_how, command, key) => {
    const { app } = await looping({});
    app.write("PLAN.md", OLD);
    const screen = terminal(app, command, { columns: 200 });
    await screen.see("Build this plan?");
    app.edit("PLAN.md", "greeting.txt", "farewell.txt");
    screen.press(key);
    await vi.waitUntil(() => runs(app)[0].status !== "running", { timeout: 20_000 });
    expect(fs.readFileSync(app.at("PLAN.md"))).toEqual(OLD);
    expect(app.read(`${runs(app)[0].folder}/plan.rejected.md`)).toContain("farewell.txt");
    await screen.see("plan.rejected.md");
  });
});

test("outside git, the evaluator's search does not show the generator's log", async () => {
  const { app, sentTo } = await looping({
    evaluator: [{ call: "grep", args: { pattern: "SECRET-REA|greeting" } }, ...says("PASS")],
  });
  app.remove(".git");
  await app.cli("pge", "Greet", "--yes");
  expect(resultsIn(sentTo("evaluator")[1])[0]).toContain("PLAN.md");
  expect(sentTo("evaluator")[1].text).not.toContain("SECRET-REASONING");
});

describe("a run that is stopped", () => {
  async function stopped(signal) {
    const { app, sentTo } = await looping({
      generator: [bash("true"), bash("touch started; sleep 600")],
    });
    const cli = spawn(process.execPath, [CLI, "pge", "Greet", "--yes"], {
      cwd: app.root,
      env: app.env,
      stdio: "ignore",
    });
    await vi.waitUntil(() => app.exists("started"), { timeout: 100_000 });
    if (signal === "SIGKILL") process.kill(runs(app)[0].pid, signal);
    else cli.kill(signal);
    const [code] = await once(cli, "exit");
    return { app, code, sentTo, traced: JSON.parse((await app.cli("trace", "--json")).stdout) };
  }

  test("by Ctrl-C exits 130 and is recorded as cancelled", async () => {
    const { code, traced } = await stopped("SIGINT");
    expect([code, traced.status]).toEqual([130, "cancelled"]);
  });

  test("by a kill can still be traced and listed", async () => {
    const { app, traced, sentTo } = await stopped("SIGKILL");
    expect(traced).toMatchObject({
      status: "cut off",
      nodes: [{ status: "done" }, { status: "cut off", llmCalls: sentTo("generator").length }],
    });
    expect((await app.cli("trace", "--list")).stdout).toMatch(/-pge-\w+ \| cut off \|.*Greet/);
    expect((await app.cli("trace", "nothing")).code).toBe(2);
  });
});

test("it needs trust, --approve, or a harness as generated; and never sends /pge to the model", async () => {
  const { app, model } = await looping({});
  app.remove(`${app.agent}/trust.json`);
  expect((await app.cli("pge", "Greet")).code).toBe(0);
  app.write(".pi/extensions/extra.ts", "export default () => {};");
  expect(await app.cli("pge", "Greet")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("extra.ts  is not as generated"),
  });
  app.remove(".pi/extensions/pge.ts");
  expect(await app.cli("pge", "Greet", "--approve")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("add pge"),
  });
  expect(model.requests).toHaveLength(1);
});

test("the generator cannot move HEAD by a git command, and if a script does, the run fails", async () => {
  const commands = [
    "git checkout -q -b feat",
    "git reset --soft HEAD",
    "git merge-base HEAD HEAD",
    "sh commit.sh",
  ];
  const { app, sentTo } = await looping({ generator: commands.map(bash) });
  app.write("commit.sh", "git commit -q --allow-empty -m hidden");
  expect(await app.cli("pge", "Greet", "--yes")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("HEAD moved"),
  });
  expect(
    resultsIn(sentTo("generator").at(-1)).map((text) => text.startsWith("Blocked by pge")),
  ).toEqual([true, true, false, false]);
});
