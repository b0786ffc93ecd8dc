import { expect, test } from "vitest";
import { excerpt } from "../../src/runtime/shared/excerpt.ts";
import { rendered } from "../support/project.ts";
import { ANSWERS, withDone } from "./done-parts.support.ts";

test("an excerpt is bounded, and holds the first failures, the end and no secret", () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${"Ab1".repeat(20)}\n${"Cd2".repeat(20)}\nEf3=\n-----END`;
  const many = (line) => Array.from({ length: 5000 }, (_, n) => line + n).join("\r\n");
  const text = excerpt(
    `${many("a.py:1: warning ")}\nTypeError: first\n${many("error ")}\n${"😀".repeat(9999)}\n${key}\n1%\r100%\n`,
  );
  expect(text).toMatch(/\[…\]\nTypeError: first\nerror 0\n.*\n100%$/s);
  expect(text).not.toMatch(/Ab1|Cd2|Ef3|\r|warning 99/);
  expect(text.length).toBeLessThan(5000);
  expect(excerpt("short\n\nand whole\n")).toBe("short\n\nand whole");
});

test("an unknown check is an error with its place, and done without its module is said", async () => {
  const app = await withDone("{ checks: [Lint, tset, build] }");
  const { code, stderr } = await app.cli("update", "--yes");
  expect(code).toBe(2);
  expect(stderr).toMatch(/harness\.yaml:\d+:24 .*tset is not in commands\. Did you mean test\?/);
  expect(stderr).toContain("build is not in commands. Add it there");
  app.edit(ANSWERS, ", tset, build", "");
  expect((await app.cli("remove", "tools", "--yes")).stdout).toMatch(/no\s+check\s+runs/);
});

test("without done, none of its code is in the project", () => {
  const has = (done) =>
    ".pi/lib/harness-done.ts" in rendered({ modules: ["tools"], commands: { test: "true" }, done });
  expect([has({ checks: ["test"] }), has(undefined)]).toEqual([true, false]);
});

test("a command has any name, and a slip in one is told", async () => {
  const app = await withDone('{ checks: [{ name: Migrations, paths: ["**/models.py"] }] }');
  app.edit(ANSWERS, "commands:\n", "commands:\n  migrations: make check\n  biuld: make\n");
  expect((await app.cli("update", "--yes")).stdout).toMatch(/Did\s+you\s+mean\s+commands\.build/);
  expect(app.read(".pi/extensions/app-tools.ts")).toMatch(
    /"migrations": { run: "make check", paths: \["\*\*\/models.py"\] }/,
  );
  await app.cli("add", "verifier", "--yes");
  expect(app.read(".pi/agents/verifier.md")).toContain("\n  migrations: make check\n");
  app.edit(ANSWERS, "biuld", "Build");
  app.edit(ANSWERS, '"**/', '"!**/');
  const { stderr } = await app.cli("update", "--yes");
  expect(stderr).toMatch(
    /commands\.Build differs from build only in letter case.*only exceptions/s,
  );
});
