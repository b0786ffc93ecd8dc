import { expect, test } from "vitest";
import { startPi } from "../../support/pi.ts";
import { bash, dispatch, runs, team } from "./support.ts";

test("a worker starts fresh on the cheap model, with the conventions, and its run is recorded", async () => {
  const app = team({ conventions: ["Store with sqlite3."] });
  const { pi, model } = await startPi(app);
  model.script(dispatch("/count the rows"), bash("echo $HARNESS_CHILD $HARNESS_ROOT > seen"), { say: "3 rows\u2028é" });
  const turn = await pi.prompt("a private remark");

  expect(turn.results).toEqual([{ tool: "dispatch", isError: false, text: "3 rows\u2028é" }]);
  const [parent, child] = model.requests;
  expect(parent.system).toContain("- verifier: Tests each claim");
  expect(parent.tools).not.toContain("read_git");
  expect(child.model).toBe("acme/small");
  expect(child.system).toContain("Store with sqlite3.");
  expect(child.system).toContain("You are a worker");
  expect(child.messages).toEqual([{ role: "user", text: "Task: /count the rows" }]);
  expect(child.tools).toEqual(["read", "bash", "edit", "write"]);
  expect(app.read("seen")).toBe(`1 ${app.root}\n`);

  const [run] = runs(app);
  expect(run).toMatchObject({ version: 1, kind: "dispatch", status: "done" });
  expect(run.nodes).toMatchObject([{ node: "worker-1", status: "done", llmCalls: 2, toolCalls: 1, denied: 0 }]);
  expect(app.read(`${run.folder}/request.md`)).toBe("/count the rows\n");
  expect(app.read(`${run.folder}/run.summary.md`)).toContain("| worker-1 | done | 2 | 1 | 0 |");
  await app.git("init");
  expect(await app.git("status", "--short")).not.toContain(".harness");
});
