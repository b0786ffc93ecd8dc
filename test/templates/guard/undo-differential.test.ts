// Undo against real bash and git. More commands: HARNESS_RUNS=5000 HARNESS_SEED=7 npx vitest run undo-differential
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { restore } from "../../../src/runtime/undo/restore.ts";
import { UndoStore } from "../../../src/runtime/undo/store.ts";
import { IS_FAST } from "../../support/fast.ts";
import { harness, project } from "../../support/project.ts";
import { command, GUARDED_FILES, OTHER_FILES } from "./grammar.ts";
import { guardOf, sh } from "./shop.ts";

const numRuns = Number(process.env.HARNESS_RUNS ?? (IS_FAST ? 40 : 400));
const seed = Number(process.env.HARNESS_SEED ?? 4);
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

test("uncommitted work is either stopped or can be put back", { timeout: numRuns * 2000 }, () => {
  const model = project({ [RULES]: harness({ modules: ["guard"] }).read(RULES) });
  for (const file of [...GUARDED_FILES, ...OTHER_FILES]) {
    if (!UNTRACKED.includes(file)) model.write(file, `committed ${file}\n`);
  }
  fs.symlinkSync("data", model.at("store"));
  sh(model, "git init -q --template= && git add -A && git commit -qm first");
  for (const file of [...EDITED, ...UNTRACKED]) model.write(file, work(file));

  const app = project();
  const { judge, guarded, rules, place } = guardOf(app);
  const lostWork = () => {
    const everything = Object.values(app.tree()).join("\n");
    return [...EDITED, ...UNTRACKED].filter((file) => !everything.includes(work(file)));
  };
  const missed = [];
  let restored = 0;
  for (const text of fc.sample(fc.oneof(command, command, gitCommand), { seed, numRuns })) {
    expect(text).not.toMatch(/(^|[\s=])['"]*[/~]|\.\.\/\.\./);
    app.remove(".");
    fs.cpSync(model.root, app.root, { recursive: true, verbatimSymlinks: true });
    // The limit stops `cat x > x` from growing for ever.
    const limited = `ulimit -f 64\n${text}`;
    if (judge(limited).decision !== "allow") continue;
    guarded(limited);
    const lost = lostWork();
    if (lost.length === 0) continue;
    const store = new UndoStore(place.root);
    for (const entry of store.list()) restore(store, entry, rules(), place);
    if (lost.every((file) => app.exists(file) && app.read(file) === work(file))) restored++;
    else missed.push(`${text}  # lost ${lost}`);
  }
  expect(missed.sort((a, b) => a.length - b.length).slice(0, 25)).toEqual([]);
  // A guard that stopped everything would pass the above.
  expect(restored).toBeGreaterThan(numRuns / 20);
});
