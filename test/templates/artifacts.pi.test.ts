import { createHash } from "node:crypto";
import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { ROUTING, startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { bash, resultsIn, runs, taskOf } from "./team/support.ts";

const sha = (text) => createHash("sha256").update(text).digest("hex");
const withArtifacts = (files = {}, answers = {}) =>
  harness({ modules: ["routing", "artifacts"], routing: ROUTING, ...answers }, files);

describe("a run", () => {
  async function started() {
    const app = withArtifacts();
    const { pi, model } = await startPi(app);
    const calls = async (...list) => {
      model.script({ calls: list });
      return (await pi.prompt("go")).results.map(({ isError, text }) =>
        isError || text[0] !== "{" ? text : JSON.parse(text),
      );
    };
    const [{ run_id }] = await calls({ call: "start_run", args: { request: "Work" } });
    const saving = (relative_path, bytes = "text", more = {}) => ({
      call: "archive_artifact",
      args: {
        run_id,
        stage_id: relative_path.split("/")[0] || "x",
        kind: "note",
        relative_path,
        bytes,
        ...more,
      },
    });
    const archive = async (...args) => (await calls(saving(...args)))[0];
    return { app, model, calls, saving, archive, run_id, folder: app.at(`.harness/${run_id}`) };
  }

  test("lists its stages and artifacts, and finishes with a summary and what was forgotten", async () => {
    const { app, model, calls, saving, archive, run_id, folder } = await started();
    expect(model.requests[0].system).toContain("run-artifacts");
    expect(model.requests[0].system).not.toContain("attempt-1.md`, `attempt-2");
    const first = await archive("docs/changelog.md", "Added é", { taxonomy_section: "4.1" });
    expect(first).toMatchObject({
      artifact_id: "artifact-1",
      absolute_path: `${folder}/docs/changelog.md`,
      sha256: sha("Added é"),
    });
    await calls(saving("tests/attempt-1.txt"), saving("tests/attempt-2.txt"), saving("spec/a.md"));
    expect(runs(app)[0]).toMatchObject({
      stages: ["docs", "tests", "spec"],
      artifacts: [{ taxonomy_section: "4.1" }, {}, {}, {}],
    });

    await calls({ call: "finish_run", args: { run_id, summary: "It is done." } });
    const { checks } = JSON.parse(app.read(`${folder}/missability_checks.json`));
    expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
      "tests present",
      "docs missing",
      "changelog present",
      "migration n/a",
    ]);
    expect(app.read(`${folder}/run.summary.md`)).toMatch(
      /: done\n\nIt is done\.[\s\S]*spec\/a.md[\s\S]*docs: missing/,
    );
  });

  test("refuses secrets by their kind, paths that leave it, its own record and an open worktree", async () => {
    const { app, archive, folder } = await started();
    const token = `ghp_${"a1B2".repeat(9)}`;
    const refusal = await archive("ops/notes.md", `one\nuse ${token}`);
    expect(refusal).toContain("line 2 of bytes holds a GitHub token");
    expect(refusal).not.toContain(token);
    fs.symlinkSync(app.root, `${folder}/link`);
    app.write(`${folder}/code/candidate-1/.git`, "gitdir: x");
    for (const path of ["../x", "a/../../x", app.at("x"), "link/x", "."])
      expect(await archive(path), path).toContain("must stay inside");
    expect(await archive("run.json")).toContain("own record");
    expect(await archive("code/candidate-1/x")).toContain("open worktree");
    expect(await archive("x", "x", { run_id: ".." })).toContain("no run");
    expect([app.exists("x"), app.exists(`${folder}/ops`)]).toEqual([false, false]);
  });

  test("does not overwrite a file edited by hand unless forced, and the model has no other way to write there", async () => {
    const { app, calls, archive, folder } = await started();
    const path = `${folder}/spec/a.md`;
    await archive("spec/a.md", "one");
    await archive("spec/a.md", "two");
    app.write(path, "by hand");
    expect(await archive("spec/a.md", "three")).toEqual({
      status: "manual_edit_detected",
      stored_sha: sha("two"),
      current_sha: sha("by hand"),
      path,
    });
    const others = await calls(
      { call: "write", args: { path, content: "" } },
      bash("cd .harness && echo x >> */spec/a.md"),
      bash(`cat ${path}`),
    );
    expect(others.toSorted()).toEqual([
      ...Array(2).fill(expect.stringContaining("only archive_artifact")),
      "by hand",
    ]);
    await archive("spec/a.md", "three", { force_overwrite: true });
    expect(Object.values(app.tree(`${folder}/spec`))).toEqual(["three", "by hand"]);
  });
});

describe("/best-of", () => {
  const FILES = {
    "a.txt": "committed\n",
    "uv.lock": "pinned\n",
    // The guard does not open a script of this name.
    configure: "echo x >> uv.lock",
    ".gitignore": "*.log\n.pi/\n",
  };
  const answers = {
    commands: { test: "! grep -q bad a.txt && touch tested.txt" },
    guard: { readOnly: ["uv.lock"] },
  };

  /** `work` has each candidate's commands. The judge's reply may be a function, to act while it is asked. */
  async function contest(work, judge, { git = true, ownProcess = false } = {}) {
    const app = withArtifacts(FILES, answers);
    for (const args of git
      ? [
          ["init", "-q"],
          ["add", "-A"],
          ["commit", "-qm", "start"],
        ]
      : [])
      await app.git(...args);
    app.write("a.txt", "committed\nuncommitted\n");
    app.write("staged.txt", "staged\n");
    if (git) await app.git("add", "staged.txt");
    app.write("untracked.txt", "untracked\n");
    const { pi, model } = await startPi(app, { ownProcess });
    const numberOf = (request) => Number(/candidate-(\d)/.exec(request.system)?.[1]);
    model.respond((request) => {
      if (request.system.includes("You compare attempts"))
        return typeof judge === "function" ? judge(app) : { say: judge };
      const command = work[numberOf(request) - 1][resultsIn(request).length];
      return command ? bash(command.replace("ROOT", app.root)) : { say: "WORKER-WORDS" };
    });
    const state = () =>
      Promise.all(
        [["rev-parse", "HEAD"], ["diff", "--cached"], ["for-each-ref"], ["worktree", "list"]].map(
          (args) => app.git(...args),
        ),
      );
    const code = () => app.tree(`${runs(app)[0].folder}/code`);
    const resultsOf = (number) =>
      resultsIn(model.requests.findLast((request) => numberOf(request) === number));
    return {
      app,
      pi,
      model,
      state,
      code,
      resultsOf,
      run: () => pi.prompt(`/best-of ${work.length} Improve it`),
    };
  }

  test("applies the judge's pick over uncommitted work, keeps the losers and all that teardown would lose", async () => {
    const { app, model, state, code, resultsOf, run } = await contest(
      [
        [
          "echo one >> a.txt; echo kept > debug.log; git init -q inner",
          "echo x >> uv.lock",
          "echo x > ROOT/a.txt",
        ],
        ["cat untracked.txt >> a.txt; printf '\\377' > new.bin; git add -A; git commit -qm mine"],
        ["echo bad >> a.txt"],
      ],
      "It is tidy.\nWINNER: candidate-2",
    );
    const before = await state();
    expect((await run()).shown).toContain("candidate-2 won, and is applied");
    expect(app.read("a.txt")).toBe("committed\nuncommitted\nuntracked\n");
    expect(fs.readFileSync(app.at("new.bin"))).toEqual(Buffer.from([255]));
    expect([await state(), app.exists("tested.txt")]).toEqual([before, false]);
    expect(resultsOf(1).slice(1)).toEqual([
      expect.stringContaining("readOnlyPaths"),
      expect.stringContaining("only your own worktree"),
    ]);

    const judged = taskOf(model.requests.at(-1));
    expect(judged).toMatch(/candidate-1[\s\S]*\+one[\s\S]*candidate-2/);
    expect(judged).not.toMatch(/WORKER-WORDS|\+bad/);
    expect(code()).toMatchObject({
      "winner.diff": expect.stringContaining("+untracked"),
      "losers/candidate-1/changes.diff": expect.stringContaining("+one"),
      "losers/candidate-3/report.md": expect.stringContaining("failed"),
      "preserved/candidate-1/debug.log": "kept\n",
      "preserved/candidate-1/inner/.git/HEAD": expect.any(String),
      "preserved/candidate-2/tested.txt": "",
    });
    expect(
      Object.keys(code()).filter((file) => /^(candidate|losers\/candidate-2)/.test(file)),
    ).toEqual([]);
  });

  test.each([
    [
      "no longer fits",
      "echo one >> a.txt",
      (app) => app.write("a.txt", "rewritten meanwhile\n"),
      "does not apply",
    ],
    ["changes a guarded file by a script", "sh configure", () => {}, "readOnlyPaths"],
  ])("a winner that %s is kept, with a message", async (_why, command, meanwhile, words) => {
    let before: object;
    const { app, code, run } = await contest([[command], []], (project) => {
      meanwhile(project);
      before = ["a.txt", "uv.lock"].map(project.read);
      return { say: "WINNER: 1" };
    });
    expect((await run()).shown).toMatch(
      new RegExp(`won, but was not applied.*${words}.*winner\\.diff`),
    );
    expect(["a.txt", "uv.lock"].map(app.read)).toEqual(before);
    expect(code()["winner.diff"]).toContain("diff --git");
  });

  test("outside git the winner is applied and saved as a tree, and no repository is left", async () => {
    const { app, code, run } = await contest(
      [["echo one >> a.txt"], ["echo two >> a.txt"]],
      "WINNER: candidate-1",
      {
        git: false,
      },
    );
    await run();
    expect(app.read("a.txt")).toBe("committed\nuncommitted\none\n");
    expect(code()["winner.tree/a.txt"]).toBe(app.read("a.txt"));
    expect([
      app.exists(".git"),
      Object.keys(code()).some((file) => file.startsWith("base.git")),
    ]).toEqual([false, false]);
  });

  test("a candidate cannot pop the user's stash, and its caches are no part of its diff", async () => {
    const { app, resultsOf, run } = await contest(
      [
        [
          "git stash; git stash pop",
          "echo one >> a.txt; mkdir __pycache__; echo new > __pycache__/m.pyc",
        ],
        [],
      ],
      "WINNER: 1",
    );
    await app.git("stash", "push", "staged.txt");
    app.write("__pycache__/m.pyc", "old");
    expect((await run()).shown).toContain("won, and is applied");
    expect([resultsOf(1)[0], await app.git("stash", "list")]).toEqual([
      expect.stringContaining("shares its stash"),
      expect.stringContaining("stash@{0}"),
    ]);
  });

  test("a worktree that git no longer knows is kept whole, and stops no later run", async () => {
    const { app, pi } = await contest([], "");
    app.write(
      ".harness/old/run.json",
      JSON.stringify({
        version: 1,
        kind: "best-of",
        status: "running",
        pid: 0,
        started: "2020",
        bestOf: { base: "HEAD" },
      }),
    );
    app.write(".harness/old/code/candidate-1/.git", "gitdir: /moved/away");
    app.write(".harness/old/code/candidate-1/work.txt", "work");
    expect((await pi.prompt("/best-of")).shown).toContain("Use /best-of");
    expect(app.tree(".harness/old/code")).toEqual({
      "preserved/candidate-1-whole/work.txt": "work",
    });
  });

  test("a judge that names nobody applies nothing", async () => {
    const { app, run } = await contest([["echo one >> a.txt"], []], "Both are fine.");
    expect((await run()).shown).toMatch(
      /Nothing was applied[\s\S]*candidate-2: It changed nothing[\s\S]*named none/,
    );
    expect(app.read("a.txt")).toBe("committed\nuncommitted\n");
  });

  test("killed in the middle, it loses nothing, and the next one cleans up", async () => {
    const { app, pi, model, state, code, run } = await contest(
      [["echo half >> a.txt; touch done.log", "sleep 600"], ["sleep 600"]],
      "",
      { ownProcess: true },
    );
    const before = await state();
    void run().catch(() => {});
    await vi.waitUntil(() => model.requests.length === 3, { timeout: 100_000 });
    pi.process.kill("SIGKILL");
    await pi.exited;
    const next = await startPi(app, { model });
    expect((await next.pi.prompt("/best-of")).shown).toMatch(/was cut off[\s\S]*Use \/best-of/);
    expect(code()).toEqual({
      "preserved/candidate-1/a.txt": "committed\nuncommitted\nhalf\n",
      "preserved/candidate-1/done.log": "",
    });
    expect([await state(), app.read("a.txt")]).toEqual([before, "committed\nuncommitted\n"]);
  });
});
