import fs from "node:fs";
import { expect, test } from "vitest";
import { relativeImports } from "../../src/generate/render/imports.ts";
import { inPackage } from "../../src/shared/package.ts";
import { audit } from "../support/audit.ts";
import { newcomer, type Project, project } from "../support/project.ts";
import { actionOf, EXTENSION, INIT, inAgent, installed } from "./alongside.support.ts";

const LOCK = "personal-guard.lock";
const OWN_RULES = "damage-control-rules.yaml";
const linesOn = (stdout: string) => stdout.match(/^.*personal guard.*$/gm) ?? [];

/** As if an older release had written it, with another first line in the extension. */
function makeOlder(app: Project) {
  const [first = ""] = app.read(inAgent(app, EXTENSION)).split("\n");
  for (const file of [EXTENSION, LOCK]) app.edit(inAgent(app, file), first, "// Older words.");
  app.edit(inAgent(app, LOCK), /^release: .*/m, "release: 0.2.0");
}

test("init installs the personal guard with no rules, and says so once, with the way to remove it", async () => {
  const app = newcomer();
  const { stdout } = await app.cli(...INIT);
  expect(linesOn(stdout)).toEqual([expect.stringMatching(/~\/\.pi\/agent.*remove --global$/)]);
  expect(stdout).toContain("or in any folder below it");
  const tree = app.tree(app.agent);
  expect(tree).not.toHaveProperty([OWN_RULES]);
  expect(tree[LOCK]).not.toContain(`\n  .pi/${OWN_RULES}`);
  const imported = Object.entries(tree).flatMap(([file, text]) => relativeImports(file, text));
  expect(Object.keys(tree)).toEqual(expect.arrayContaining([EXTENSION, ...imported]));

  const changed = fs.statSync(app.agent).mtimeMs;
  expect((await app.cli("update", "--yes")).stdout).toBe("Nothing to change.\n");
  const { warnings, personalGuard } = JSON.parse((await app.cli("../b", "--yes", "--json")).stdout);
  expect([warnings, personalGuard]).toEqual([[], { action: "current", folder: app.agent }]);
  expect(fs.statSync(app.agent).mtimeMs).toBe(changed);
});

test("it comes from the CLI's own code, and never from the project's", async () => {
  const app = newcomer();
  await app.cli(...INIT, "--no-global");
  app.write(".pi/lib/harness-guard-session.ts", "// theirs");
  expect(await actionOf(app, "update", "--detect")).toBe("installed");
  expect(app.read(inAgent(app, "lib/harness-guard-session.ts"))).toBe(
    app.read(inPackage("dist/lib/harness-guard-session.ts")),
  );
});

test.each<[string, string[], Record<string, string>]>([
  ["--no-global", [...INIT, "--no-global"], {}],
  ["CI", INIT, { CI: "true" }],
  ["no guard module", ["--yes", "--modules", "plan"], {}],
  ["add", ["add", "guard", "--yes"], {}],
  ["no agent folder", INIT, { PI_CODING_AGENT_DIR: "~/elsewhere" }],
])("with %s, nothing is written outside the project", async (_, args, env) => {
  const app = newcomer();
  Object.assign(app.env, env);
  const { code, stdout } = await app.cli(...args);
  expect([code, linesOn(stdout), app.tree(app.home)]).toEqual([0, [], {}]);
});

test.each<[string, (app: Project) => unknown]>([
  ["remove --global", (app) => app.cli("remove", "--global", "--yes")],
  ["deleting the extension", (app) => app.remove(inAgent(app, EXTENSION))],
  ["deleting the lock too", (app) => [EXTENSION, LOCK].map((one) => app.remove(inAgent(app, one)))],
])("a removal by %s is remembered, until the user asks again", async (_, remove) => {
  const app = await installed();
  await remove(app);
  const before = app.tree(app.agent);
  expect([await actionOf(app, "update"), await actionOf(app, "../b")]).toEqual([
    "declined",
    "declined",
  ]);
  expect(app.tree(app.agent)).toEqual(before);
  await app.cli("init", "--global", "--no-rules", "--yes");
  expect([await actionOf(app, "update"), app.exists(inAgent(app, OWN_RULES))]).toEqual([
    "current",
    false,
  ]);
});

test("a dry run says that it would be installed, and writes nothing", async () => {
  const app = newcomer();
  const { stdout } = await app.cli(...INIT, "--dry-run");
  expect(linesOn(stdout)).toEqual([expect.stringMatching(/^It would install.*--no-global/)]);
  expect([await actionOf(app, ...INIT, "--dry-run"), fs.readdirSync(app.agent)]).toEqual([
    "installed",
    [],
  ]);
});

test("a teammate's command changes nothing in the project", async () => {
  const app = newcomer(project({ "a.txt": "a" }));
  const { stdout } = await app.cli("init", "--global", "--no-rules", "--yes");
  expect(stdout).toContain("every repository that has a harness");
  expect([app.tree(), app.exists(inAgent(app, EXTENSION))]).toEqual([{ "a.txt": "a" }, true]);
});

test("an older one is updated and keeps its edits, but not with --no-global", async () => {
  const app = await installed();
  makeOlder(app);
  fs.appendFileSync(inAgent(app, EXTENSION), "// Mine.\n");
  app.write(inAgent(app, "lib/harness-guard-session.ts"), "// Mine too.");
  expect(await actionOf(app, "update", "--detect", "--no-global")).toBe("declined");
  const { stdout } = await app.cli("update", "--yes");
  expect(linesOn(stdout)).toEqual([expect.stringMatching(/^Updated.*backup.*remove --global$/)]);
  const tree = app.tree(app.agent);
  expect(tree[EXTENSION]).toMatch(/^(?!\/\/ Older)[\s\S]*Mine\.\n$/);
  expect(tree["personal-guard/backup/lib/harness-guard-session.ts"]).toBe("// Mine too.");
  expect(await actionOf(app, "update")).toBe("current");
});

test("a lost part of the runtime comes back", async () => {
  const app = await installed();
  const before = app.tree(app.agent);
  app.remove(inAgent(app, "lib/harness-guard.ts"));
  expect([await actionOf(app, "update"), app.tree(app.agent)]).toEqual(["updated", before]);
});

test("a newer one is left as it is", async () => {
  const app = await installed();
  app.edit(inAgent(app, LOCK), /^version: .*\nrelease: .*/m, "version: 9\nrelease: 0.10.0");
  app.write(inAgent(app, "lib/harness-guard-session.ts"), "// newer");
  const before = app.tree(app.agent);
  expect([await actionOf(app, "update"), app.tree(app.agent)]).toEqual(["newer", before]);
});

test.each<[string, (app: Project) => unknown, string]>([
  ["a foreign extension", (app) => app.write(inAgent(app, EXTENSION), "// mine"), "is your own"],
  ["foreign rules", (app) => app.write(inAgent(app, OWN_RULES), "a: 1"), "in every folder"],
  ["a file for a folder", (app) => app.write(inAgent(app, "lib"), "mine"), "lib"],
  ["a folder that takes no write", (app) => app.write(inAgent(app, ".pi"), ""), ".pi"],
  [
    "an edit that conflicts",
    async (app) => {
      makeOlder(await installed(app));
      app.edit(inAgent(app, EXTENSION), "Older", "My");
    },
    "update --global",
  ],
])("%s costs one line, and the project's command succeeds", async (_, obstruct, words) => {
  const app = newcomer();
  await obstruct(app);
  const before = app.tree(app.agent);
  const { code, stdout, stderr } = await app.cli(...INIT);
  expect([code, stderr, linesOn(stdout)]).toEqual([0, "", [expect.stringContaining(words)]]);
  expect([app.exists(`.pi/${OWN_RULES}`), app.tree(app.agent)]).toEqual([true, before]);
  expect(await actionOf(app, "update")).toBe("failed");
});

test("init --global adds the rules on top, and each update keeps the form that is there", async () => {
  const app = await installed();
  const formAfterUpdates = async () => {
    for (const flags of [[], ["--global"]]) {
      makeOlder(app);
      expect((await app.cli("update", "--yes", ...flags)).code).toBe(0);
    }
    const { faults, files } = await audit(app, "--global", "--static");
    expect(faults).toEqual({});
    expect(files.some(({ path }) => path === OWN_RULES)).toBe(app.exists(inAgent(app, OWN_RULES)));
    return app.exists(inAgent(app, OWN_RULES));
  };
  expect(await formAfterUpdates()).toBe(false);
  await app.cli("init", "--global", "--yes");
  expect(await formAfterUpdates()).toBe(true);
  app.remove(inAgent(app, OWN_RULES));
  await app.cli("init", "--global", "--no-rules", "--yes");
  expect(await formAfterUpdates()).toBe(false);
});

test("with no personal rules, harness guard gives the project's answer from a subfolder", async () => {
  const app = await installed(newcomer(project({ "web/a": "a", ".env": "a" })));
  const answer = async (command: string) => {
    const { stdout, stderr } = await app.cliIn("web", "guard", command);
    return stdout.split(":")[0] + (stderr.match(/unguarded/) ?? "");
  };
  expect([await answer("cat ../.env"), await answer("touch b")]).toEqual(["block", "allow"]);
});

test("several projects may be written at once", async () => {
  const app = newcomer();
  const actions = await Promise.all(
    ["a", "b", "c"].map((dir) => actionOf(app, ...INIT, `../${dir}`)),
  );
  expect(actions.sort()).toEqual(["current", "current", "installed"]);
});
