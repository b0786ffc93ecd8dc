// Undo against real bash and git.

import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { undoEntries } from "../../../src/guard/checkpoints/restore.ts";
import { harness, project } from "../../support/project.ts";
import { sampling } from "../../support/sampling.ts";
import { command, GUARDED_FILES, OTHER_FILES } from "../grammar.ts";
import { diskOf, guardOf, sh } from "../shop.ts";

const { numRuns, seed } = sampling(30, 4);
const RULES = ".pi/damage-control-rules.yaml";

const EDITED = ["notes.md", "src/db.py", "uv.lock"];
const UNTRACKED = ["data/tmp.csv", "old/a.txt", "stash.db"];
const work = (file) => `uncommitted work in ${file}\n`;

const path = fc.constantFrom(...EDITED, "src", "old", "'*.md'", "src/ data/", ".");
const gitCommand = fc
  .tuple(
    fc.constantFrom(
      ...["checkout -- A", "checkout HEAD A", "restore A", "restore -SW A", "restore -s HEAD -- A"],
      ...[
        "rm -rf A",
        "mv -f A notes.md",
        "clean -fd A",
        "reset --hard",
        "checkout -qf",
        "show HEAD:notes.md > A",
      ],
      ...[
        "stash -- A && git stash drop",
        "add A && git checkout HEAD -- A",
        "diff -- A | git apply -R",
      ],
    ),
    path,
  )
  .map(([text, file]) => `git ${text.replaceAll("A", file).replaceAll(`HE${file}D`, "HEAD")}`);

function repository() {
  const app = project({ [RULES]: harness({ modules: ["guard"] }).read(RULES) });
  for (const file of [...GUARDED_FILES, ...OTHER_FILES]) {
    if (!UNTRACKED.includes(file)) app.write(file, `committed ${file}\n`);
  }
  fs.symlinkSync("data", app.at("store"));
  sh(app, "git init -q --template= && git add -A && git commit -qm first");
  for (const file of [...EDITED, ...UNTRACKED]) app.write(file, work(file));
  return app;
}

/** Runs each as a script that the guard cannot read, and undoes it. Gives how many changed something. */
async function undoEach(app, scripts: string[], look: () => unknown) {
  const { script, checkpoints } = guardOf(app);
  const before = look();
  let changed = 0;
  for (const text of scripts) {
    expect(text).not.toMatch(/(^|[\s=])['"]*[/~]|\.\.\/\.\./);
    // The limit stops `cat x > x` from growing for ever.
    await script(`ulimit -f 64\n${text}`);
    const [entry] = checkpoints.store.list(checkpoints.store.ids().slice(0, 1));
    if (entry && !entry.undoes && !entry.restored) {
      changed++;
      await undoEntries([entry], checkpoints.store);
    }
    expect(look(), text).toEqual(before);
  }
  return changed;
}

test("after shell and git commands and an undo, the tree and the index are what they were", {
  timeout: numRuns * 2000,
}, async () => {
  const app = repository();
  const scripts = fc.sample(fc.oneof(command, gitCommand), { seed, numRuns });
  const look = () => [
    diskOf(app.root, /^(\.git|node_modules|build|dist)$|\.log$/),
    sh(app, "git ls-files -s").stdout,
  ];
  expect(await undoEach(app, scripts, look)).toBeGreaterThan(numRuns / 2);
});

const name = fc.constantFrom(
  "a",
  "b",
  "a/a",
  "a/b",
  "b/a",
  "a/a/c",
  "notes.md",
  "src",
  "src/db.py",
  "x.db",
  "x.db-wal",
  "'s p'",
);
const operation = fc
  .tuple(
    fc.constantFrom(
      ...[
        "echo 1 > A",
        "echo 2 >> A",
        ": > A",
        "printf 3 | dd of=A conv=notrunc",
        "rm -rf A",
        "mkdir -p A",
      ],
      ...[
        "mv -T A B",
        "cp -aT A B",
        "ln -sfnT A B",
        "ln -f A B",
        "chmod 700 A",
        "chmod 750 A",
        "touch A",
      ],
    ),
    name,
    name,
  )
  .map(([text, a, b]) => text.replace("A", a).replace("B", b));
const operations = fc.array(operation, { minLength: 1, maxLength: 8 }).map((all) => all.join("; "));

test.each(["in git", "outside git"])(
  "after random file operations and an undo, the tree is what it was, %s",
  { timeout: numRuns * 2000 },
  async (where) => {
    const app = repository();
    sh(
      app,
      "mkdir -p a/a; echo c > a/a/c; echo b > a/b; ln -s a b; echo x > x.db; echo w > x.db-wal",
    );
    if (where === "outside git") app.remove(".git");
    const scripts = fc.sample(operations, { seed, numRuns });
    expect(await undoEach(app, scripts, () => diskOf(app.root))).toBeGreaterThan(numRuns / 2);
  },
);
