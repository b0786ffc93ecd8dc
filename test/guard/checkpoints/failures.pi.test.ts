// Two sessions at once, a kill, and a store that cannot be written. Real commands run, each in a throwaway project.
import fs from "node:fs";
import { expect, test } from "vitest";
import { runPi, startPi } from "../../support/pi.ts";
import { guardOf, keptIn, stateOf } from "../shop.ts";
import { bash, job, webApp, write } from "./support.ts";

test("two Pis in one project each undo their own calls", async () => {
  const app = webApp();
  const before = stateOf(app);
  const { pi: one, model } = await startPi(app);
  const { pi: two } = await startPi(app, { model });
  model.script(job(app, "rm notes.md; until [ -e ../go ]; do sleep 0.05; done"));
  const long = one.prompt("Go.");
  await expect.poll(() => app.exists("notes.md"), { timeout: 60_000 }).toBe(false);
  const theirs = [
    write("src/b.js", "first"),
    write("src/b.js", "theirs"),
    bash("ln -sf b.js src/a.js"),
  ];
  model.script(...theirs, job(app, "echo theirs > src/c.js", "short"));
  await two.prompt("Go.");
  app.write("../go", "");
  await long;

  const preview = (await one.prompt("/rewind", ["Go.", "Cancel"])).dialogs[1].title;
  expect(preview).toMatch(/Leaves .*src.c.js/);
  const { dialogs } = await one.prompt("/undo", [false]);
  expect(dialogs.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^src.c.js may have been changed by another/),
  ]);
  expect(["notes.md", "src/b.js", "src/c.js"].map(app.read)).toEqual([
    "NOTES\n",
    "theirs",
    "theirs\n",
  ]);
  expect((await one.prompt("/undo")).shown).toContain("No call of this session");
  const { id } = (await keptIn(app)).find(({ command }) => command === "write src/b.js");
  expect((await one.prompt(`/undo ${id}`)).shown).toContain("another session's call");
  for (let call = 0; call <= theirs.length; call++) await two.prompt("/undo");
  expect(stateOf(app)).toEqual(before);
});

test("after a kill during a call, the list and the next start tell of it, and later edits stay", async () => {
  const app = webApp();
  const { pi, model } = await startPi(app, { ownProcess: true });
  model.script(
    job(app, `rm notes.md; echo x | tee src/a.js > src/b.js; kill -9 ${pi.process.pid}`),
  );
  await pi.prompt("Go.").catch(() => {});
  await pi.exited;
  // Dates the kill back, so that its two seconds of grace end between the script's edits and the user's.
  const times = ["src/a.js", "src/b.js"].map((file) => fs.statSync(app.at(file)).ctimeMs);
  const edited = new Date(Math.max(...times) - 1990);
  await new Promise((resolve) => setTimeout(resolve, 50));
  app.write("src/b.js", "mine\n");
  const running = guardOf(app).checkpoints.store;
  fs.utimesSync(running.at(`running/${running.namesOf("running")[0]}`), edited, edited);

  const [{ id, cutOff }] = await keptIn(app);
  expect(cutOff).toBe(true);
  const start = async () => (await runPi(app, ["-p", "Hello."])).stderr;
  expect([await start(), await start()]).toEqual([
    expect.stringContaining(`/undo ${id} puts it back`),
    "",
  ]);
  const { pi: next } = await startPi(app, { model });
  const { dialogs } = await next.prompt(`/undo ${id}`, [false]);
  expect(dialogs.map(({ message }) => message)).toEqual([
    expect.stringContaining("src/b.js has changed"),
  ]);
  expect(["notes.md", "src/a.js", "src/b.js"].map(app.read)).toEqual([
    "NOTES\n",
    "one\nEDITED\n",
    "mine\n",
  ]);
});

test("where the store cannot be written, a call that may write asks, and reading goes on", async () => {
  const app = webApp();
  app.write("../home/.local/state", "a file");
  const { pi, model } = await startPi(app);
  const calls = [job(app, "rm notes.md"), write("notes.md", "x"), bash("cat notes.md")];
  model.script(...calls, bash("touch a"), bash("touch b"));
  const { results, dialogs } = await pi.prompt("Go.", ["No", "No", "session"]);
  expect(results.map(({ isError }) => isError)).toEqual([true, true, false, false, false]);
  expect(dialogs.map(({ title }) => title)).toEqual(
    Array(3).fill(expect.stringContaining("XDG_STATE_HOME")),
  );
  expect(app.read("notes.md")).toBe("NOTES\n");
});
