import fs from "node:fs";
import { expect, test } from "vitest";
import { runPi, scriptedModel, startPi } from "../../support/pi.ts";
import { project } from "../../support/project.ts";
import { bash, resultsIn, runs, taskOf, team, verdict } from "./support.ts";

test("the verifier gets the session and the project's checks, cannot write, and a PASS ends there", async () => {
  const app = team({
    commands: { test: "echo 2 failed; exit 3" },
    tools: { views: { undated: "echo none undated", test: "echo a view" } },
    verifier: { claims: ["No article is saved twice"] },
  });
  const { pi, model } = await startPi(app);
  model.script(bash("echo built-$((6*7))"), { say: "All done." });
  await pi.prompt("build it");

  const check = (name) => ({ call: "run_check", args: { name } });
  model.respond((request) => {
    if (resultsIn(request).length) return { say: verdict("PASS") };
    const write = { call: "write", args: { path: "made", content: "" } };
    return {
      calls: [
        ...["test", "undated", "test view", "touch made"].map(check),
        write,
        bash("touch made"),
      ],
    };
  });
  const turn = await pi.prompt("/verify");

  const last = model.requests.at(-1);
  expect(last.tools.sort()).toEqual(["find", "grep", "ls", "read", "read_git", "run_check"]);
  expect(last.system).toContain("- No article is saved twice");
  const checks = resultsIn(last);
  expect(taskOf(last)).toMatch(/build it.*All done\..*\(ok\)\n {2}built-42/s);
  expect(checks.slice(0, 3)).toEqual([
    "2 failed\n[exit code 3]",
    "none undated\n[exit code 0]",
    "a view\n[exit code 0]",
  ]);
  expect(app.exists("made")).toBe(false);
  expect(turn.shown).toMatch(/Verdict: PASS.*rows exist.*3 rows/s);
  expect(model.requests).toHaveLength(4);
  expect(runs(app)).toMatchObject([{ status: "done", nodes: [{ denied: 2 }] }]);
  expect(runs(app)[0].trace.at(-1)).toMatchObject({
    version: 1,
    type: "verdict",
    node: "verifier-1",
    verdict: "PASS",
  });
});

test("the digest of a long session is bounded, and has the first request, the latest work and no secret", async () => {
  const app = team({}, { "old.txt": "old\n" });
  await app.git("init");
  await app.git("add", "-A");
  await app.git("commit", "-m", "start");
  const { pi, model } = await startPi(app);
  const token = `ghp_${"a1B2".repeat(9)}`;
  model.script({ calls: Array.from({ length: 20 }, () => bash("seq 1000 2900")) });
  await pi.prompt("the first request");
  const commit =
    "echo x > made.txt; git add made.txt; GIT_COMMITTER_DATE=2090-01-01T00:00 git commit -m x";
  model.script(
    { calls: [{ call: "write", args: { path: "new.txt", content: "n" } }, bash(commit)] },
    bash(`seq 3000; echo ${token} last-$((6*7)); exit 1`),
    { say: "The last claim." },
    { say: verdict("PASS") },
  );
  await pi.prompt("the second request");
  await pi.prompt("/verify");

  const task = taskOf(model.requests.at(-1));
  expect(task).toMatch(/- the first request\n- the second request\n.*- The last claim\./s);
  expect(task).toMatch(/wrote\n- new\.txt\n.*- made\.txt \(created\)/s);
  expect(task).toMatch(/more left out.*\(failed\).*\[secret: GitHub token\] last-42/s);
  expect(task).not.toMatch(/ghp_|old\.txt/);
  expect(task.length).toBeLessThan(12_000);
});

test("the verifier can run the typecheck command that was found, and cannot run format", async () => {
  const scripts = { typecheck: "node types.js", format: "touch formatted" };
  const app = project({
    "package.json": JSON.stringify({ scripts }),
    "types.js": "console.log('types-' + 6 * 7);",
  });
  await app.cli("--yes", "--modules", "verifier");
  expect(app.read(".pi/harness.yaml")).toContain("format: npm run format");
  const { pi, model } = await startPi(app);
  const calls = ["typecheck", "format"].map((name) => ({ call: "run_check", args: { name } }));
  model.script({ calls: [...calls, bash("npm run format")] }, { say: verdict("PASS") });
  await pi.prompt("/verify the types");

  const [typecheck, format, shell] = resultsIn(model.requests.at(-1));
  expect(typecheck).toMatch(/types-42.*exit code 0/s);
  expect(format).toContain("Validation failed");
  expect(shell).toContain("not found");
  expect(app.exists("formatted")).toBe(false);
});

test("a FAIL goes back to the builder, also under pi -p, and a verifier that could not answer does not", async () => {
  const app = team();
  const model = await scriptedModel(app);
  model.script({ say: verdict("PASS", false) }, { say: "I fixed the insert." });
  const failed = await runPi(app, ["-p", "/verify rows exist"]);
  expect(failed).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Verdict: FAIL.*I fixed the insert\./s),
  });
  expect(model.requests[1].tools).toContain("edit");
  expect(model.requests[1].text).toMatch(/0 rows.*Commit the insert\..*Fix what failed/s);

  model.script({ status: 400, say: "no quota" });
  expect(await runPi(app, ["-p", "/verify"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("no quota"),
  });
  expect(model.requests).toHaveLength(3);
});

test("read_git shows status, log and patches, but writes nothing and shows no closed file", async () => {
  const app = team(
    { guard: { noAccess: [".env"] } },
    { ".env": "KEY=hidden1\n", "api/.env": "hidden2\n", "a b.txt": "one\n" },
  );
  await app.git("init");
  await app.git("add", "-f", ".env", "api", "a b.txt");
  await app.git("commit", "-m", "start");
  await app.git("config", "diff.external", "touch made");
  app.write(".env", "KEY=hidden3\n");
  app.write("a b.txt", "two\n");
  app.write("src/new.ts", "fresh\n");
  app.write("web/.env", "hidden4\n");
  fs.symlinkSync(".env", app.at("link"));
  const blob = await app.git("rev-parse", "HEAD:.env");
  const index = app.read(".git/index");
  const calls = [
    { action: "status" },
    { action: "log" },
    { action: "diff" },
    { action: "show" },
    { action: "diff", path: "src" },
    { action: "diff", path: "link" },
    { action: "diff", path: "web" },
    { action: "show", path: "api" },
    { action: "diff", path: ".env" },
    { action: "diff", path: ":(glob).en*" },
    { action: "show", commit: "HEAD:.env" },
    { action: "show", commit: blob },
    { action: "diff", commit: "--output=made" },
    { action: "diff", path: "--output=made" },
  ].map((args) => ({ call: "read_git", args }));
  const { pi, model } = await startPi(app);
  model.script({ calls }, { say: verdict("PASS") });
  await pi.prompt("/verify");

  const results = resultsIn(model.requests[1]);
  expect(results).toHaveLength(calls.length);
  const [status, log, diff, show, added] = results;
  expect(diff).toContain("+++ b/link\n[A link to .env]");
  expect(added).toContain("+++ b/src/new.ts\n+fresh");
  expect(status).toContain('M "a b.txt"');
  expect(status).toContain("?? src/new.ts");
  expect(status).not.toContain("web/");
  expect(log).toContain("test: start");
  expect(diff).toMatch(/^\[Left out, as no-access: \.env\].*-one\n\+two/s);
  expect(show).toMatch(/^\[Left out, as no-access: \.env, api\/\.env\].*\+one/s);
  expect(results.join()).not.toMatch(/hidden\d/);
  expect(app.exists("made")).toBe(false);
  expect(app.read(".git/index")).toBe(index);
});
