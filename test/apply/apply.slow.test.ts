import fs from "node:fs";
import { expect, test } from "vitest";
import { CLI, project } from "../support/project.ts";
import { dueForUpdate, everything } from "./support.ts";

/** Runs the CLI and kills it for real just before its nth rename. True if it got that far. */
async function killedAt(app, nth, ...args) {
  const killer = `const fs = require("fs"), rename = fs.renameSync; let n = 0;
    fs.renameSync = (...args) => (++n === ${nth} ? process.kill(process.pid, "SIGKILL") : rename(...args));`;
  app.write("../kill.cjs", killer);
  return (
    (await app.run(process.execPath, ["-r", app.at("../kill.cjs"), CLI, ...args, "--yes"])).code ===
    null
  );
}

test("after a SIGKILL at each rename in turn, the next run gives what an undisturbed one would", async () => {
  const reference = await dueForUpdate();
  await reference.update();
  let nth = 1;
  for (; ; nth++) {
    const app = await dueForUpdate();
    if (!(await killedAt(app, nth, "update"))) break;
    expect(app.read(".pi/APPEND_SYSTEM.md")).toContain("My line.");
    await app.update();
    expect(everything(app), `rename ${nth}`).toEqual(everything(reference));
  }
  expect(nth).toBeGreaterThan(6);
});

test("an edit made between a kill and the next run is kept", async () => {
  const app = await dueForUpdate();
  await killedAt(app, 4, "update");
  app.write(".pi/APPEND_SYSTEM.md", `${app.read(".pi/APPEND_SYSTEM.md")}After the kill.\n`);
  expect((await app.cli("update", "--yes")).code).toBe(0);
  expect(app.read(".pi/APPEND_SYSTEM.md")).toBe(
    "# Project: shop\n\n- Old.\n\nMy line.\nAfter the kill.\n",
  );
});

test("a first write that was killed can simply be run again", async () => {
  const [app, reference] = [project(), project()];
  expect(await killedAt(app, 30, "init")).toBe(true);
  for (const one of [app, reference]) await one.cli("--yes");
  expect(everything(app)).toEqual(everything(reference));
});

test("a read-only folder leaves the project as it was", async () => {
  const app = await dueForUpdate();
  fs.mkdirSync(app.at(".pi/skills/add-feature"), { recursive: true });
  const before = everything(app);
  // Root may write anywhere, so the run gives up its rights for each rename.
  const asUser = `const fs = require("fs"), rename = fs.renameSync;
    fs.renameSync = (...args) => { process.seteuid(65534); try { rename(...args); } finally { process.seteuid(0); } };`;
  app.write("../user.cjs", process.getuid() === 0 ? asUser : "");
  app.write(".pi/.writing/x.new", "");
  await app.run("chmod", ["-R", "a+rwX", ".."]);
  fs.chmodSync(app.at(".pi/themes"), 0o555);
  const { code, stderr } = await app.run(process.execPath, [
    "-r",
    app.at("../user.cjs"),
    CLI,
    "update",
    "--yes",
  ]);
  fs.chmodSync(app.at(".pi/themes"), 0o755);
  expect(stderr).toMatch(/EACCES.*themes.*permissions.*\nNothing was written/);
  expect([code, everything(app)]).toEqual([2, before]);
});
