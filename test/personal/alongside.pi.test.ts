import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { EXTENSION, inAgent, installed } from "./alongside.support.ts";

test("audit --global proves the form with no rules in the real Pi, and sees it fail", async () => {
  const app = await installed();
  const proven = await audit(app, "--global");
  expect(proven.file(EXTENSION), proven.reasons).toMatchObject({
    status: "built",
    evidence: "ran",
  });
  app.edit(inAgent(app, EXTENSION), "greeting.isTaken ||", "true ||");
  expect((await audit(app, "--global")).faults).toEqual({ [EXTENSION]: "broken" });
});
