import { expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { stash } from "../support/stash.ts";
import { skill } from "../support/survey.ts";

const PRIVATE = "zebra-quartz";
const use = (report, file) => report.usage.files.find(({ path }) => path === file);

test("what was done in the real Pi is counted, a fork's copy once, and no text of it is printed", async () => {
  const app = await stash();
  app.write(".pi/skills/idle/SKILL.md", skill("idle"));
  for (const number of [1, 2, 3]) app.write(`${PRIVATE}${number}/a.txt`, "Work");
  const { pi, model } = await startPi(app);
  const bash = (command) => ({ call: "bash", args: { command } });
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
