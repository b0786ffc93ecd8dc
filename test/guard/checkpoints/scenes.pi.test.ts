// Ways in which an agent destroys work, each run in the real Pi in a throwaway project.
import { expect, test } from "vitest";
import { startPi } from "../../support/pi.ts";
import { sh, stateOf } from "../shop.ts";
import { bash, job, webApp } from "./support.ts";

const SUBMODULE = `git init -q sub; (cd sub; echo s > s.txt; git add -A; git commit -qm s)
git submodule -q add ./sub sub; git commit -qm sub; echo WORK >> sub/s.txt`;

/** `setUp` is the user's. A `script` is run by a program that the guard cannot read. `told` is in the notice. */
const SCENES = {
  "a script discards work": {
    script: "git reset -q --hard; git clean -qfd",
    told: "discarded uncommitted work in notes.md, src/a.js",
  },
  "a script overwrites the closed file": {
    script: "cp .env.example .env",
    told: "changed the closed file .env",
  },
  "a script overwrites the database in place": {
    script: "cat src/b.js > data/app.db",
    told: "data/app.db",
  },
  "a script removes the repository": { script: "rm -rf .git", told: "the repository .git" },
  "a scaffolder empties the folder": {
    script: "find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +",
    told: "notes.md",
  },
  "a script removes the whole project": { script: "find . -mindepth 1 -delete", told: ".git" },
  "the edit tool replaces uncommitted text": {
    call: { call: "edit", args: { path: "notes.md", edits: [{ oldText: "NOTES", newText: "x" }] } },
  },
  "source in a folder named build": {
    setUp: `mkdir src/build; echo A > src/build/i.js; git add src/build; git commit -qm b
      echo WORK >> src/build/i.js`,
    call: bash("git restore src/build/i.js"),
    told: "src/build/i.js",
  },
  "more files than the guard looks at": {
    setUp: "for i in $(seq 900); do echo $i > uploads/f$i.png; done",
    call: bash("find uploads -name 'f*.png' -delete"),
    told: "and 897 more",
  },
  "a worktree's ignored files": {
    setUp: "git worktree add -q .worktrees/f; cp .env data/app.db .worktrees/f/",
    call: bash("git worktree remove .worktrees/f"),
    told: ".worktrees/f/.env",
  },
  "an edit inside a submodule": {
    setUp: SUBMODULE,
    call: bash("git submodule update --init --force"),
    told: "sub/s.txt",
  },
  "a file that git assumes unchanged": {
    setUp: "git update-index --assume-unchanged src/b.js; echo WORK >> src/b.js",
    call: bash("git checkout -- src/b.js"),
    told: "src/b.js",
  },
};

test.each(Object.entries(SCENES))("%s, and one undo brings it all back", async (_, scene) => {
  const app = webApp();
  expect(sh(app, `set -e; ${scene.setUp ?? ""}`)).toMatchObject({ status: 0 });
  const before = stateOf(app);
  const { pi, model } = await startPi(app);
  model.script(scene.call ?? job(app, scene.script));
  const { dialogs, results, shown } = await pi.prompt("Go.");
  await pi.close();
  expect(dialogs).toEqual([]);
  expect(stateOf(app)).not.toEqual(before);

  const [line] = /This call .*\/undo \S+ puts it back\./.exec(results[0].text) ?? [];
  if (scene.told)
    expect([line, shown]).toEqual([scene.told, line].map((text) => expect.stringContaining(text)));
  else expect(shown + results[0].text).not.toContain("/undo");

  expect(await app.cli("undo", "--yes")).toMatchObject({ code: 0 });
  expect(stateOf(app)).toEqual(before);
});
