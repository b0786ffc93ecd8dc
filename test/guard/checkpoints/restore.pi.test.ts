import { describe, expect, test } from "vitest";
import { CLI } from "../../support/project.ts";
import { conversation } from "../../support/terminal.ts";
import { sh, shop } from "../shop.ts";
import { AS_IT_WAS, changedDatabase, undoJson } from "./support.ts";

test("--yes skips a file that has changed since and exits 1, and a terminal asks about it", async () => {
  const app = shop();
  await app.script("echo x > notes.md; rm uploads/a.png; echo n > new.md");
  sh(app, "echo mine | tee notes.md > new.md");
  const { id, ...result } = await undoJson(app);
  expect(result).toMatchObject({ code: 1, restored: ["uploads/a.png"], skipped: { length: 2 } });
  expect(["notes.md", "new.md"].map(app.read)).toEqual(["mine\n", "mine\n"]);

  const shell = conversation(app, [process.execPath, CLI, "undo", id]);
  await shell.answer("Put this back?");
  await shell.answer("notes.md has changed since", ["Left"]);
  await shell.answer("new.md has changed since");
  await shell.see("[exit 0]");
  expect(["notes.md", "new.md"].map(app.read)).toEqual(["notes\n", "mine\n"]);
  await undoJson(app, (await app.kept())[0].id);
  expect(app.read("notes.md")).toBe("mine\n");
});

describe("a database", () => {
  test("needs a yes of its own in a terminal", async () => {
    const { app, parts } = await changedDatabase();
    const shell = conversation(app, [process.execPath, CLI, "undo"]);
    await shell.answer("Put this back?");
    await shell.see("app.db is a database");
    expect(parts()).not.toEqual(AS_IT_WAS);
    await shell.answer("app.db is a database", ["Left"]);
    await shell.see("[exit 0]");
    expect(parts()).toEqual(AS_IT_WAS);
  });
});
