// Two sessions at once, a kill, and a store that cannot be written. Real commands run, each in a throwaway project.
import fs from "node:fs";
import { buildSync } from "esbuild";
import { expect, test, vi } from "vitest";
import { sweep } from "../../../src/guard/checkpoints/prune.ts";
import { undoEntries } from "../../../src/guard/checkpoints/restore.ts";
import { CLI } from "../../support/project.ts";
import { guardOf, sh, shop } from "../shop.ts";
import { storesIn, undoJson } from "./support.ts";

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

/** Counts a process's renames, and kills it at the one that KILL_AT names. Every write of ours ends in a rename. */
const KILLER = `const fs = require("node:fs");
const rename = fs.renameSync;
let count = 0;
fs.renameSync = (...args) => {
  if (++count === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
  return rename(...args);
};`;

const SCRIPT = "rm notes.md; echo x > src/index.ts; echo n > new.md; git branch -D spike";

/** The engine, without Pi: one checkpoint around one script. */
const ONE_CALL = `import { execSync } from "node:child_process";
import { Checkpoints, checkpointCall, judgeCall, placeAt } from "ENGINE";
const [place, rules] = [placeAt("."), JSON.parse(process.env.RULES)];
const call = { toolCallId: "1", toolName: "bash", input: { command: "./job" } };
const checkpoints = new Checkpoints(place, "one");
await checkpoints.begin(checkpointCall(call, judgeCall(call, rules, place)), rules);
execSync("${SCRIPT}");
await checkpoints.finish("1");`;

test("a kill at each write of a checkpoint, or of an undo, loses nothing", {
  timeout: 300_000,
}, async () => {
  const app = shop();
  const rules = JSON.stringify({ ...app.rules(), bashToolPatterns: [] });
  const contents = ONE_CALL.replace("ENGINE", "./test/guard/engine.ts");
  const outfile = app.at("../call.mjs");
  buildSync({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    minify: true,
    platform: "node",
    format: "esm",
    outfile,
  });
  app.write("../killer.cjs", KILLER);
  const killed = async (at, ...args) => {
    const env = { KILL_AT: `${at}`, RULES: rules };
    const killer = ["-r", app.at("../killer.cjs")];
    const { code } = await app.run(process.execPath, [...killer, ...args], { env });
    // A lock that the dead process held is given up after some seconds. They have passed.
    for (const file of fs.readdirSync(app.home, { recursive: true }))
      if (file.endsWith(".lock")) fs.utimesSync(`${app.home}/${file}`, 1, 1);
    return code === null;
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
    await app.script(SCRIPT);
    wasKilled = await killed(at, CLI, "undo", "--yes");
    if (wasKilled) await undoJson(app);
    expect(app.state(), `undo, write ${at}`).toEqual(before);
  }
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
