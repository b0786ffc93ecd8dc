import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { noRules } from "../../src/guard/rules/rules-format.ts";
import { withLessons } from "../../src/runtime/notes/lessons.ts";
import { formatNotes } from "../../src/runtime/notes/note.ts";
import { remember } from "../../src/runtime/notes/remember.ts";
import { notesAtStart, notesFor } from "../../src/runtime/notes/select.ts";
import { Sources } from "../../src/runtime/notes/sources.ts";
import { placeAt } from "../../src/runtime/project/place.ts";
import { ruleScope } from "../../src/shared/rule-scope.ts";
import { project } from "../support/project.ts";
import { CONVENTIONS, STORAGE, shop, times, WEB } from "./notes.support.ts";

const sourcesOf = (app) =>
  new Sources(placeAt(app.root, app.root, app.env, parse), {
    ...noRules(),
    zeroAccessPaths: ["secrets/"],
  });
const touches = (app, files, isChange = false) =>
  files.map((file) => ({ file: app.at(file), isChange }));

/** As if Pi had loaded AGENTS.md. */
function atStart(app) {
  const loaded = app.exists("AGENTS.md") && {
    path: app.at("AGENTS.md"),
    content: app.read("AGENTS.md"),
  };
  return notesAtStart(sourcesOf(app), loaded ? [loaded] : []);
}

function toldFor(app, file, isChange = false) {
  const sources = sourcesOf(app);
  const notes = notesFor(touches(app, [file], isChange), sources, atStart(app).sent);
  return formatNotes(notes, sources.place);
}

const paths = (...globs) => ({ kind: "paths", globs });
test.each([
  [".cursor/rules/a.mdc", "globs: *.ts,*.tsx, src/*.{a,b}", paths("*.ts", "*.tsx", "src/*.{a,b}")],
  [".cursor/rules/a.mdc", 'globs: [\n  "a/*",\n  "b/*"\n]', paths("a/*", "b/*")],
  [".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", { kind: "always" }],
  [".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false", { kind: "manual" }],
  [
    ".cursor/rules/a.mdc",
    "description: >-\n  For SQL:\n  all of it\nglobs: []",
    { kind: "described", description: "For SQL: all of it" },
  ],
  [".github/instructions/a.instructions.md", "applyTo: '**/*.py, a/**'", paths("**/*.py", "a/**")],
  [".github/instructions/a.instructions.md", 'applyTo: "**"', { kind: "always" }],
  [".github/instructions/a.instructions.md", "name: a", { kind: "manual" }],
  [".claude/rules/a.md", 'paths:\n  - "a/**" # why\n  - b/*.c\nname: a', paths("a/**", "b/*.c")],
  [".claude/rules/a.md", "description: SQL", { kind: "always" }],
  [".cursorrules", "globs: *.ts", { kind: "always" }],
])("%s with %j applies as its own tool has it", (file, frontmatter, scope) => {
  const text = `---\n${frontmatter}\n---\nText.`;
  expect(ruleScope(file, text)).toEqual(scope);
  expect(ruleScope(file, `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(scope);
});

const GUIDE = "# Shop\n\nUse tabs.\n";
test.each([
  "@AGENTS.md\n",
  "AGENTS.md",
  "See AGENTS.md.",
  "# CLAUDE.md\n\nPlease read [AGENTS.md](./AGENTS.md) for all instructions.",
  "# CLAUDE.md\n\nThis file provides guidance to Claude Code (claude.ai/code) when working with code in this repository.\n\n@AGENTS.md",
  "\uFEFF# For Claude\r\n\r\nUse tabs.\r\n",
  "<!-- nothing yet -->",
])("a CLAUDE.md of %j is not sent", (text) => {
  expect(atStart(project({ "AGENTS.md": GUIDE, "CLAUDE.md": text })).text).toBe("");
});

test.each(["See AGENTS.md, but never push.", "See CONTRIBUTING.md.", "@AGENTS.md\n\nBe brief."])(
  "a CLAUDE.md of %j is sent, and AGENTS.md is not sent again",
  (text) => {
    const told = atStart(project({ "AGENTS.md": GUIDE, "CLAUDE.md": text })).text;
    expect([told.includes(text), told.includes("Use tabs")]).toEqual([true, false]);
  },
);

test("a copy of a long part of AGENTS.md is not sent", () => {
  const part = "Keep each handler short, and test it. ".repeat(8);
  const app = project({ "AGENTS.md": `${part}\nUse tabs.`, "CLAUDE.md": part });
  expect(atStart(app).text).toBe("");
});

test("a link to AGENTS.md is not sent, nor what an override hides", () => {
  const app = project({
    "AGENTS.md": GUIDE,
    "a/AGENTS.override.md": "OVERRIDE",
    "a/CLAUDE.md": "HIDDEN",
  });
  fs.symlinkSync("AGENTS.md", app.at("CLAUDE.md"));
  expect(atStart(app).text).toBe("");
  expect(toldFor(app, "a/x")).toBe(
    '<note from="a/AGENTS.override.md" for="a/">\nOVERRIDE\n</note>',
  );
});

test("imports nest and may form a cycle, and code, comments and addresses hold none", () => {
  const app = project({
    "AGENTS.md":
      "Follow @docs/a.md. Not `@no.md`, ``a ` @no.md``, me@no.md, @scope/pkg or <!-- @no.md -->\n" +
      "````md\n```\n@no.md\n```\n````\n~~~\n@no.md\n~~~\n(**@docs/my\\ file.md#top**)",
    "docs/a.md": "FIRST @b.md",
    "docs/b.md": "SECOND @./a.md @../AGENTS.md",
    "docs/my file.md": "THIRD",
    "no.md": "WRONG",
    "scope/pkg/index.js": "WRONG",
  });
  expect(atStart(app).text.match(/FIRST|SECOND|THIRD|WRONG|Follow/g)).toEqual([
    "FIRST",
    "SECOND",
    "THIRD",
  ]);
});

test("nothing comes from outside the repository, or from a closed, ignored or vendored file", async () => {
  const folders = ["secrets", "build", "vendor/x", "node_modules/x", "lib", "clone", "../outside"];
  const app = project({
    ".gitignore": "build/\n",
    ".gitattributes": "lib/** linguist-vendored\napp/vendor/** -linguist-vendored\n",
    "app/vendor/AGENTS.md": "OURS",
    ...Object.fromEntries(folders.map((folder) => [`${folder}/AGENTS.md`, "WRONG"])),
  });
  for (const folder of [".", "clone"]) await app.git("init", "-q", folder);
  const links = folders.map((folder, at) => {
    fs.mkdirSync(app.at(`link${at}`));
    fs.symlinkSync(app.at(`${folder}/AGENTS.md`), app.at(`link${at}/AGENTS.md`));
    return `link${at}`;
  });
  await app.run("mkfifo", ["CLAUDE.md"]);
  const all = [...folders, ...links];
  app.write(
    "AGENTS.md",
    `${all.map((one) => `@${one}/AGENTS.md`).join(" ")} @.git/HEAD @CLAUDE.md`,
  );

  expect(atStart(app).text + all.map((folder) => toldFor(app, `${folder}/x`)).join("")).toBe("");
  expect(toldFor(app, "app/vendor/x")).toContain("OURS");
  app.write(".gitignore", "app/\n");
  expect(toldFor(app, "app/vendor/x")).toBe("");
});

test("a harness that is kept out of git still has its lessons", async () => {
  const app = shop({ ".gitignore": ".pi/\n" });
  await app.git("init", "-q");
  expect(toldFor(app, "db/a.py")).toContain("Commit each insert.");
  app.write(".gitignore", "*-lead.md\n");
  expect(toldFor(app, "db/a.py")).toBe("");
});

test("huge files are cut, each with where the rest is", () => {
  const names = ["a", "b", "c", "d", "e"];
  const app = project({
    "AGENTS.md": names.map((name) => `@${name}.md`).join("\n"),
    ...Object.fromEntries(names.map((name) => [`${name}.md`, `${name} \`rule\n`.repeat(200_000)])),
  });
  const { text } = atStart(app);
  expect(text.length).toBeLessThan(41_000);
  for (const name of names) expect(text).toContain(`[Cut for size. The rest is in ${name}.md]`);
});

test("a file gets the notes of each folder down to its own, and of no other", () => {
  const app = project({
    "AGENTS.md": GUIDE,
    "a/AGENTS.md": "\uFEFFOUTER\r\nrule\r\n",
    "a/b/CLAUDE.md": "INNER @../../AGENTS.md",
    "a/c/AGENTS.md": "WRONG",
  });
  expect(toldFor(app, "a/b/d/x.py")).toBe(
    '<note from="a/AGENTS.md" for="a/">\nOUTER\nrule\n</note>\n' +
      '<note from="a/b/CLAUDE.md" for="a/b/">\nINNER @../../AGENTS.md\n</note>',
  );
});

test("a lead's lessons follow its paths as people write them, with no comment or placeholder", () => {
  const owns = "- `db/` and `Makefile`\n* ./\\*.go, app/[id]/ (pages)\n- My App/\n- /**tests**/";
  const lessons =
    "- Keep `<!-- x -->`. <!-- why -->\nTODO(harness): more\n```sh\n# run\n```\n\n## Other\nWRONG";
  const app = shop({
    [STORAGE]: `## Owns\n${owns}\n## Lessons\n${lessons}`.replaceAll("\n", "\r\n"),
  });
  for (const file of ["db/a", "Makefile", "a.go", "app/[id]/a", "My App/a", "__tests__/a"])
    expect(toldFor(app, file), file).toMatch(
      /">\n- Keep `<!-- x -->`. \n```sh\n# run\n```\n<\/note>$/,
    );
  for (const file of ["dbx/a", "a/Makefile", "a/b.go", "web/page.ts"])
    expect(toldFor(app, file), file).toBe("");
});

test("a listed rule is sent at the start, by path, as a line or never", () => {
  const rules = {
    ".cursorrules": "PLAIN",
    ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\nALWAYS",
    ".cursor/rules/ts.mdc": "---\nglobs: *.ts,*.tsx\n---\nTYPED",
    ".cursor/rules/sql.mdc": "---\ndescription: Writing SQL\n---\nWRONG",
    ".cursor/rules/manual.mdc": "---\nalwaysApply: false\n---\nWRONG",
    ".claude/rules/db.md": "---\npaths: [db/**/*.py]\n---\nSTORED",
    ".github/copilot-instructions.md": "See AGENTS.md",
    "docs/style.md": "WRONG",
  };
  const app = project({
    ...rules,
    "AGENTS.md": GUIDE,
    ".claude/rules/unlisted.md": "WRONG",
    ".pi/harness.yaml": JSON.stringify({ conventionFiles: Object.keys(rules) }),
  });
  expect(atStart(app).text).toBe(
    'More instructions of this project:\n<note from=".cursorrules">\nPLAIN\n</note>\n' +
      '<note from=".cursor/rules/always.mdc">\nALWAYS\n</note>\n' +
      "Read .cursor/rules/sql.mdc when this applies: Writing SQL",
  );
  const words = (file) => toldFor(app, file).match(/[A-Z]{5,}/g);
  expect(["web/a/b.tsx", "db/a.py", "a.py"].map(words)).toEqual([["TYPED"], ["STORED"], null]);
});

test("the verifier's claims, standing ones too, come with a change and not with a read", () => {
  const app = shop(
    {},
    {
      modules: ["verifier"],
      commands: { test: "make test" },
      verifier: { claims: ["Rows exist."] },
    },
  );
  expect(toldFor(app, "README.md")).toBe("");
  expect(toldFor(app, "README.md", true)).toMatch(
    /claims:\n- .*`make test`.*\n- Rows exist.\n<\/note>$/,
  );
});

test.each([
  ["db/a.py needs a lock.", ["web/page.ts"], STORAGE],
  ["Put new tables in `db/new.py`, on the web too.", [], STORAGE],
  ["The web pages are cached.", ["db/a.py"], WEB],
  ["Close the cursor and/or use Node.js.", ["db/a.py", "db/b.py", "web/page.ts"], STORAGE],
  ["Close the cursor.", ["db/a.py", "web/page.ts"], CONVENTIONS],
  ["db/a.py and web/page.ts change together.", ["db/a.py"], CONVENTIONS],
  ["Keep README.md short.", ["db/a.py"], CONVENTIONS],
  ["Note: be brief.", [], CONVENTIONS],
  ["web: db/a.py is slow.", [], WEB],
  ["conventions: The web is slow.", ["db/a.py"], CONVENTIONS],
])("the lesson %j, after %j, goes to %s", async (typed, used, file) => {
  const app = shop();
  expect(await remember(typed, touches(app, used), sourcesOf(app))).toContain(file);
  expect(app.read(file).split("\n").at(-2)).toBe(`- ${typed.replace(/^(web|conventions): /, "")}`);
});

test("a lesson stays one line of text, reaches the model, and is kept once", async () => {
  const app = shop();
  const typed = "web: $& <!-- a --> TODO(harness)\n## Owns\n- db/";
  await remember(typed, [], sourcesOf(app));
  expect(toldFor(app, "web/page.ts")).toContain(
    "\n- $& \\<!-- a --> TODO\\(harness) ## Owns - db/\n",
  );
  const before = app.tree(".pi");
  expect(await remember(typed, [], sourcesOf(app))).toBe(`That is already in ${WEB}.`);
  expect(await remember("commit each insert", [], sourcesOf(app))).toContain(`in ${STORAGE}`);
  expect(app.tree(".pi")).toEqual(before);
});

test("an empty lesson, a token and a link out of the repository write nothing", async () => {
  const app = shop({ "../theirs.md": "theirs" });
  app.remove(CONVENTIONS);
  fs.symlinkSync(app.at("../theirs.md"), app.at(CONVENTIONS));
  const attempt = (typed) => remember(typed, [], sourcesOf(app));
  await expect(attempt(" web: ")).rejects.toThrow("Use /remember");
  await expect(attempt(`web: use ghp_${"a1B2c3".repeat(6)}`)).rejects.toThrow("secret");
  await expect(attempt("Be brief.")).rejects.toThrow("out of the repository");
  expect([app.read("../theirs.md"), times(app.read(WEB), "ghp_")]).toEqual(["theirs", 0]);
});

test("a lesson goes under Lessons, wherever that is and even if it is gone", () => {
  expect(withLessons("## Lessons\r\n\r\n- a\r\n\r\n## Owns\r\n- db/\r\n", ["b"])).toBe(
    "## Lessons\r\n\r\n- a\r\n- b\r\n\r\n## Owns\r\n- db/\r\n",
  );
  expect(withLessons("## Owns\n- db/\n", ["b"])).toBe("## Owns\n- db/\n\n## Lessons\n\n- b\n");
});

test("remembered lessons survive an update that changes the lines around them", async () => {
  const app = project({ ".pi/harness.yaml": "version: 1\nname: shop\nmodules: [conventions]\n" });
  expect((await app.cli("update", "--yes")).code).toBe(0);
  await remember("Be brief.", [], sourcesOf(app));
  for (const command of ["make test", "make check"]) {
    app.write(
      ".pi/harness.yaml",
      `version: 1\nname: shop\nmodules: [conventions]\nconventions: [${command} is slow.]\ncommands: { test: ${command} }\n`,
    );
    expect((await app.cli("update", "--yes")).code).toBe(0);
    expect(app.read(CONVENTIONS)).toContain(`\`${command}\``);
    expect(times(app.read(CONVENTIONS), "- Be brief.\n")).toBe(1);
  }
});
