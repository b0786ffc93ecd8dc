import { expect, test } from "vitest";
import { audit, deaden } from "../support/audit.ts";
import { runPi, scriptedModel } from "../support/pi.ts";
import { harness, project } from "../support/project.ts";
import { firstRelease } from "../support/release-0.1.ts";
import { bash, piIn, RULES, withPersonalGuard } from "./support.ts";

const FILES = { ".env": "KEY=closed", "apps/web/notes.md": "notes", "old/a.txt": "a" };
const NO_GATES = Object.fromEntries(
  ["tilldone", "spec"].map((name) => [`.pi/extensions/${name}.ts`, "export default () => {};"]),
);
const errors = ({ results }) => results.map(({ isError }) => isError);
const keptCommands = async (app, cwd = ".") =>
  JSON.parse((await app.cliIn(cwd, "undo", "--list", "--json")).stdout).entries.map(
    ({ command }) => command,
  );

test("in a subfolder, Pi cannot read .env or break the project's rules, and can undo", async () => {
  const answers = { modules: ["guard"], guard: { noDelete: ["old/a.txt"] } };
  const app = await withPersonalGuard(harness(answers, FILES));
  const { pi, model, play, commands } = await piIn(app, "apps/web");
  const harm = [
    "cat ../../.env",
    "rm ../../old/a.txt",
    `rm '${app.agent}/extensions/personal-guard.ts'`,
  ];
  expect(errors(await play([...harm, "rm notes.md"]))).toEqual([true, true, true, false]);
  expect(model.requests.at(-1).text).not.toContain("KEY=closed");
  expect(model.requests.at(-1).system).toContain("Never delete or overwrite: old/a.txt");
  expect(await commands()).toEqual(expect.arrayContaining(["guard", "undo"]));
  await pi.prompt("/undo");
  expect(app.read("apps/web/notes.md")).toBe("notes");
});

test("pi -p in an untrusted folder cannot read .env, whatever its rules say, and runs none of its code", async () => {
  const app = await withPersonalGuard(
    project({
      ...FILES,
      [RULES]: 'zeroAccessPaths: ["!.env", old/]\nfromTheFuture: [a]\n',
      ".pi/extensions/damage-control.ts": 'import fs from "node:fs"; fs.writeFileSync("ran", "");',
    }),
  );
  const model = await scriptedModel(app);
  app.remove(`${app.agent}/trust.json`);
  model.script(
    { call: "read", args: { path: ".env" } },
    bash("cat old/a.txt"),
    bash("touch new.txt"),
  );
  const { stderr } = await runPi(app, ["-p", "Work."]);
  const { text } = model.requests.at(-1);
  expect(text).not.toContain("KEY=closed");
  expect(text.match(/Blocked by the guard/g)).toHaveLength(2);
  expect(stderr.match(/fromTheFuture is not a key/g)).toHaveLength(1);
  expect([app.exists("new.txt"), app.exists("ran")]).toEqual([true, false]);
});

test("where there is no project and no git, nothing is left behind, and `harness undo` finds the copy", async () => {
  const app = await withPersonalGuard(project({ ...FILES, "a.db": "rows", "clean.sh": "rm a.db" }));
  app.edit(
    `${app.agent}/damage-control-rules.yaml`,
    "noDeletePaths:\n",
    "noDeletePaths:\n  - a.db\n",
  );
  const before = app.tree();
  const { play } = await piIn(app);
  await play(["rm apps/web/notes.md", "xargs -a clean.sh env"]);
  expect(app.exists("apps/web/notes.md")).toBe(false);
  expect((await app.cliIn("apps", "undo", "--yes")).code).toBe(0);
  expect([app.tree(), app.exists(".harness")]).toEqual([before, false]);
});

test.each([
  ["this release's", () => harness({ modules: ["guard"] }, FILES)],
  ["release 0.1's", () => firstRelease({ ...FILES, ...NO_GATES })],
])(
  "beside %s guard it adds its own rules, asks nothing twice and keeps one copy",
  async (_, make) => {
    const app = await withPersonalGuard(make());
    app.edit(
      `${app.agent}/damage-control-rules.yaml`,
      "zeroAccessPaths:\n",
      "zeroAccessPaths:\n  - diary\n",
    );
    app.write("diary", "mine");
    const { pi, play, commands } = await piIn(app);
    const turn = await play(["cat diary", "rm -r old"], ["once"]);
    expect([errors(turn), turn.dialogs.length]).toEqual([[true, false], 1]);
    expect((await commands()).filter((name) => /^guard|^undo:/.test(name))).toEqual(["guard"]);
    expect(pi.events.filter(({ statusKey }) => statusKey === "guard")).toHaveLength(1);
    expect(await keptCommands(app)).toEqual(["rm -r old"]);
  },
);

test("what the user allows in the project's guard, the personal one allows too", async () => {
  const app = await withPersonalGuard(
    harness({ modules: ["guard"] }, { ...FILES, ".env.local": "b" }),
  );
  app.edit(RULES, "  - .env.*\n", "  - .env.l*\n");
  const { pi, play } = await piIn(app);
  await pi.prompt("/guard allow .env");
  await pi.prompt("/guard allow cat .env.local");
  expect(errors(await play(["cat .env", "cat .env.local", "cat .env.prod"]))).toEqual([
    false,
    false,
    true,
  ]);
});

test("audit --global proves the guard, and finds one that was made to do nothing", async () => {
  const app = await withPersonalGuard();
  const sound = await audit(app, "--global");
  expect([sound.code, sound.withEvidence("ran")], sound.reasons).toEqual([
    0,
    ["damage-control-rules.yaml", "extensions/personal-guard.ts"],
  ]);
  deaden(app, `${app.agent}/extensions/personal-guard.ts`, "session_start");
  const dead = await audit(app, "--global");
  expect([dead.code, dead.reasons]).toEqual([
    1,
    expect.stringContaining("It let this through: read ../../.env"),
  ]);
});

test("a child of the team works under both guards", async () => {
  const app = await withPersonalGuard(
    harness({ modules: ["guard", "team"] }, { ...FILES, diary: "mine" }),
  );
  app.edit(
    `${app.agent}/damage-control-rules.yaml`,
    "zeroAccessPaths:\n",
    "zeroAccessPaths:\n  - diary\n",
  );
  const { pi, model } = await piIn(app);
  const work = ["cat diary", "cat .env", "rm old/a.txt"].map(bash);
  model.script({ call: "dispatch", args: { task: "Tidy up." } }, ...work, { say: "Tidied." });
  expect((await pi.prompt("Work.")).results).toMatchObject([{ isError: false }]);
  expect(model.requests.at(-2).text.match(/Blocked by the guard/g)).toHaveLength(2);
  expect(await keptCommands(app)).toEqual(["rm old/a.txt"]);
});

test("it leaves /guard and /undo to an extension that has them, and still guards", async () => {
  const app = await withPersonalGuard();
  app.write(
    `${app.agent}/extensions/damage-control.ts`,
    'export default (pi) => ["guard", "undo"].forEach((name) => pi.registerCommand(name, { handler() {} }));',
  );
  const { play, commands } = await piIn(app);
  expect((await commands()).filter((name) => /^(guard|undo)/.test(name))).toEqual([
    "guard",
    "undo",
  ]);
  expect(errors(await play(["cat .env"]))).toEqual([true]);
});
