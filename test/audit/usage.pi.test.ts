import fs from "node:fs";
import { expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { poolCommandsPi, scriptedModel, startPi } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { stash } from "../support/stash.ts";
import { skill } from "../support/survey.ts";

const PRIVATE = "zebra-quartz";
const bash = (command) => ({ call: "bash", args: { command } });
const use = (report, file) => report.usage.files.find(({ path }) => path === file);

test("what was done in the real Pi is counted, a fork's copy once, and no text of it is printed", async () => {
  const app = await stash();
  app.write(".pi/skills/idle/SKILL.md", skill("idle"));
  for (const number of [1, 2, 3]) app.write(`${PRIVATE}${number}/a.txt`, "Work");
  const { pi, model } = await startPi(app);
  await pi.prompt("/tilldone off");
  await pi.prompt(`/triage-fetch ${PRIVATE}`);
  await pi.prompt("/skill:add-feed-source");
  await pi.prompt("/stash undated");
  model.script(
    { call: "read", args: { path: FILE.skill } },
    { call: "tilldone", args: { action: "add", tasks: [PRIVATE] } },
    { call: "tilldone", args: { action: "done", id: 99 } },
    bash("rm stash.db"),
    ...[1, 2, 3].map((number) => bash(`rm -r ${PRIVATE}${number}`)),
    { call: "dispatch", args: { task: PRIVATE, agent: "verifier" } },
  );
  await pi.prompt(PRIVATE, ["once", "once", "once"]);
  await pi.prompt(`/lead storage ${PRIVATE}`);
  await pi.send("clone");
  await pi.prompt("Go on.");
  await pi.close();

  const report = await audit(app, "--static", "--usage");
  expect(report.usage.sessions).toBe(2);
  const counts = [FILE.prompt, FILE.skill, FILE.verifier, FILE.storage, FILE.chain].map(
    (file) => use(report, file).uses,
  );
  expect(counts).toEqual([1, 2, 1, 1, 0]);
  expect(use(report, FILE.gate).tools).toEqual([
    { name: "tilldone", uses: 2, failures: 1, lastUsed: expect.stringMatching(/^20/) },
  ]);
  expect(use(report, FILE.tools).commands).toMatchObject([{ name: "stash", uses: 1 }]);
  expect(report.usage.guard).toMatchObject([
    { rule: "a folder that is not in disposablePaths", asks: 3, allowed: 3 },
    { rule: "noDeletePaths: stash.db", blocks: 1 },
  ]);
  expect(
    report.warnings
      .filter(({ code }) => /unused|always/.test(code))
      .map(({ code, path }) => [code, path]),
  ).toEqual([
    ["unused-rent", ".pi/skills/idle/SKILL.md"],
    ["always-allowed", FILE.rules],
  ]);
  for (const format of ["text", "json", "markdown", "sarif"])
    expect(
      (await app.cli("audit", "--static", "--usage", "--format", format)).stdout,
    ).not.toContain(PRIVATE);
  expect((await app.cli("audit", "--static", "--usage")).stdout).toContain(
    "tool tilldone, 1 failed (50%)",
  );
});

test("what children did is counted once, at any depth and after a clone", async () => {
  const app = await stash();
  app.write(`${PRIVATE}/a.txt`, "Work");
  app.write("clean.cjs", 'require("node:fs")["unl" + "inkSync"]("stash" + ".db");');
  const { pi, model } = await startPi(app);
  const check = (name) => ({ call: "run_check", args: { name } });
  await pi.prompt("/tilldone off");
  model.script(check("lint"), check(PRIVATE));
  await pi.prompt(`/verify ${PRIVATE}`);
  model.script(
    { call: "dispatch", args: { task: PRIVATE, agent: "storage-lead" } },
    { call: "dispatch", args: { task: "/triage-fetch" } },
    { call: "read", args: { path: FILE.skill } },
    bash("rm stash.db"),
    bash(`rm -r ${PRIVATE}`),
    bash("node clean.cjs"),
    bash("echo Blocked by the guard: nothing"),
    { say: "The worker is done." },
    { call: "dispatch", args: { task: PRIVATE, agent: "verifier" } },
    check("lint"),
  );
  await pi.prompt(PRIVATE);
  model.script();
  await pi.prompt(`/chain resync ${PRIVATE}`);
  await pi.send("clone");
  await pi.prompt("Go on.");
  await pi.close();

  const counted = async () => {
    const report = await audit(app, "--static", "--usage");
    expect(JSON.stringify(report)).not.toContain(PRIVATE);
    const files = [FILE.verifier, FILE.storage, FILE.chain, FILE.skill, FILE.prompt];
    const { tools } = use(report, FILE.dispatch);
    return { ...report.usage, tools, uses: files.map((file) => use(report, file).uses) };
  };
  expect(await counted()).toMatchObject({
    sessions: 2,
    uses: [3, 1, 1, 1, 0],
    tools: [
      { name: "dispatch", uses: 3, failures: 0 },
      { name: "run_check", uses: 3, failures: 1, lastUsed: expect.stringMatching(/^20/) },
      { name: "read_git", uses: 0 },
    ],
    guard: [
      { rule: "noDeletePaths: stash.db", blocks: 1, asks: 0 },
      { rule: "a folder that is not in disposablePaths", blocks: 0, asks: 1, allowed: 0 },
      { rule: "noDeletePaths: put back after a script", blocks: 1 },
    ],
  });

  fs.rmSync(app.at(".harness"), { recursive: true });
  expect(await counted()).toMatchObject({ sessions: 2, uses: [1, 1, 0, 0, 0], guard: [] });
});

test("a run of `harness pge` is counted, though it leaves no session", async () => {
  const app = await generated({ modules: ["pge"] });
  await app.git("init", "-q");
  const model = await scriptedModel(app);
  poolCommandsPi();
  model.script({ say: "Make greeting.txt" }, { call: "read", args: { path: ".env" } });
  expect((await app.cli("pge", PRIVATE, "--yes", "--no-evaluator")).code).toBe(0);

  const report = await audit(app, "--static", "--usage");
  expect(report.usage).toMatchObject({ sessions: 0, guard: [{ blocks: 1 }] });
  const roles = ["planner", "generator", "evaluator"];
  expect(roles.map((role) => use(report, `.pi/agents/${role}.md`).uses)).toEqual([1, 1, 0]);
  expect((await app.cli("audit", "--static", "--usage")).stdout).toMatch(
    / 1 {2}20\S+ {2}\.pi\/agents\/planner\.md/,
  );
});
