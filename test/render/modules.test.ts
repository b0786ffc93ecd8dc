// A team's module, which says all of itself in its manifest.
import { expect, test } from "vitest";
import { checkModule } from "../../src/generate/render/check-module.ts";
import { valuesFor } from "../../src/generate/render/render.ts";
import { shapeOfValues } from "../../src/generate/render/shapes.ts";
import { holds } from "../../src/generate/render/when.ts";
import { catalog, project } from "../support/project.ts";

const MANIFEST = `summary: notes
questions:
  - { key: folder, ask: Where do notes go?, default: notes }
  - { key: tone, ask: Which tone?, choices: [plain, warm] }
  - { key: daily, ask: A daily note too?, default: false }
files:
  - { from: note.md.hbs, to: .pi/prompts/note.md }
  - { from: note.md.hbs, to: .pi/prompts/daily.md, when: custom.notes.daily }
next: ["Type /note to write in {{custom.notes.folder}}.", "{{#if has.team}}Ask a lead.{{/if}}"]
`;
const NOTE = "Write a {{custom.notes.tone}} note in {{custom.notes.folder}}.\n";
const withModule = (manifest = MANIFEST, files = {}) =>
  project({ "../team/notes/module.yaml": manifest, "../team/notes/note.md.hbs": NOTE, ...files });
const add = (app, ...modules) => app.cli("add", "notes", ...modules, "--from", "../team", "--yes");

test("under --yes its questions take their defaults, and a file comes and goes with its condition", async () => {
  const app = withModule();
  const { stdout } = await add(app);
  expect(stdout).toContain("Type /note to write in notes.");
  expect(stdout).not.toContain("Ask a lead");
  expect(app.tree(".pi/prompts")).toEqual({ "note.md": "Write a plain note in notes.\n" });

  app.write(
    ".pi/harness.yaml",
    `${app.read(".pi/harness.yaml")}custom: { notes: { daily: true } }\n`,
  );
  expect((await app.cli("update", "--yes")).stdout).not.toContain("Type /note");
  expect(app.exists(".pi/prompts/daily.md")).toBe(true);
  app.edit(".pi/harness.yaml", "daily: true", "daily: false");
  await app.cli("update", "--yes");
  expect(app.exists(".pi/prompts/daily.md")).toBe(false);
});

test.each([
  [
    "files: [{ from: note.md.hbs, each: leeds }]",
    /module.yaml:2:30 .*leeds is not a key. Did you mean leads\?/,
  ],
  ["files: [{ from: note.md.hbs, each: commands }]", /commands is not a list/],
  ["files: [{ from: note.md.hbs, when: not has.taem }]", /:2:30 .*Did you mean team\?/],
  ["files: [{ from: note.md.hbs, when: a && b }]", /when must be `key`/],
  ["files: [{ from: note.md.hbs, to: '.pi/{{item.name}}.md' }]", /:2:30 .*item is not a key/],
  ["files: [{ from: nose.md.hbs }]", /:2:11 .*nose.md.hbs is not a file of this module/],
  ["questions: [nosuch]", /:2:13 .*nosuch is not a built-in question/],
  ["questions: [{ key: a, aks: Why? }]", /aks is not a key. Did you mean ask\?/],
  [
    "questions: [{ key: a, ask: Why?, choices: [b, c], default: d }]",
    /default is not one of the choices/,
  ],
  ["questions: [{ key: guard.readOnly, ask: Which? }]", /does not take this answer/],
  ["next: ['{{nmae}}']", /Did you mean name\?/],
  ["questions: [{ key: a, ask: Which one, then? }]", /:2:39 .*"then\?" would be lost/],
  [
    "questions: [{ key: a, ask: Why?, choices: [plain, warm] }]\nfiles: [{ from: note.md.hbs, when: custom.notes.a is wram }]",
    /:3:30 .*is never wram. Did you mean warm\?/,
  ],
  [
    "questions: [{ key: a, ask: Why? }]\nfiles: [{ from: note.md.hbs, when: a }]",
    /write a as custom.notes.a/,
  ],
  ["proseTools: [bash]", /bash is not in tools/],
])("%s is an error with its place", async (line, message) => {
  const app = withModule(`summary: notes\n${line}\n`);
  expect(await add(app)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(app.tree()).toEqual({});
});

test.each([
  [
    "Test.\nRun {{comands.test}}.",
    /note.md.hbs:2:7 {2}comands is not a key. Did you mean commands\?/,
  ],
  ["{{#if commands.tset}}x{{/if}}", /commands.tset is not a key/],
  ["{{#each leads}}{{nmae}}{{/each}}", /nmae is not a key. Did you mean name\?/],
  ["{{#each leads}}{{../nmae}}{{/each}}", /nmae is not a key/],
  ["{{yaml (concat custom.notes.foldr)}}", /Did you mean folder\?/],
  ["One.\n{{#if name}}\n{{#each leads}}{{/each}}\nEnd.\n", /hbs:2:1 .*Add \{\{\/if\}\}/],
  ["One.\n{{#if name}}x{{/each}}", /hbs:2:1 .*by its own name/],
  ["One.\n{{name} and\n", /hbs:2:1 .*each \{\{ has its \}\}/],
  ["{{ymal name}}", /ymal is not a helper. Did you mean yaml\?/],
])("the template %j is an error with its place", async (template, message) => {
  const app = withModule(MANIFEST, { "../team/notes/note.md.hbs": template });
  expect(await add(app)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test.each([
  ["{ notes: { tone: wram } }", 2, /harness.yaml:\d+:20 .*cannot be "wram". Did you mean warm\?/],
  ["{ notes: { tnoe: warm } }", 2, /tnoe is not a key. Did you mean tone\?/],
  ["{ notes: { daily: no } }", 2, /daily must be true or false/],
  ["{ notes: { folder: [a] } }", 2, /folder must be text/],
  ["{ notes: warm }", 2, /notes must be a set of key: value lines/],
  ["{ ntoes: { tone: warm } }", 0, /Warning: .*Did you mean custom.notes\?/],
])("the answer custom: %s is not passed over", async (custom, exit, message) => {
  const app = withModule();
  await add(app);
  app.write(".pi/harness.yaml", `${app.read(".pi/harness.yaml")}custom: ${custom}\n`);
  const { code, stdout, stderr } = await app.cli("update", "--yes");
  expect([code, stdout + stderr]).toEqual([exit, expect.stringMatching(message)]);
});

test("an import of a bundle that the runtime lacks is refused, since it would stop Pi", async () => {
  const app = withModule("summary: notes\nfiles: [{ from: extensions/notes.ts }]\n", {
    "../team/notes/extensions/notes.ts": 'import { once } from "../lib/harness-shard.ts";\n',
  });
  expect((await add(app)).stderr).toContain("Did you mean harness-shared.ts?");
  expect(app.tree()).toEqual({});
});

test("our own modules pass the same check", () => {
  const values = valuesFor({ version: 1, name: "app" }, catalog.modules);
  for (const module of catalog.modules)
    expect(
      () => checkModule(module, shapeOfValues(values, catalog), catalog),
      module.name,
    ).not.toThrow();
});

test.each([
  ["a.on", "a.off"],
  ["not a.none", "not a.on"],
  ["a.word is two words", "a.word is two"],
  ["a.word is not x", "a.word is not 'two words'"],
  ["a.off is false", "a.empty"],
])("%s holds where %s does not", (yes, no) => {
  const values = { a: { on: true, off: false, word: "two words", empty: [] } };
  expect([holds(yes, values), holds(no, values)]).toEqual([true, false]);
});
