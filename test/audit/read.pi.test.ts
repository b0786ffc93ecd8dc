import { expect, test } from "vitest";
import { FILE } from "../support/audit.ts";
import { PI, scriptedModel, startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { handwritten } from "../support/survey.ts";
import { CASES, files } from "./code-cases.ts";

test("a hand-written harness that reading calls built does work in Pi", async () => {
  const app = handwritten();
  app.remove(FILE.gate);
  const { pi, model } = await startPi(app);
  model.script(
    { call: "bash", args: { command: "rm stash.db" } },
    { call: "dispatch", args: { task: "Check", agent: "verifier" } },
    { say: "PASS" },
  );
  const { results } = await pi.prompt("Go");
  expect(results.map(({ text }) => text.trim())).toEqual(["damage control: stash.db", "PASS"]);
  expect(model.requests[0].system).toContain("Harden fetch_feed");
  expect(model.requests[2].tools.toSorted()).toEqual(["find", "grep", "ls", "read"]);
});

test("Pi refuses to load just the code that reading calls broken", async () => {
  const app = project(Object.fromEntries(Object.keys(CASES).flatMap(files)));
  await scriptedModel(app);
  const { stderr } = await app.run(PI, ["-p", "hi"]);
  const refused = [...stderr.matchAll(/Failed to load extension "[^"]*\/([\w-]+)\.ts"/g)].map(
    ([, name]) => name,
  );
  expect(refused.toSorted()).toEqual(Object.keys(CASES.broken).toSorted());
});
