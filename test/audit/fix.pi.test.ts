import { expect, test } from "vitest";
import { CLI } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";
import { untidy } from "./untidy.ts";

test("on a terminal the plan is shown first, and a no writes nothing", async () => {
  const app = await untidy();
  const before = app.tree();
  const screen = terminal(app, [process.execPath, CLI, "audit", "--fix"]);
  expect(await screen.see("Write these files?")).toContain("was .pi/append_system.md");
  screen.press("n");
  await screen.see("[exit 130]");
  expect(app.tree()).toEqual(before);
});
