import { expect, test } from "vitest";
import { sh } from "../../guard/shop.ts";
import { runPi, scriptedModel, startPi } from "../../support/pi.ts";
import { resultsIn, taskOf, team, verdict } from "./support.ts";

/** On the branch `topic`, after `main` has moved on. */
function onBranch() {
  const app = team(
    { modules: ["guard", "routing", "team", "verifier", "spec"] },
    { "a.txt": "old\n" },
  );
  sh(
    app,
    `git init -qb main; git add -A; git commit -qm first; git branch topic
     echo later > main.txt; git add -A; git commit -qm 'Move main on'
     git checkout -q topic; echo new > a.txt; git commit -qam 'Renew a'`,
  );
  return app;
}

test("the verifier gets the branch's own work and no tool that writes, and the project stays as it is", async () => {
  const app = onBranch();
  app.edit(".pi/agents/verifier.md", "tools: [", "tools: [bash, write, ");
  const [model, before, base] = [
    await scriptedModel(app),
    app.tree(),
    await app.git("rev-parse", "HEAD~"),
  ];
  model.script(
    { call: "read_git", args: { action: "diff", commit: base } },
    { say: verdict("PASS") },
  );
  const { code, stdout } = await runPi(app, ["-p", "/verify --base main"]);

  expect([code, stdout]).toEqual([0, expect.stringContaining("Verdict: PASS")]);
  const last = model.requests.at(-1);
  expect(taskOf(last)).toMatch(new RegExp(`${base}.*Renew a.*- a.txt \\(changed\\)`, "s"));
  expect(resultsIn(last)[0]).toContain("-old\n+new");
  expect(last.text).not.toMatch(/main\.txt|Move main on/);
  expect(last.tools.sort()).toEqual(["find", "grep", "ls", "read", "read_git"]);
  expect(app.tree()).toEqual(before);
  expect(app.read(`${/Record: (.*)/.exec(stdout)[1]}run.summary.md`)).toContain("PASS");
});

test("a FAIL, an answer that is no verdict and a model's error exit 1, and start no builder", async () => {
  const app = onBranch();
  const model = await scriptedModel(app);
  for (const reply of [{ say: verdict("FAIL") }, { say: "Looks fine." }, { status: 400 }]) {
    model.script(reply);
    expect((await runPi(app, ["-p", "/verify a is new --base=main"])).code).toBe(1);
  }
  expect(model.requests.map(taskOf)).toEqual(
    Array(3).fill(expect.stringMatching(/^Verify this claim: a is new\n/)),
  );
});

test("what cannot be reviewed gets a clear error, and the ref is only text", async () => {
  const app = onBranch();
  sh(app, `git branch apart $(git commit-tree -m apart 'HEAD^{tree}'); touch untracked a.txt`);
  const before = app.tree();
  const { pi, model } = await startPi(app);
  const errors = {
    "": /^Use \/verify --base <ref>/,
    nowhere: /^Git knows no commit nowhere here/,
    "$(touch${IFS}made)": /^Git knows no commit/,
    "--output=made": /^Git knows no commit --output=made/,
    "HEAD:a.txt": /^Git knows no commit/,
    "main..topic": /^Git knows no commit/,
    apart: /no merge base: they share no history/,
    HEAD: /^Nothing to review/,
  };
  for (const [ref, error] of Object.entries(errors))
    expect((await pi.prompt(`/verify --base ${ref}`)).shown, ref).toMatch(error);
  expect([model.requests, app.tree()]).toEqual([[], before]);
});

test("a shallow clone with no merge base says how to fetch it, and exits 1", async () => {
  const app = onBranch();
  await app.git("clone", "--depth=1", "--no-single-branch", `file://${app.root}`, "../ci");
  await scriptedModel(app);
  const args = ["--approve", "-p", "/verify --base origin/main"];
  expect(await runPi(app, args, { cwd: "../ci" })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no merge base: this clone is shallow.*--unshallow/),
  });
});
