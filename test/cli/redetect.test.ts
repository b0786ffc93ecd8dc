import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/project.ts";
import { firstRelease } from "../support/release-0.1.ts";

const ANSWERS = ".pi/harness.yaml";
const RULES = ".pi/damage-control-rules.yaml";

const GROWN = {
  "package.json": JSON.stringify({
    scripts: { test: "vitest run", lint: "eslint .", typecheck: "tsc" },
  }),
  "package-lock.json": "{}",
  "migrations/001_users.sql": "create table users (id int);",
  "README.md": "- `server/`: Takes orders\n- `web/`: Shows the shop\n",
  "server/a.ts": "",
  "server/b.ts": "",
  "server/c.ts": "",
  "web/a.ts": "",
  "web/b.ts": "",
  "web/c.ts": "",
};

/** A harness made from these answers in an empty project, which then gets its code. */
async function grown(answers = "") {
  const app = project({ [ANSWERS]: `version: 1\nname: shop\n${answers}` });
  expect((await app.cli("update", "--yes")).code).toBe(0);
  for (const [file, text] of Object.entries(GROWN)) app.write(file, text);
  async function detect(flag = "--yes") {
    const { stdout, stderr } = await app.cli("update", "--detect", "--json", flag);
    expect(stderr).toBe("");
    return JSON.parse(stdout)
      .found.map(({ key, value }) => `${key} ${value}`)
      .join("\n");
  }
  return { ...app, detect, answers: () => parse(app.read(ANSWERS)) };
}

test("what is new is shown with its source and written, and twice is the same as once", async () => {
  const app = await grown();
  const { code, stdout } = await app.cli("update", "--detect", "--yes");
  expect(code).toBe(0);
  expect(stdout).toMatch(/Typecheck +npm run typecheck +package\.json/);
  expect(stdout).toMatch(/Lead +web: web\/ +\S/);
  expect(app.answers().guard).toEqual({
    addOnly: ["migrations/"],
    readOnly: ["package-lock.json"],
  });
  expect(app.answers().leads.map(({ name }) => name)).toEqual(["db", "server", "web"]);
  expect(app.read(".pi/agents/expertise/web-lead.md")).toContain("Shows the shop");
  expect(app.read(".pi/agents/verifier.md")).toContain("typecheck: npm run typecheck");

  const once = app.tree();
  expect((await app.cli("update", "--detect", "--yes")).stdout).toContain("Nothing new was found.");
  expect(app.tree()).toEqual(once);
});

test("the three leads of a harness that names none stay, also when others join them", async () => {
  const app = await grown("leads: [{ name: code }, { name: tests }, { name: docs }]\n");
  // That wrote the files and the lock which 0.2 wrote for no answer.
  app.edit(ANSWERS, /^leads:.*\n/m, "");
  const leads = () => Object.keys(app.tree(".pi/agents/expertise")).sort();
  const before = leads();
  expect(before).toHaveLength(3);
  expect((await app.cli("update", "--yes")).code).toBe(0);
  expect(leads()).toEqual(before);
  await app.detect();
  await app.cli("update", "--yes");
  expect(leads()).toEqual(expect.arrayContaining([...before, "web-lead.md"]));
});

test("a lead that is still a placeholder gets its facts, and keeps what was added to its file", async () => {
  const app = await grown("leads: [{ name: web, owns: [web/] }]\n");
  const file = ".pi/agents/expertise/web-lead.md";
  app.edit(file, "# The web lead", "# Ours");
  await app.detect();
  expect(app.read(file)).toMatch(
    /^# Ours[\s\S]*## Lessons\n\n- `web\/`: Shows the shop\. \(README\.md\)\n$/,
  );
  expect(await app.detect()).toBe("");
});

test("what a guide has come to forbid is proposed with its line, and only once", async () => {
  const app = await grown();
  app.write("AGENTS.md", "# Rules\nNever run `npm run lint`.\n");
  expect(await app.detect()).toContain("guard.askCommands npm run lint *");
  expect((await app.cli("guard", "npm run lint")).stdout).toContain("AGENTS.md:2");
  expect(await app.detect()).toBe("");
});

test("a plain update and a dry run write nothing that was found", async () => {
  const app = await grown();
  const answers = app.read(ANSWERS);
  expect((await app.cli("update", "--yes")).code).toBe(0);
  expect(app.read(ANSWERS)).toBe(answers);
  const before = app.tree();
  expect(await app.detect("--dry-run")).toContain("commands.test npm test");
  expect(app.tree()).toEqual(before);
});

test("the user's commands, rules, leads and comments all stay", async () => {
  const lines = [
    "commands:",
    "  test: ./check # needs the database",
    "# Ask before changing these.",
    "guard:",
    "  readOnly:",
    "    - migrations # for now",
    "  noDelete:",
    '    - "*-lock.json"',
    "  denyCommands:",
    "    - git push *",
    "leads:",
    "  - name: billing # the hard part",
    "    owns:",
    "      - server/billing/",
  ];
  const app = await grown(`${lines.join("\n")}\n`);
  const before = app.answers();
  await app.detect();
  expect(app.answers()).toMatchObject({
    commands: { test: "./check", lint: "npm run lint" },
    leads: [...before.leads, { name: "db" }, { name: "web", owns: ["web/"] }],
  });
  expect(app.answers().guard).toEqual(before.guard);
  expect(app.read(ANSWERS).split("\n")).toEqual(expect.arrayContaining(lines));
});

test("a path in the rules file and a lead in an expertise file count as the user's too", async () => {
  const app = await grown();
  expect(await app.detect("--dry-run")).toMatch(/leads server.*leads web.*addOnly migrations/s);
  app.edit(RULES, "noDeletePaths:\n", "noDeletePaths:\n  - migrations/\n");
  app.write(".pi/agents/expertise/ui-lead.md", "# UI\r\n\r\n## Owns\r\n\r\n- `web/`\r\n");
  app.write(".pi/agents/expertise/server-lead.md", "# Mine\n");
  expect(await app.detect()).not.toMatch(/leads (server|web)|migrations/);
});

test("what is declined, an empty list and a module that is off get no proposals", async () => {
  const declined = await grown("declined: [commands.lint, migrations/]\nleads: []\n");
  const found = await declined.detect();
  expect(found).toContain("package-lock.json");
  expect(found).not.toMatch(/commands\.lint|migrations|leads/);
  const bare = await grown("modules: [conventions]\n");
  expect(await bare.detect()).not.toMatch(/guard|leads/);
});

test("exceptions come only with the path that they are taken out of", async () => {
  const app = await grown();
  app.write(".gitignore", "*.db\n");
  expect(await app.detect("--dry-run")).toMatch(/noDelete \*\.db\n.*noDelete !/);
  app.write(ANSWERS, `${app.read(ANSWERS)}declined: ["*.db"]\n`);
  expect(await app.detect()).not.toContain("noDelete");
});

test("rules that cannot be read stop it, and nothing is written", async () => {
  const app = await grown();
  app.write(RULES, "readOnlyPaths: [");
  const before = app.tree();
  expect(await app.cli("update", "--detect", "--yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(RULES),
  });
  expect(app.tree()).toEqual(before);
});

test("a harness of release 0.1 takes what is new without a conflict", async () => {
  const app = firstRelease(GROWN);
  const { code, actions } = await app.update("--detect");
  expect(code).toBe(0);
  expect(actions[".pi/skills/add-feature/SKILL.md"]).toBe("update");
  expect(app.read(".pi/skills/add-feature/SKILL.md")).toContain("`migrations/`");
});
