// A team's module, which says all of itself in its manifest.
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { CLI, project } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";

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

test("the interview asks its questions, and keeps the answers", async () => {
  const app = withModule();
  await app.cli("--yes", "--modules", "conventions");
  const screen = terminal(app, [process.execPath, CLI, "add", "notes", "--from", "../team"]);
  for (const [question, ...keys] of [
    ["Where do notes go?", "/", "Enter"],
    ["Which tone?", "Down", "Enter"],
    ["A daily note too?", "y"],
    ["Write these files?", "y"],
  ]) {
    await screen.see(question);
    screen.press(...keys);
  }
  expect(await screen.see("[exit 0]")).toContain("Type /note to write in notes/.");
  expect(app.read(".pi/prompts/daily.md")).toBe("Write a warm note in notes/.\n");
  expect(app.read(".pi/harness.yaml")).toContain("tone: warm");
});

test("the guard takes a module's word that a tool has only prose, and for no other tool", async () => {
  const tools = `export default (pi) => { for (const name of ["jot", "open"])
    pi.registerTool({ name, description: name, parameters: { type: "object" }, execute: async () => ({ content: [] }) }); };`;
  const app = withModule(
    "summary: notes\ntools: [jot, open]\nproseTools: [jot]\nfiles: [{ from: extensions/notes.ts }]\n",
    { "../team/notes/extensions/notes.ts": tools },
  );
  await add(app, "guard");
  const { pi, model } = await startPi(app);
  model.script(...["jot", "open"].map((call) => ({ call, args: { subject: ".env" } })));
  expect((await pi.prompt("Go.")).results.map(({ isError }) => isError)).toEqual([false, true]);
});

test("audit holds a module's extension to the role that its manifest gives", async () => {
  const app = withModule(
    "summary: notes\nrole: { name: injector, file: NOTES.md }\nfiles: [{ from: extensions/notes.ts }, { from: note.md.hbs, to: NOTES.md }]\n",
    {
      "../team/notes/extensions/notes.ts":
        'export default (pi) => pi.on("context", () => undefined);',
    },
  );
  await add(app);
  const report = await audit(app, "--approve");
  expect(report.file(".pi/extensions/notes.ts")).toMatchObject({
    status: "broken",
    code: "probe-failed",
  });
});
