import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";
import { PACKAGE, withDone } from "./done-parts.support.ts";

const TOOLS = ".pi/extensions/app-tools.ts";

test("audit proves the checks, and sees when they are never set up", async () => {
  const app = await withDone("{ checks: [{ name: lint, paths: [src/] }, test] }");
  await app.cli("update", "--yes");
  const good = await audit(app);
  expect(good.faults, good.reasons).toEqual({});
  app.edit(TOOLS, "  checkWhenDone(", "  if (!process.pid) checkWhenDone(");
  expect((await audit(app, "--approve")).faults).toEqual({ [TOOLS]: "broken" });
});

test("the interview proposes it, and Enter takes it", async () => {
  const app = project(PACKAGE);
  const { answer, see } = conversation(app, [process.execPath, CLI, "--modules", "tools"]);
  await answer("Project name");
  await answer("Checks to run");
  await answer("Write these files?");
  await answer("Guard folders that have no harness");
  await see("[exit 0]");
  expect(app.read(TOOLS)).toMatch(
    /CHECKS.*\n {2}"lint": .*\n {2}"test": .*\n};\nconst RETRIES = 2/,
  );
});
