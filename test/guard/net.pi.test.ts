// These run real scripts, each inside a throwaway project.
import fs from "node:fs";
import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

const OPEN = `const fs = require("node:fs");
const open = () => new (require("node:sqlite").DatabaseSync)("stash.db");
const removeAll = () => ["", "-wal", "-shm"].forEach((end) => fs.rmSync("stash.db" + end, { force: true }));
`;

/** A guarded database whose two rows are only in its -wal file, as after a crash or beside a running server. */
async function withDatabase(noDelete = ["stash.db"], files = {}) {
  const app = harness({ modules: ["guard"], guard: { noDelete } }, files);
  const node = (code) => app.run("node", ["-e", OPEN + code]);
  await node(`open().exec("PRAGMA journal_mode=WAL; CREATE TABLE t(n); INSERT INTO t VALUES (1), (2)");
    process.kill(process.pid, "SIGKILL")`);
  expect(fs.statSync(app.at("stash.db-wal")).size).toBeGreaterThan(0);
  const { pi, model } = await startPi(app);
  const bash = async (command, answers = []) => {
    model.script({ call: "bash", args: { command } });
    const turn = await pi.prompt("go", answers);
    return { ...turn.results[0], shown: turn.shown };
  };
  const script = (code) => {
    app.write("cleanup.cjs", OPEN + code);
    return bash("node cleanup.cjs");
  };
  const rows = async () =>
    Number((await node(`console.log(open().prepare("SELECT count(*) n FROM t").get().n)`)).stdout);
  return { app, model, bash, script, rows };
}

test("a database that a script deletes is put back with all its rows, and the model and the user are told", async () => {
  const { app, model, script, rows } = await withDatabase();
  const { ino } = fs.statSync(app.at("stash.db"));
  const { shown } = await script("removeAll()");
  expect(shown).toContain("stash.db was deleted, and the guard put it back");
  expect(model.requests.at(-1).text).toContain("stash.db was deleted, and the guard put it back");
  expect(fs.statSync(app.at("stash.db"))).toMatchObject({ ino, nlink: 1 });
  expect(await rows()).toBe(2);
});

test("a log that SQLite has already written out is not put back over newer rows", async () => {
  const { script, rows } = await withDatabase();
  await script(`for (const n of [3, 4]) { const db = open(); db.exec("INSERT INTO t VALUES (" + n + ")"); db.close() }
    removeAll()`);
  expect(await rows()).toBe(4);
});

test("a deleted log is put back, and ordinary use of the database is left alone", async () => {
  const { app, script, rows } = await withDatabase();
  expect((await script(`fs.rmSync("stash.db-wal")`)).text).toContain("stash.db-wal was deleted");
  expect(
    await script(`const db = open(); db.exec("INSERT INTO t VALUES (3)"); db.close()`),
  ).toMatchObject({
    isError: false,
  });
  expect(app.exists("stash.db-wal")).toBe(false);
  expect(await rows()).toBe(3);
});

test("a database that a script makes anew is put back, and the new one is kept beside it", async () => {
  const { app, script, rows } = await withDatabase();
  const { text } = await script(`removeAll(); open().exec("CREATE TABLE t(n)")`);
  expect(app.exists(/The new one is (\S+)\./.exec(text)[1])).toBe(true);
  expect(await rows()).toBe(2);
});

test("what the user deleted between calls, or approved, stays deleted", async () => {
  const { app, bash } = await withDatabase(["stash.db", "a.txt"], {
    "a.txt": "a",
    "list.txt": "stash.db",
  });
  await bash("touch x");
  app.remove("a.txt");
  await bash("touch y");
  await bash("rm $(cat list.txt)", ["once"]);
  await bash("touch z");
  expect(["a.txt", "stash.db", "z"].map(app.exists)).toEqual([false, false, true]);
});

test("files deep in a deleted folder come back even after git clean, but not one that a change of branch removed", async () => {
  // The guard does not open a script named configure.
  const files = { "a/b/keep/one.txt": "one", configure: "git clean -qfdx", "old/x": "" };
  const { app, bash, rows } = await withDatabase(["stash.db", "keep/"], files);
  await app.git("init", "-b", "main");
  await app.git("add", ".pi", "configure");
  await app.git("commit", "-m", "first");
  await bash("rm -r old && sh configure", ["once"]);
  expect([app.read("a/b/keep/one.txt"), await rows()]).toEqual(["one", 2]);

  await app.git("checkout", "-b", "topic");
  await app.git("add", "a");
  await app.git("commit", "-m", "second");
  expect(await bash("git checkout main")).toMatchObject({ isError: false });
  expect(app.exists("a/b/keep/one.txt")).toBe(false);
});
