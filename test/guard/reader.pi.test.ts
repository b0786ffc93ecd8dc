import { expect, test } from "vitest";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { startPi } from "../support/pi.ts";
import { ANSWERS, initialised } from "./reader.support.ts";

test("in Pi, a newly answered path is closed from the next call, also once the rules break", async () => {
  const app = await initialised();
  app.write("new.txt", "made-up");
  app.write("vault/open.txt", "");
  app.edit(RULES_FILE, "  - vault/\n", "");
  const { pi, model } = await startPi(app);
  const isBlocked = async (path = "new.txt") => {
    model.script({ call: "read", args: { path } });
    return (await pi.prompt("Read it.")).results[0]?.isError;
  };
  expect(await isBlocked()).toBe(false);
  app.write(ANSWERS, "version: 1\nguard: { noAccess: [vault/, new.txt] }\n");
  expect([await isBlocked(), await isBlocked("vault/open.txt")]).toEqual([true, false]);
  app.write(RULES_FILE, "\tx: [");
  expect(await isBlocked()).toBe(true);
});
