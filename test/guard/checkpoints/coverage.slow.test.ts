// What a checkpoint holds. Real commands run, each in a throwaway project.
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { project } from "../../support/project.ts";
import { diskOf, guardOf, sh, shop } from "../shop.ts";
import { RULES, storeOf, storesIn, undoJson } from "./support.ts";

async function isPutBack(app, destroy: () => Promise<unknown>) {
  const before = app.state();
  await destroy();
  expect(app.state()).not.toEqual(before);
  expect(await undoJson(app)).toMatchObject({ code: 0, skipped: [] });
  expect(app.state()).toEqual(before);
}

test.each([
  ["git checkout -- src/ test/"],
  ["git restore --source=HEAD src/index.ts"],
  ["rm uploads/*"],
  ["mv notes.md src/index.ts"],
  ["echo done > notes.md"],
  ["sed -i d notes.md"],
  ["sed --in-pl d notes.md"],
  ["sort --out=notes.md src/index.ts"],
  ["rm cache/model.bin"],
  ["git rm -qf src/index.ts"],
  ["git mv src/index.ts src/main.ts"],
  ["git add -A"],
  ["git stash pop"],
  ["git stash -q && git stash drop", { yes: true }],
  ["git stash drop && git branch -D spike && git reflog -n0 && git prune"],
  ["rm -r uploads", { yes: true }],
  ["git stash clear", { yes: true }],
])("%s is put back", async (command, options) => {
  const app = shop();
  await isPutBack(app, () => app.guarded(command, options));
});

const NESTED = "git init -q inner; echo i > inner/i; git -C inner add i; git -C inner commit -qm i";
const CLASH = `git commit -qam ours; git checkout -qb clash HEAD~1; echo theirs | tee new > src/index.ts
git add new src; git commit -qm theirs; git checkout -q main`;
const GC = "git reflog expire --expire=now --all; git gc -q --prune=now";

test.each([
  ["staged text", "git add -A; echo later >> src/index.ts", `git reset -q --hard; ${GC}`],
  ["modes and links", "chmod 700 notes.md; ln -s notes.md link", "chmod 644 notes.md; rm link"],
  [
    "an empty and a private folder",
    "mkdir -m 700 empty; chmod 500 uploads",
    "rm -rf empty uploads",
  ],
  ["a folder that became a link", "mkdir ../away", "rm -r src; ln -s ../away src"],
  ["a file that became a folder", "", "rm notes.md; mkdir -p notes.md/a; echo x > notes.md/a/b"],
  [
    "an edit that keeps size and time",
    "cp -p notes.md ../n",
    "echo NOTES > notes.md; touch -r ../n notes.md",
  ],
  [
    "odd names",
    `touch $'a\\nb' ' -x' $'\\xff\\xfe' ':(top)'; echo x > $'\\xff\\xfe'`,
    "git clean -qfd",
  ],
  ["a large file", "head -c 3000000 /dev/urandom > big", "echo x >> big"],
  [
    "bytes that git's filters would change",
    `echo '* text eol=lf ident filter=x' > .gitattributes; git config filter.x.clean 'tr a b'
    git config core.autocrlf input; printf 'a\\r\\n$Id: x $\\n' > notes.md`,
    "rm notes.md",
  ],
  [
    "a skip-worktree file",
    "git update-index --skip-worktree src/index.ts",
    "echo x > src/index.ts",
  ],
  ["a nested repository", `${NESTED}; echo w >> inner/i`, "rm -rf inner"],
  ["a nested repository with no commit", "git init -q inner; echo i > inner/i", "git clean -qffd"],
  ["a nested repository's branch", `${NESTED}; git -C inner branch b`, "git -C inner branch -D b"],
  [
    "a tag and a branch, after gc",
    "git tag -am t v1 spike",
    `git tag -d v1; git branch -D spike; ${GC}`,
  ],
  [
    "a repository that was made anew",
    "",
    "rm -rf .git; git init -qb main; git add -A; git commit -qm x",
  ],
  ["a packed repository", "git gc -q", "rm -rf .git"],
  ["a repository's objects", "", "rm -rf .git/objects/*"],
  ["the harness", "", "rm -rf .pi .git"],
  ["a new clone", "", "git clone -q . copy"],
  [
    "a new file beside source in build/",
    "mkdir build; echo a > build/a; git add build; mkdir build/n; echo b > build/n/b",
    "rm -r build",
  ],
  [
    "source in build/ that the call untracks",
    "mkdir build; echo a > build/a; git add build",
    "git rm -qr --cached build; echo b > build/a",
  ],
  ["a new folder with a disposable name", "mkdir src/out; echo a > src/out/a", "git clean -qfd"],
  [
    "a moved folder with source in build/",
    "mkdir src/build; echo a > src/build/a; git add src",
    "mv src lib",
  ],
  [
    "a detached worktree's commit",
    "git worktree add -qd wt; git -C wt commit -qm x --allow-empty",
    `git worktree remove wt; ${GC}`,
  ],
  [
    "an object that goes while another comes",
    "",
    "rm .git/objects/$(git rev-parse spike:spike.txt | sed 's|..|&/|'); git add notes.md",
  ],
  [
    "a submodule's own .git",
    `${NESTED}; git submodule -q add ./inner inner`,
    "git submodule -q absorbgitdirs",
  ],
  ["the time before a conflict", CLASH, "git merge clash"],
  [
    "a conflict that was half settled",
    `${CLASH}; git merge clash || echo settled > src/index.ts`,
    "git merge --abort",
  ],
  [
    "the time before a stash's conflict",
    "echo b >> test/index.test.ts; git commit -qam b",
    "git stash pop",
  ],
  [
    "history that a shallow fetch cut off",
    "git stash clear; git branch -D spike; git commit -qam b; git clone -q --bare . ../up",
    `git fetch -q --depth=1 "file://$PWD/../up" main; ${GC}`,
  ],
  ["an intent to add", "git add -N notes.md", "git reset -q"],
  ["what a sparse checkout hid", "git commit -qam b", "git sparse-checkout set src"],
  ["a tracked log", "echo a > a.log; git add a.log; echo b >> a.log", "rm a.log"],
])("%s comes back from a script", async (_, setUp, script) => {
  const app = shop();
  expect(sh(app, `set -e; ${setUp}`)).toMatchObject({ status: 0 });
  await isPutBack(app, () => app.script(script));
});

test("git's settings and hooks come back", async () => {
  const app = shop();
  sh(app, "git remote add origin ../nowhere; echo mine > .git/hooks/pre-push");
  await app.script("git remote remove origin; rm .git/hooks/pre-push");
  await undoJson(app);
  expect(sh(app, "git remote; cat .git/hooks/pre-push").stdout).toBe("origin\nmine\n");
});

test("in a linked worktree, a branch comes back though its history lies elsewhere", async () => {
  const app = shop();
  sh(app, "git worktree add -q ../linked");
  const guard = guardOf({ ...app, root: app.at("../linked") });
  await guard.script(`git branch -D spike; git commit -qm new --allow-empty; ${GC}`);
  await app.cliIn("../linked", "undo", "--yes");
  const look = "git show spike:spike.txt; git log -1 --format=%s linked";
  expect(sh(app, look).stdout).toBe("spiked\nnew\n");
});

test("what a command names outside the project is kept too", async () => {
  const app = shop();
  sh(
    app,
    "git worktree add -q ../side; echo work > ../side/w; echo KEY=1 > ../side/.env; echo h > ~/h",
  );
  const side = diskOf(app.at("../side"));
  await app.guarded("rm ~/h; git worktree remove --force ../side", { yes: true });
  await undoJson(app);
  expect([diskOf(app.at("../side")), app.read("../home/h")]).toEqual([side, "h\n"]);
  expect(sh(app, "git -C ../side status -s").stdout).toBe("?? w\n");
});

test("what runs on in the background may do its harm after the call", async () => {
  const app = shop();
  await app.begin("rm notes.md &");
  await app.finish();
  app.remove("notes.md");
  await undoJson(app);
  expect(app.read("notes.md")).toBe("notes\n");
});

test.each([
  "cat notes.md",
  "rm -r dist",
  "git checkout -qb other",
  "git status",
  "git gc -q",
  "touch notes.md",
])("%s leaves nothing to undo", async (command) => {
  const app = shop();
  await app.guarded(command);
  expect(await app.kept()).toEqual([]);
});

test("a call that only reads touches no store, and a later one starts git only if git's state changed", async () => {
  const app = shop();
  await app.guarded("ls; grep -n one src/index.ts");
  expect(fs.existsSync(storesIn(app))).toBe(false);
  await app.script("true");
  vi.stubEnv("GIT_TRACE", app.at("../trace"));
  try {
    await app.script("true");
    expect(app.exists("../trace")).toBe(false);
    await app.script("git branch new");
    expect(app.exists("../trace")).toBe(true);
  } finally {
    vi.unstubAllEnvs();
  }
});

test("the store is the user's alone, git sees nothing of it, and a key in a command is not in it", async () => {
  const app = shop();
  const look =
    "git status -s --ignored; git log --all --oneline; git count-objects; git for-each-ref";
  const [seen, index] = [sh(app, look).stdout, fs.readFileSync(app.at(".git/index"))];
  const key = `ghp_${"a1B2".repeat(9)}`;
  await app.guarded(`TOKEN=${key} echo more >> notes.md`);
  expect(fs.readFileSync(app.at(".git/index"))).toEqual(index);
  expect(sh(app, look).stdout).toBe(seen);
  for (const folder of [storesIn(app), storeOf(app)])
    expect(fs.statSync(folder).mode & 0o77).toBe(0);
  expect((await app.kept())[0].command).toBe("TOKEN=[secret: GitHub token] echo more >> notes.md");
});

test("the store is closed to the model, and undo asks, whatever the rules say", () => {
  const app = shop();
  app.write(RULES, "noDeletePaths: []\n");
  app.write(`${storesIn(app)}/a/blobs/b`, "x");
  const decisions = (commands) => commands.map((command) => app.judge(command).decision);
  const reaching = [`cat ${storesIn(app)}/a/blobs/b`, "rm -r ~/.local/state", "grep -r x ~/.local"];
  expect(decisions(reaching)).toEqual(["block", "block", "block"]);
  const undoing = [
    "harness undo -y",
    "npx -y create-harness@0.3 undo --forget",
    "pnpm harness undo",
    "node ../bin/harness.js undo",
  ];
  expect(decisions(undoing)).toEqual(undoing.map(() => "ask"));
  const free = [
    "harness undo --list",
    "npx create-harness undo --dry-run",
    "grep harness undo",
    "echo harness undo",
  ];
  expect(decisions(free)).toEqual(free.map(() => "allow"));
});

test("a disposable folder is not copied, and one that git tracks is not disposable", async () => {
  const app = shop();
  sh(
    app,
    "mkdir -p tmp/cache src/build; touch tmp/.keep; echo c > tmp/cache/c; echo b > src/build/b; git add tmp/.keep src/build",
  );
  const decisions = ["dist", "tmp", "src/build"].map(
    (folder) => app.judge(`rm -rf ${folder}`).decision,
  );
  expect(decisions).toEqual(["allow", "allow", "ask"]);
  await app.script("rm -r dist tmp src/build");
  await undoJson(app);
  expect(["dist", "tmp/cache", "tmp/.keep", "src/build/b"].map(app.exists)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test("a folder that git no longer ignores is covered, and is not taken for new", async () => {
  const app = shop();
  sh(app, "mkdir src/out; echo a > src/out/a; echo out > src/.gitignore");
  await app.script("true");
  await isPutBack(app, () => app.script("rm src/.gitignore"));
  expect(app.exists("src/out/a")).toBe(true);
  sh(app, "rm src/.gitignore");
  await isPutBack(app, () => app.script("rm -r src/out"));
});

test("outside git it works too, also once the project has moved", async () => {
  const app = shop({ git: false });
  await app.script("rm notes.md");
  fs.renameSync(app.root, app.at("../moved"));
  await app.cliIn("../moved/src", "undo", "--yes");
  expect([app.read("../moved/notes.md"), app.exists(".")]).toEqual(["notes\n", false]);
});

test("the home folder is never looked through", async () => {
  const rules = shop().read(RULES);
  const app = project({ [RULES]: rules, "diary.txt": "dear", "notes.md": "notes" });
  app.env.HOME = app.root;
  const guard = guardOf(app);
  await guard.script("rm diary.txt");
  await guard.guarded("rm notes.md");
  expect((await guard.kept()).map(({ items }) => items.map(({ path }) => path))).toEqual([
    ["notes.md"],
  ]);
  expect(guard.checkpoints.store.namesOf("blobs")).toHaveLength(1);
});

test("rm -r of a folder asks unless all of it is this session's own", async () => {
  const app = shop();
  const decision = async (folder, guard = app) => (await guard.ruling(`rm -rf ${folder}`)).decision;
  await app.script(
    "mkdir -p a/node_modules/x b c d e; for f in a b c d; do echo $f > $f/f; done; git init -q a",
  );
  await app.guarded("echo more >> a/f; mv notes.md d/");
  sh(app, "echo mine > b/mine; echo mine >> c/f");
  const decisions = [];
  for (const folder of ["a", "e", "b", "c", "d", "uploads"]) decisions.push(await decision(folder));
  expect(decisions).toEqual(["allow", "allow", "ask", "ask", "ask", "ask"]);
  expect(await decision("a", guardOf(app, "another"))).toBe("ask");
  expect((await app.ruling("mv uploads e/ && rm -rf e")).decision).toBe("ask");
});
