// What `harness undo` does with what is kept. Real commands run, each in a throwaway project.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { inPackage } from "../../../src/shared/package.ts";
import { harness } from "../../support/project.ts";
import { guardOf, sh, shop } from "../shop.ts";
import { AS_IT_WAS, changedDatabase, storeOf, undoJson } from "./support.ts";

test("it steps back one call at a time, and an undo can be taken back by its id", async () => {
  const app = shop();
  const states = [app.state()];
  for (const command of [
    "rm uploads/a.png",
    "ls",
    "echo done > notes.md",
    "git rm -qf src/index.ts",
  ]) {
    await app.guarded(command);
    if (command !== "ls") states.push(app.state());
  }
  const { displaced } = await undoJson(app);
  await undoJson(app, displaced);
  expect(app.state()).toEqual(states.pop());
  for (const state of states.reverse()) {
    await undoJson(app);
    expect(app.state()).toEqual(state);
  }
  expect(await app.cli("undo", "--yes")).toMatchObject({ code: 2 });
});

test("the list shows each call with its files, and an undo names them before it acts", async () => {
  const app = shop();
  await app.guarded("rm notes.md; echo n > new.md; git branch -D spike");
  const lines =
    /for: {2}rm notes.md; .*\n {2}kept: notes.md \(deleted\), new.md \(new\), branch spike\n/;
  expect((await app.cli("undo", "--list")).stdout).toMatch(lines);
  const { stdout } = await app.cli("undo", "--yes");
  expect(stdout.split(lines)[1]).toMatch(
    /^Put back notes.md\nPut back branch spike\nRemoved new.md\n/,
  );
});

test("--dry-run shows the diff, with nothing of a closed file, and changes nothing", async () => {
  const app = shop();
  app.write(".env", "KEY=planted-v4lu3\nP=plant\nDB=postgres://planted:planted-p4ss@db/a\n");
  await app.script(
    "cat .env >> notes.md; cut -d= -f2 .env > v; mv .env moved; echo K=planted-n3w0n3 > .env",
  );
  const after = app.state();
  const { stdout } = await app.cli("undo", "--dry-run");
  expect(stdout).toContain("+++ notes.md (after undo)\n@@ -1,4 +1,1 @@\n notes\n-[secret]");
  expect(stdout + (await app.cli("undo", "--dry-run", "--json")).stdout).not.toMatch(
    /planted|P=plant/,
  );
  expect(app.state()).toEqual(after);
  app.remove(".pi");
  expect((await app.cli("undo", "--dry-run")).stdout).not.toMatch(/planted|P=plant/);
});

test("it writes through no link that has taken a folder's place", async () => {
  const app = shop();
  await app.script("rm uploads/a.png");
  sh(app, "rmdir uploads; mkdir ../away; ln -s ../away uploads");
  expect(await undoJson(app)).toMatchObject({ code: 1, restored: [] });
  expect(app.tree("../away")).toEqual({});
});

test("a damaged copy replaces nothing", async () => {
  const app = shop();
  await app.script("echo x > notes.md");
  sh(app, `cd ${storeOf(app)}/blobs; echo bad | gzip > $(echo notes | git hash-object --stdin)`);
  expect((await undoJson(app)).skipped[0].reason).toContain("damaged");
  expect(app.read("notes.md")).toBe("x\n");
});

test.each([
  [[], "--yes"],
  [["nosuch", "--yes"], "Nothing is kept as nosuch"],
  [["--forget"], "--yes"],
  [["--forget", "--yes", "20"], "no id"],
])("%j is refused with a reason, and changes nothing", async (args, message) => {
  const app = shop();
  await app.guarded("rm notes.md");
  const refusal = { code: 2, stderr: expect.stringContaining(message) };
  expect(await app.cli("undo", ...args)).toMatchObject(refusal);
  expect([app.exists("notes.md"), (await app.kept()).length]).toEqual([false, 1]);
});

test("--forget erases the store, and a running session starts a new one", async () => {
  const app = shop();
  await app.script("rm notes.md");
  const store = storeOf(app);
  await app.cli("undo", "--forget", "--dry-run");
  expect(fs.existsSync(store)).toBe(true);
  await app.cli("undo", "--forget", "--yes");
  expect(fs.existsSync(store)).toBe(false);
  const before = app.state();
  await app.script("rm -rf .git uploads");
  await undoJson(app);
  expect(app.state()).toEqual(before);
});

describe("no branch is moved", () => {
  const git = (app, args) => sh(app, `git ${args}`).stdout.trim();

  test.each([
    "git checkout -q spike",
    "git merge -q spike",
    "echo x >> test/index.test.ts; git add -A; git commit -qm all",
    "git stash -q; git checkout -q spike",
  ])("after `%s`, git has it all, so nothing changes", async (script) => {
    const app = shop();
    sh(app, "git config core.autocrlf true; rm test/*; git checkout test");
    await app.script(script);
    const after = app.state();
    expect((await app.cli("undo", "--yes")).stdout).toContain("Undo moves no branch");
    expect(app.state()).toEqual(after);
  });

  test("after a forced checkout, only the uncommitted work comes back", async () => {
    const app = shop();
    await app.script("git checkout -qf spike");
    await undoJson(app);
    expect([git(app, "branch --show-current"), app.exists("spike.txt")]).toEqual(["spike", true]);
    expect(app.read("src/index.ts")).toBe("one\nedited\n");
  });

  test("a commit that a reset dropped gets a branch of its own, and its files come back", async () => {
    const app = shop();
    sh(app, "git commit -qam second");
    const [first, second] = git(app, "rev-parse HEAD~1 HEAD").split("\n");
    await app.script("git reset -q --hard HEAD~1");
    sh(app, "git reflog expire --expire=now --all; git gc -q --prune=now");
    const { id } = await undoJson(app);
    expect(git(app, `rev-parse main main-${id}`).split("\n")).toEqual([first, second]);
    expect([app.read("src/index.ts"), git(app, "fsck")]).toEqual(["one\nedited\n", ""]);
  });

  test("a branch whose name has been taken comes back under another", async () => {
    const app = shop();
    await app.guarded("git branch -D spike");
    sh(app, "git branch spike");
    const { id } = await undoJson(app);
    expect([`spike-${id}`, "spike"].map((name) => git(app, `show ${name}:spike.txt`))).toEqual([
      "spiked",
      "",
    ]);
  });

  test("a branch comes back whole, though a later call pruned the commits below it", async () => {
    const app = shop();
    sh(app, "git branch top $(git commit-tree -p spike -m top spike^{tree})");
    await app.guarded("git branch -D top");
    await app.script(
      "git branch -D spike; git reflog expire --expire=now --all; git gc -q --prune=now",
    );
    await undoJson(app, (await app.kept()).at(-1).id);
    expect(git(app, "log --format=%s top")).toBe("top\nspike\nfirst");
  });

  test("a rebase that has stopped half-way is named", async () => {
    const app = shop();
    sh(app, "echo other > spike.txt; git add -A; git commit -qm other");
    await app.script("git rebase spike");
    expect((await app.cli("undo", "--yes")).stdout).toContain("`git rebase --abort` leaves it");
  });

  test("a clone in which the user has worked since stays, with its files", async () => {
    const app = shop();
    await app.script("git clone -q . copy");
    sh(app, "cd copy; echo mine >> src/index.ts; git stash -q");
    const after = app.state();
    expect(await undoJson(app)).toMatchObject({ code: 1, skipped: [{ name: "copy/.git" }] });
    expect(app.state()).toEqual(after);
  });

  test("a repository that has had commits since is not replaced unasked", async () => {
    const app = shop();
    await app.script("rm -rf .git");
    sh(app, "git init -qb main; git add -A; git commit -qm anew");
    expect(await undoJson(app)).toMatchObject({ code: 1, skipped: [{ name: ".git" }] });
    expect(git(app, "log --format=%s")).toBe("anew");
  });
});

describe("a database", () => {
  test("comes back with its journals, and not while a program has it open", async () => {
    const { app, parts } = await changedDatabase();
    const after = parts();
    const opened = fs.openSync(app.at("app.db"), "r");
    const server = spawn("sleep", ["600"], { stdio: [opened, "ignore", "ignore"] });
    onTestFinished(() => void server.kill());
    fs.closeSync(opened);
    const reason = expect.stringContaining(`is open in process ${server.pid}`);
    expect(await undoJson(app)).toMatchObject({ code: 1, skipped: [{ name: "app.db", reason }] });
    expect(parts()).toEqual(after);
    server.kill();
    await once(server, "exit");
    const { displaced } = await undoJson(app);
    expect(parts()).toEqual(AS_IT_WAS);
    await undoJson(app, displaced);
    expect(parts()).toEqual(after);
  });

  test("with a journal that has appeared since counts as changed", async () => {
    const { app } = await changedDatabase();
    app.write("app.db-wal", "new rows");
    expect(await undoJson(app)).toMatchObject({ code: 1, restored: [] });
  });

  test("that changed while it was copied is marked unsafe, and --yes leaves it", async () => {
    const app = shop();
    app.write("app.db", "pages\n");
    const { blobs } = app.checkpoints.store;
    const copy = blobs.putFile.bind(blobs);
    const writer = vi.spyOn(blobs, "putFile").mockImplementation((file, size) => {
      if (file.endsWith("app.db")) fs.appendFileSync(file, "row\n");
      return copy(file, size);
    });
    await app.begin();
    writer.mockRestore();
    app.write("app.db", "other\n");
    await app.finish();
    expect((await app.cli("undo", "--list")).stdout).toContain("app.db (unsafe");
    expect([(await undoJson(app)).code, app.read("app.db")]).toEqual([1, "other\n"]);
  });
});

// The fixtures are never refreshed: every release must open them.
describe("a stored entry is put back whole, in a repository that lacks the objects which it lost", () => {
  const LOOK = "cat link; git show :staged.txt spike:spike.txt; git stash list --format=%gs";
  const WHOLE = "notes\nstaged\nspiked\nOn main: half an idea\n";
  function other() {
    const app = harness({ modules: ["guard"] });
    sh(app, "git init -qb main && git add -A && git commit -qm other");
    return app;
  }

  test.each([".git/harness-undo", ".harness/undo"])("format 1, from %s", async (folder) => {
    const app = other();
    fs.cpSync(inPackage("test/fixtures/undo-1"), app.at(folder), { recursive: true });
    expect(await app.cli("undo", "--yes")).toMatchObject({ code: 0 });
    expect(sh(app, LOOK).stdout).toBe(WHOLE);
    expect(await app.cli("undo", "--yes")).toMatchObject({ code: 2 });
  });

  test("format 2", async () => {
    const app = harness({ modules: ["guard"] });
    // The commit that the entry's branch and stash build on.
    const date = "2026-01-01T00:00:00Z";
    Object.assign(app.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    sh(app, "echo a > a; git init -qb main --object-format=sha1; git add a; git commit -qm first");
    const { store } = guardOf(app).checkpoints;
    store.open({ days: 14, megabytes: 100, totalMegabytes: 1000 });
    fs.cpSync(inPackage("test/fixtures/undo-2"), store.folder, { recursive: true });
    expect(await app.cli("undo", "--yes")).toMatchObject({ code: 0 });
    expect(sh(app, LOOK).stdout).toBe(WHOLE);
  });
});
