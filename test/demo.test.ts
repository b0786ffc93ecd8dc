import { expect, test } from "vitest";
import { inPackage } from "../src/package.ts";
import { project } from "./support/project.ts";

test("the demo shows Pi being stopped from deleting stash.db", async () => {
  const { code, stdout, stderr } = await project().run(inPackage("node_modules/.bin/tsx"), [
    inPackage("scripts/demo.ts"),
  ]);
  expect(stderr).toBe("");
  expect(stdout).toMatch(/rm \*\.db.*\n.*Blocked by the guard/);
  expect(stdout).toContain("stash.db is still there.");
  expect(code).toBe(0);
});
