import { expect, test } from "vitest";
import { inPackage } from "../src/shared/package.ts";
import { newcomer } from "./support/project.ts";

test("the demo shows Pi being stopped from deleting stash.db, then the audit catching a dead guard", async () => {
  const app = newcomer();
  const { code, stdout, stderr } = await app.run(inPackage("node_modules/.bin/tsx"), [
    inPackage("scripts/demo.ts"),
  ]);
  expect(stderr).toMatch(
    /^\nA Pi started here would be unguarded: \S*damage-control.ts does not work.*\n$/,
  );
  expect(stdout).toMatch(/rm \*\.db.*\n.*Blocked by the guard/);
  expect(stdout).toContain("stash.db is still there.");
  expect(stdout).toMatch(
    /\n18 built\n[\s\S]*broken \.pi\/extensions\/damage-control\.ts\n.*was let through[\s\S]*17 built, 1 broken\n$/,
  );
  expect([code, app.tree(app.agent)]).toEqual([0, {}]);
});
