// Two sessions at once, a kill, and a store that cannot be written. Real commands run, each in a throwaway project.
import fs from "node:fs";
import { buildSync } from "esbuild";
import { expect, test, vi } from "vitest";
import { sweep } from "../../../src/guard/checkpoints/prune.ts";
import { undoEntries } from "../../../src/guard/checkpoints/restore.ts";
import { PI, startPi } from "../../support/pi.ts";
import { CLI } from "../../support/project.ts";
import { guardOf, keptIn, sh, shop, stateOf } from "../shop.ts";
import { bash, job, storesIn, undoJson, webApp, write } from "./support.ts";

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

test("a sweep by another session takes nothing that a call needs", async () => {
  const app = shop();
  const other = guardOf(app, "two").checkpoints.store;
  const sweepNow = () => sweep(other, app.rules().undo);
  await app.script("echo first > notes.md");
  // The session now counts on a copy that no record names.
  sweepNow();
  const before = app.state();
  await app.begin();
  sh(app, "rm notes.md");
  sweepNow();
  await app.finish();
  sweepNow();
  await undoJson(app);
  expect(app.state()).toEqual(before);
});

test("after a kill during a call, the list and the next start tell of it, and later edits stay", async () => {
  const app = webApp();
  const { pi, model } = await startPi(app);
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
  const start = async () => (await app.run(PI, ["-p", "Hello."])).stderr;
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

/** Counts a process's renames, and kills it at the one that KILL_AT names. Every write of ours ends in a rename. */
const KILLER = `const fs = require("node:fs");
const rename = fs.renameSync;
let count = 0;
fs.renameSync = (...args) => {
  if (++count === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
  return rename(...args);
};`;

/** The engine, without Pi: one checkpoint around one script. */
const ONE_CALL = `import { execSync } from "node:child_process";
import { Checkpoints, checkpointCall, judgeCall, placeAt } from "ENGINE";
const [place, rules] = [placeAt("."), JSON.parse(process.env.RULES)];
const call = { toolCallId: "1", toolName: "bash", input: { command: "./job" } };
const checkpoints = new Checkpoints(place, "one");
await checkpoints.begin(checkpointCall(call, judgeCall(call, rules, place)), rules);
execSync("rm notes.md; echo x > src/index.ts; echo n > new.md; git branch -D spike");
await checkpoints.finish("1");`;

test("a kill at each write of a checkpoint, or of an undo, loses nothing", {
  timeout: 300_000,
}, async () => {
  const app = shop();
  const rules = JSON.stringify({ ...app.rules(), bashToolPatterns: [] });
  sh(app, "git rm -qr .pi; git commit -qm small; rm -r .git/hooks");
  const contents = ONE_CALL.replace("ENGINE", "./test/guard/engine.ts");
  const outfile = app.at("../call.mjs");
  buildSync({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile,
  });
  app.write("../killer.cjs", KILLER);
  const killed = async (at, ...args) => {
    const env = { KILL_AT: `${at}`, RULES: rules };
    return (
      (await app.run(process.execPath, ["-r", app.at("../killer.cjs"), ...args], { env })).code ===
      null
    );
  };
  const before = app.state();
  let restored = 0;
  for (let at = 1, wasKilled = true; wasKilled; at++) {
    fs.rmSync(storesIn(app), { recursive: true, force: true });
    wasKilled = await killed(at, outfile);
    if (app.exists("notes.md")) continue;
    restored++;
    await undoJson(app);
    expect(app.state(), `call, write ${at}`).toEqual(before);
  }
  expect(restored).toBeGreaterThan(3);
  for (let at = 1, wasKilled = true; wasKilled; at++) {
    await killed(0, outfile);
    wasKilled = await killed(at, CLI, "undo", "--yes");
    if (wasKilled) await undoJson(app);
    expect(app.state(), `undo, write ${at}`).toEqual(before);
  }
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

test("a store that fills up during a call, or before an undo, loses nothing", async () => {
  const app = shop();
  const before = app.state();
  const whenFull = async (work) => {
    const write = vi.spyOn(fs, "writeFileSync").mockImplementation(() => {
      throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    });
    return work().finally(() => write.mockRestore());
  };
  await app.begin();
  sh(app, "rm notes.md; echo x > src/index.ts");
  expect(await whenFull(app.finish)).toContain("could not record what this call changed (ENOSPC");
  await expect(whenFull(app.begin)).rejects.toThrow("ENOSPC");
  await app.finish();

  expect(await app.kept()).toHaveLength(1);
  const { store } = app.checkpoints;
  await expect(whenFull(() => undoEntries(store.list(), store))).rejects.toThrow("ENOSPC");
  expect(app.read("src/index.ts")).toBe("x\n");
  await undoJson(app);
  expect(app.state()).toEqual(before);
});
