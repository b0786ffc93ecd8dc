import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { shortenWatchdog } from "../support/deadlines.ts";
import { harness, newcomer, project } from "../support/project.ts";
import { RULES, trust, withPersonalGuard } from "./support.ts";

const OWN_RULES = "damage-control-rules.yaml";
const TRACE = { "personal-guard/was-installed": expect.any(String) };
async function decisions(app, cwd, ...commands) {
  const all = [];
  for (const command of commands)
    all.push((await app.cliIn(cwd, "guard", command)).stdout.split(":")[0]);
  return all;
}

test("init and remove with --global touch nothing but the personal guard", async () => {
  const app = newcomer();
  const theirs = {
    "harness.yaml": "routing: {}\n",
    "extensions/damage-control.ts": "// mine",
    "lib/git.ts": "// mine",
  };
  for (const [file, text] of Object.entries(theirs)) app.write(`${app.agent}/${file}`, text);
  await app.cli("init", "--global", "--dry-run");
  expect(app.tree(app.agent)).toEqual(theirs);

  const { files } = JSON.parse((await app.cli("init", "--global", "--yes", "--json")).stdout);
  const written = [...files.map(({ path }) => path), ...Object.keys(theirs)];
  expect(Object.keys(app.tree(app.agent))).toEqual(written.sort());
  expect((await app.cli("update", "--global", "--yes")).stdout).toBe("Nothing to change.\n");
  expect((await app.cli("remove", "--global", "--yes")).code).toBe(0);
  expect([app.tree(app.agent), app.tree()]).toEqual([{ ...theirs, ...TRACE }, {}]);
});

test("an extension that imports a name which is gone is told a command that gets past it", async () => {
  const app = await withPersonalGuard();
  const file = `${app.agent}/extensions/personal-guard.ts`;
  app.write(file, 'export { PersonalSession } from "../lib/harness-personal.ts";');
  const [, command] = /`(init .*)`/.exec((await app.cli("update", "--global", "--yes")).stderr);
  expect((await app.cli(...command.split(" "), "--yes")).code).toBe(0);
  expect(app.read(file)).toContain("startPersonalGuard");
});

test("a bundle that Node keeps across /reload calls for a new start, and no other does", async () => {
  const app = await withPersonalGuard();
  const advice = async (ending) => {
    const file = Object.keys(app.tree(app.agent)).find((one) => one.match(`^lib/.*${ending}$`));
    app.write(`${app.agent}/${file}`, "");
    return (await app.cli("update", "--global", "--yes")).stdout;
  };
  expect(await advice(".mjs")).toContain("start it again");
  expect(await advice(".ts")).toContain("/reload");
});

test("a rules file that was there before survives --force, and one that would lock Pi is refused", async () => {
  const app = newcomer();
  app.write(`${app.agent}/${OWN_RULES}`, "unknown: 1\n");
  expect(await app.cli("init", "--global", "--yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${app.agent}/${OWN_RULES}:1`),
  });
  const theirs = { [OWN_RULES]: "zeroAccessPaths: [diary]\n" };
  app.write(`${app.agent}/${OWN_RULES}`, theirs[OWN_RULES]);
  for (const verb of ["init", "update", "remove"])
    expect((await app.cli(verb, "--global", "--yes", "--force")).code).toBe(0);
  expect(app.tree(app.agent)).toEqual({ ...theirs, ...TRACE });
});

test("update merges a newer template into edited rules, and mends the runtime", async () => {
  const app = await withPersonalGuard();
  const [rules, lock] = [OWN_RULES, "personal-guard.lock"].map((file) => `${app.agent}/${file}`);
  for (const file of [rules, lock]) app.edit(file, "# May only be read.", "# Older words.");
  app.edit(rules, "  - .env\n", "  - .env\n  - diary\n");
  app.write(`${app.agent}/lib/harness-guard-session.ts`, "// lost");
  expect((await audit(app, "--global", "--static")).faults).toEqual({
    "lib/harness-guard-session.ts": "broken",
  });
  await app.cli("update", "--global", "--yes");
  expect(app.read(rules)).toMatch(/- diary[\s\S]*# May only be read/);
  expect(app.read(`${app.agent}/personal-guard/backup/lib/harness-guard-session.ts`)).toBe(
    "// lost",
  );
  expect((await audit(app, "--global", "--static")).faults).toEqual({});
});

test.each([
  ["update --global --yes", "There is no personal guard"],
  ["audit --global", "There is no personal guard"],
  ["init --global --yes --preset full", "Leave out --preset"],
  ["remove plan --global --yes", "Leave out plan"],
  ["update --global --detect --yes", "Leave out --detect"],
  ["init --no-rules --yes", "goes with '--global'"],
  ["remove --yes", "missing required argument"],
])("%s is refused", async (line, words) => {
  const app = newcomer();
  expect(await app.cli(...line.split(" "))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
  expect(app.tree(app.agent)).toEqual({});
});

test("an untrusted project's rules only tighten, and a trusted one's exceptions count", async () => {
  const rules = 'zeroAccessPaths: ["!.env", data/keys]\ndisposablePaths: [old]\n';
  const app = await withPersonalGuard(
    project({ [RULES]: rules, ".env": "a", "old/a": "a", "web/a": "a" }),
  );
  const commands = ["cat ../.env", "rm -r ../old", "cat ../data/keys", "cat data/keys"];
  expect(await decisions(app, "web", ...commands)).toEqual(["block", "ask", "block", "allow"]);
  trust(app);
  expect(await decisions(app, "web", ...commands)).toEqual(["allow", "allow", "block", "allow"]);
});

test.each([
  ["do not parse", "a: [\n"],
  ["have a costly glob", `zeroAccessPaths: ["${"*a".repeat(30)}b"]\n`],
  ["have too many braces", `readOnlyPaths: ["${"{a,b}".repeat(20)}"]\n`],
])("a project's rules that %s give a notice, and the personal ones hold", async (_, rules) => {
  const app = await withPersonalGuard(project({ [RULES]: rules, ".env": "a" }));
  expect(await app.cli("guard", `touch ${"a".repeat(60)}`)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("goes on"),
  });
  expect((await app.cli("guard", "cat .env")).stdout).toMatch(/^block/);
});

test("a project's runaway pattern ends in a question, and lifts no block", async () => {
  const app = await withPersonalGuard(
    project({ [RULES]: "bashToolPatterns: [{ pattern: '(a+)+$' }]" }),
  );
  shortenWatchdog();
  const slow = `echo ${"a".repeat(60)}b`;
  expect(await decisions(app, ".", `touch ${"a".repeat(60)}b`, `${slow}; cat .env`)).toEqual([
    "ask",
    "block",
  ]);
});

test("rules placed in a subfolder do not open the rest of the repository", async () => {
  const app = await withPersonalGuard(
    project({ [`web/${RULES}`]: "readOnlyPaths: [a]", ".env": "a" }),
  );
  await app.git("init");
  expect(await decisions(app, "web", "cat ../.env", "rm ../.git/HEAD")).toEqual(["block", "block"]);
});

test("guard and audit say when a Pi started here would be unguarded, until the personal guard is there", async () => {
  const app = harness({ modules: ["guard"] }, { "web/a": "a" });
  const said = async (cwd) => (await app.cliIn(cwd, "guard", "ls")).stderr;
  expect(await said(".")).toMatch(/unguarded: it does not trust/);
  trust(app);
  expect(await said(".")).toBe("");
  expect(await said("web")).toMatch(/unguarded: it loads .pi\/ only at/);
  expect((await app.cliIn("web", "audit", "--static")).stderr).toContain("unguarded");
  await app.cli("init", "--global", "--yes");
  expect(await said("web")).toBe("");
  expect((await audit(app, "--static")).codes).not.toContain("command-clash");

  app.remove(".pi/extensions");
  app.write(`${app.agent}/settings.json`, '{ "extensions": ["-extensions/personal-guard.ts"] }');
  expect(await said(".")).toMatch(/unguarded: this project has no guard extension/);
});

test("an update that would leave an edited extension of release 0.2 without its runtime writes nothing", async () => {
  const app = await withPersonalGuard();
  app.write(
    `${app.agent}/extensions/personal-guard.ts`,
    'import { PersonalSession } from "../lib/harness-personal.ts";\nexport default (pi) => new PersonalSession(pi);\n',
  );
  app.write(`${app.agent}/lib/harness-personal.ts`, "export class PersonalSession {}\n");
  const before = app.tree(app.agent);
  const { code, stderr } = await app.cli("update", "--global", "--yes");
  expect([code, stderr, app.tree(app.agent)]).toEqual([
    2,
    expect.stringMatching(
      /personal-guard\.ts:1 +PersonalSession is no public name.*startPersonalGuard/,
    ),
    before,
  ]);
});
