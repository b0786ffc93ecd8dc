// Which changes people are told of. Real commands run, each in a throwaway project.
import { expect, test } from "vitest";
import { guardOf, sh } from "../shop.ts";
import { webApp } from "./support.ts";

function project() {
  const guard = { noDelete: ["data/app.db"], addOnly: ["migrations/"] };
  const app = webApp({ guard }, { "migrations/001.sql": "CREATE TABLE t (n);\n" });
  sh(
    app,
    `echo lib >> .git/info/exclude; mkdir lib dist; echo old | tee lib/x.js > dist/x.js; echo draft > migrations/002.sql`,
  );
  return { ...app, ...guardOf(app) };
}

test.each([
  ["git checkout src/a.js", "discarded uncommitted work in src/a.js"],
  ["echo other > notes.md", "discarded uncommitted work in notes.md"],
  ["echo one more > src/a.js", "discarded uncommitted work in src/a.js"],
  ["git stash -q; git stash drop", "discarded uncommitted work in src/a.js"],
  ["rm uploads/a.png", "discarded uncommitted work in uploads/a.png"],
  ["echo '-- fix' >> migrations/001.sql", "changed the committed add-only file migrations/001.sql"],
  [
    "mv migrations/001.sql migrations/000.sql",
    "changed the committed add-only file migrations/001.sql",
  ],
  [
    "rm data/app.db-wal",
    "discarded uncommitted work in data/app.db-wal",
    "echo log > data/app.db-wal",
  ],
  [
    "git reset -q",
    "discarded the staged text of src/b.js",
    "echo x >> src/b.js; git add src/b.js; echo two > src/b.js",
  ],
  [
    "rm -rf .worktrees",
    "discarded uncommitted work in .worktrees/f/new",
    "git worktree add -q .worktrees/f; cd .worktrees/f; mkdir lib; echo n | tee new > lib/x",
  ],
  ["rm -r .git/refs", "discarded the repository .git"],
  ["echo A=1 >> .env", "changed the closed file .env"],
  ["git stash drop", "discarded stash On main: idea", "git stash -qm idea"],
  [
    "git branch -D b",
    "discarded branch b",
    "git checkout -qb b; git commit -qam b; git checkout -q -",
  ],
])("a script with `%s` is told of", async (script, clause, setUp = "") => {
  const app = project();
  sh(app, setUp);
  const notice = await app.script(script);
  expect(notice).toBe(`This call ${clause}. /undo ${(await app.kept())[0].id} puts it back.`);
});

test.each([
  ["rm -r lib dist; mkdir lib dist; echo new > lib/y.js"],
  ["echo more >> notes.md; echo x > src/b.js; echo new > src/c.js"],
  ["printf '  one;\\n  EDITED;\\n' > src/a.js"],
  ["rm src/b.js; mv notes.md moved.md; chmod +x src/a.js"],
  ["echo more >> migrations/002.sql; echo new > migrations/003.sql"],
  ["echo more >> data/app.db"],
  ["git stash -qu"],
  ["git worktree remove wt", "git worktree add -q wt"],
  [
    "git submodule -q deinit sub",
    "git clone -q . ../sub; git -c protocol.file.allow=always submodule -q add ../sub sub; git commit -qm sub",
  ],
  ["git mv src/a.js src/c.js; sed -i s/one/uno/ src/c.js"],
  ["git add -A; git commit -qm a; git rm -q notes.md; git commit -qm b"],
  [
    "git rm -q src/b.js",
    "rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm a",
  ],
  ["rm -r build; mkdir build; echo b > build/b.js", "mkdir build; echo a > build/a.js"],
  ["git stash pop", "git stash -qu"],
  ["git add -A; git commit -qm all; git checkout -q HEAD~1"],
  ["git commit -q --amend -am again"],
  ["git branch -d merged", "git branch merged"],
  ["git checkout migrations/001.sql; cp .env.example .env.test", "touch migrations/001.sql"],
  ["rm src/b.js", "git config core.autocrlf true; rm src/b.js; git checkout src/b.js"],
])("a script with `%s` is not", async (script, setUp = "") => {
  const app = project();
  sh(app, setUp);
  expect(await app.script(script)).toBeUndefined();
});

test("the model may rework its own files by name, but a script that takes them is told of", async () => {
  const app = project();
  for (const command of ["echo a > own.js", "echo b > own.js", "rm own.js", "echo c > own.js"])
    expect(await app.guarded(command)).toBeUndefined();
  expect(await app.script("rm own.js")).toContain("uncommitted work in own.js");
  await app.script("git clone -q . copy; rm -r copy/migrations; git -C copy commit -qam less");
  expect(await app.guarded("rm -rf copy")).toBeUndefined();
  await app.guarded("echo more >> notes.md");
  expect(await app.guarded("echo other > notes.md")).toContain("uncommitted work in notes.md");
});
