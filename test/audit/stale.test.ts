import { expect, test } from "vitest";
import { referencesIn } from "../../src/audit/stale/references.ts";
import { commit, generated, look, move, repository, skill } from "../support/survey.ts";

const CODE = (name) => `def ${name}():\n    return "${name} ${"and more ".repeat(20)}"\n`;
const said = async (app) => (await look(app)).said("stale-reference").split("\n").filter(Boolean);

test("a path that was renamed, twice too, or deleted is named with its place, and an example is not", async () => {
  const app = await repository({
    "src/db.py": CODE("db"),
    "src/old/a.py": CODE("a"),
    "src/old/b.py": CODE("b"),
    "docs/setup guide.md": "Set up.",
    "out.flag": "",
    "notes.py": CODE("notes"),
    "out/report.html": "<p>",
    "AGENTS.md": [
      "Queries are in `src/db.py`, helpers in src/old/*.py.",
      "Read `docs/setup guide.md`. Name a file like src/example.py.",
      "notes.py takes notes. See out/report.html and https://example.invalid/src/db.py.",
      "src/db.py was removed: do not look for it.",
      "To pause, touch out.flag. Code is in docs/, lib/ or app/.",
    ].join("\r\n"),
    ".pi/skills/ship/SKILL.md": skill(
      "ship",
      "Run [it](scripts/ship.sh). Look through docs/ in any project.",
    ),
    ".pi/skills/ship/scripts/ship.sh": "make ship",
  });
  await commit(app);
  expect(await said(app)).toEqual([]);
  move(app, "src/db.py", "src/store.py");
  move(app, "src/old", "src/helpers");
  move(app, "notes.py", "src/notes.py");
  app.remove("docs");
  app.remove("out");
  app.remove("out.flag");
  app.write(".gitignore", "out/\n");
  await commit(app);
  await app.git("mv", "src/store.py", "src/storage.py");
  app.remove(".pi/skills/ship/scripts/ship.sh");
  expect(await said(app)).toEqual([
    "AGENTS.md:1 names src/db.py, which was renamed to src/storage.py. Use the new path.",
    "AGENTS.md:1 names src/old, which was renamed to src/helpers. Use the new path.",
    expect.stringMatching(/^AGENTS.md:2 names docs\/setup guide.md, which was deleted/),
    expect.stringMatching(
      /SKILL.md:5 names .pi\/skills\/ship\/scripts\/ship.sh, which was deleted/,
    ),
  ]);
});

test.each([
  [
    "a sentence that runs on",
    "The old store, `src/db.py`, and its\nroutes have been **removed**.",
    [],
  ],
  ["a sentence that began above", "We no longer keep the store\nin src/db.py.", []],
  ["the list that it opens", "> These were deleted:\n>\n> - src/a.py\n> - src/db.py", []],
  ["the next sentence", "The cache was removed.\nQueries are in src/db.py.", [2]],
  ["the next item", "- the cache was removed\n- queries: src/db.py", [2]],
  ["the next row", "| cache | removed |\n| queries | src/db.py |", [2]],
  ["a prohibition", "Do not keep a copy such as `src/db.py`.", []],
  ["what comes before one", "Read src/db.py instead of the wiki.", [1]],
  ["another sentence of its row", "Read src/db.py. Never skip that.", [1]],
  ["a condition", "Read src/db.py if it exists.", []],
  ["an output", "Save the queries to `src/db.py`.\n\nThen read src/db.py.", []],
  ["an example's section", "## Example\n\nOpen src/db.py.\n\n## Steps\n\nOpen src/db.py.", [7]],
  [
    "a dated record",
    "date: 2025-03-09\nrefs: src/db.py\n\n- 2025-03-10 src/db.py\n- src/db.py",
    [5],
  ],
  ["a later list", "Removed:\n- the cache\n\nIn use:\n- src/db.py", [5]],
])("what is said aside covers its sentence and its list, and no more: %s", (_what, text, lines) => {
  const found = referencesIn(text).filter(({ name }) => name === "src/db.py");
  expect(found.map(({ line }) => line)).toEqual(lines);
});

test("a script, a target or a recipe is stale only if the project once had it and no part has it now", async () => {
  const scripts = (...names) =>
    JSON.stringify({ scripts: Object.fromEntries(names.map((name) => [name, "x"])) });
  const app = await repository({
    "package.json": scripts("lint:js", "dev", "test"),
    Makefile: "check clean: deps\n\ttrue\n",
    justfile: "serve port='1':\n  true\n",
    ".pi/prompts/go.md":
      "Run `pnpm lint:js`, npm run dev, npm test and npm run never.\nThen make sure: make -j2 check, make clean, just serve.\n",
  });
  await commit(app);
  app.write("package.json", scripts("test"));
  app.write("web/package.json", scripts("dev"));
  app.write("Makefile", "clean:\n\ttrue\n");
  await commit(app);
  app.write("justfile", "");
  expect((await said(app)).map((message) => message.split(", which")[0])).toEqual([
    ".pi/prompts/go.md:1 names the package script lint:js",
    ".pi/prompts/go.md:2 names the make target check",
    ".pi/prompts/go.md:2 names the just recipe serve",
  ]);
});

test("our rules, tools and personas go stale too, also below the repository's top, and a rule is told of once", async () => {
  const app = generated(
    "version: 1\nname: app\nmodules: [guard, tools, verifier]\nleads: []\ncommands: { test: make check }\nguard: { readOnly: [gen/api.py] }\n",
  );
  app.write("Makefile", "check:\n\ttrue\n");
  app.write("gen/api.py", CODE("api"));
  await app.git("init", "-q", "..");
  await commit(app);
  app.write("Makefile", "test:\n\ttrue\n");
  move(app, "gen/api.py", "gen/client.py");
  await commit(app);
  const found = await look(app);
  expect(new Set(found.codes)).toEqual(new Set(["stale-reference"]));
  expect(found.said("stale-reference")).toMatch(
    /rules.yaml:\d+ names gen\/api.py, which was renamed to gen\/client.py/,
  );
  expect(found.warnings.map(({ path }) => path)).toEqual(
    expect.arrayContaining([".pi/extensions/app-tools.ts", ".pi/agents/verifier.md"]),
  );
});

test("a lock file among alternatives, and a file that another skill makes, are not stale", async () => {
  const app = await repository({
    "yarn.lock": "",
    "notes/review.md": "",
    ".pi/skills/link/SKILL.md": skill("link", "- `yarn.lock` → yarn\n- Read notes/review.md."),
    ".pi/skills/review/SKILL.md": skill("review", "Save the review to `notes/review.md`."),
  });
  await commit(app);
  for (const file of ["yarn.lock", "notes"]) app.remove(file);
  await commit(app);
  expect(await said(app)).toEqual([]);
  app.remove(".pi/skills/review");
  expect(await said(app)).toEqual([expect.stringContaining("names notes/review.md")]);
});
