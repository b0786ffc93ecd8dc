import { expect, test } from "vitest";
import { runPi, scriptedModel, startPi } from "../../support/pi.ts";
import { bash, dispatch, resultsIn, runs, taskOf, team } from "./support.ts";

const guarded = () =>
  team({ modules: ["guard", "routing", "team"] }, { "old/a.txt": "a", "older/a.txt": "a" });

/** Each worker runs its task as a command and answers with the result. Any other agent sends these tasks at once. */
const sending =
  (...tasks) =>
  (request) => {
    const [result] = resultsIn(request);
    if (result !== undefined) return { say: resultsIn(request).join("\n") || "done" };
    return request.tools.includes("dispatch")
      ? { calls: tasks.map((task) => dispatch(task)) }
      : bash(taskOf(request));
  };

test("a grandchild's ask reaches the user with its name, and the yes is in the user's session", async () => {
  const app = guarded();
  const { pi, model } = await startPi(app);
  model.respond(sending("rm -r old"));
  const { dialogs } = await pi.prompt("/lead code tidy", ["once"]);
  expect(dialogs.map(({ title }) => title)).toEqual([
    expect.stringMatching(
      /^The guard asks for code-lead-1 > worker-1: it would delete old.*\n\nbash: rm -r old\n\nIts task: rm -r old$/,
    ),
  ]);
  expect(app.exists("old")).toBe(false);
  expect(runs(app)[0].nodes).toMatchObject([{ denied: 0 }, { denied: 0 }]);
  const { entries } = await pi.send("get_entries");
  expect(entries.filter(({ customType }) => customType === "guard")).toMatchObject([
    { data: { decision: "ask", answer: "once", agents: ["code-lead-1", "worker-1"] } },
  ]);
});

test("children that ask at once are asked about in turn, and each gets its own answer", async () => {
  const app = guarded();
  const { pi, model } = await startPi(app);
  model.respond(sending("rm -r old", "rm -r older"));
  const { dialogs, results } = await pi.prompt("go", ["say why", "It is the backup", "once"]);
  expect(dialogs.map(({ method }) => method)).toEqual(["select", "input", "select"]);
  const [kept, gone] = dialogs[0].title.includes("older") ? ["older", "old"] : ["old", "older"];
  expect([app.exists(kept), app.exists(gone)]).toEqual([true, false]);
  expect(results[kept === "old" ? 0 : 1].text).toMatch(
    /said no\. They said: It is the backup\.\n\n\[The user said no to `bash: rm -r old(er)?`\. They said: It is the backup\]$/,
  );
});

test("a yes for the session covers the next child, unless it was given to the user's own agent", async () => {
  const app = guarded();
  const { pi, model } = await startPi(app);
  const inChild = [dispatch("tidy"), bash("rm -r old"), { say: "done" }];
  const asked = [];
  for (const replies of [[bash("rm -r old")], inChild, inChild]) {
    app.write("old/a.txt", "a");
    model.script(...replies);
    asked.push((await pi.prompt("go", ["session"])).dialogs.length);
    expect(app.exists("old")).toBe(false);
  }
  expect(asked).toEqual([1, 1, 0]);
});

test("with no user, a grandchild's ask is refused", async () => {
  const app = guarded();
  const model = await scriptedModel(app);
  model.respond(sending("rm -r old"));
  expect((await runPi(app, ["-p", "/lead code tidy"])).stdout).toContain("nobody to ask");

  const { pi } = await startPi(app, { model, env: { HARNESS_PGE_UNATTENDED: "1" } });
  const { dialogs, shown } = await pi.prompt("/lead code tidy");
  expect([dialogs, shown]).toEqual([[], expect.stringContaining("nobody to ask")]);
  expect(app.exists("old")).toBe(true);
});

test("under `harness pge` on a terminal, the ask is a yes or no", async () => {
  const app = guarded();
  const { pi, model } = await startPi(app, { env: { HARNESS_PGE_UNATTENDED: "" } });
  model.respond(sending("rm -r old"));
  expect((await pi.prompt("go", [true])).dialogs).toMatchObject([{ method: "confirm" }]);
  expect(app.exists("old")).toBe(false);
});
