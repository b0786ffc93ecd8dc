import fs from "node:fs";
import { expect, test } from "vitest";
import { audit, deaden, FILE } from "../support/audit.ts";
import { project } from "../support/project.ts";

test("compiled extensions are kept, and do not hide a later edit", async () => {
  const app = project();
  await app.cli("--yes", "--preset", "minimal");
  app.write("../cache/.keep", "");
  app.env.NODE_COMPILE_CACHE = app.at("../cache");
  // Once edited, it is compiled under the same path in both audits.
  app.write(FILE.guard, `${app.read(FILE.guard)}// Mine.\n`);
  const guard = async () => (await audit(app, "--approve", "--only", FILE.guard)).file(FILE.guard);

  expect(await guard()).toMatchObject({ status: "built", evidence: "ran" });
  expect(fs.readdirSync(app.at("../cache/create-harness/extensions"))).toContainEqual(
    expect.stringContaining("damage-control"),
  );
  deaden(app, FILE.guard, "tool_call");
  expect(await guard()).toMatchObject({ status: "broken", evidence: "ran" });
});
