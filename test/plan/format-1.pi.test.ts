// test/fixtures/format-1/ is a project as the first release left it. It is never refreshed: every release must open it.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { audit, FILE } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { project, readTree } from "../support/project.ts";

test("a project of the first format updates, audits, traces and resumes", {
  timeout: 400_000,
}, async () => {
  const app = project(readTree(inPackage("test/fixtures/format-1")));
  // The repository holds no vendored code. Stand-ins take its place, as files of an older release that are due to be replaced.
  for (const file of ["unbash.mjs", "unbash.LICENSE"]) app.write(`.pi/lib/vendor/${file}`, "older");
  app.edit(
    ".pi/harness.lock",
    /(?<=^ {4}sha256: )\S+/gm,
    `"${createHash("sha256").update("older").digest("hex")}"`,
  );
  app.edit("session.jsonl", '"cwd":"/project"', `"cwd":"${app.root}"`);

  const updated = await app.cli("update", "--yes", "--json");
  expect([updated.code, JSON.parse(updated.stdout).warnings]).toEqual([0, []]);
  for (const file of [FILE.conventions, FILE.rules, FILE.gate])
    expect(app.read(file)).toContain("owner's own");

  const report = await audit(app, "--approve", "--timeout", "60");
  expect(report.faults, report.reasons).toEqual({});
  expect(report.file(".pi/probes/owners.yaml").evidence).toBe("ran");
  expect(JSON.parse((await app.cli("trace", "--json")).stdout)).toMatchObject({
    status: "done",
    nodes: [{ agent: "spec-writer", llmCalls: 1 }],
  });

  const { pi, model } = await startPi(app, { args: ["--session", app.at("session.jsonl")] });
  model.script(
    ...["src/more.txt", "legacy/old.txt"].map((path) => ({
      call: "write",
      args: { path, content: "x" },
    })),
  );
  const { results, dialogs } = await pi.prompt("Go on.");
  expect([dialogs, results.map((result) => result.isError)]).toEqual([[], [false, true]]);
});
