// What `git add -A` takes of a harness, by the real git.
import fc from "fast-check";
import { expect, test } from "vitest";
import { gitIgnores } from "../../src/generate/project/git-ignores.ts";
import { generated } from "../support/pipeline.ts";
import { project } from "../support/project.ts";

const RULES = ".pi/damage-control-rules.yaml";
const GUARD = ".pi/extensions/damage-control.ts";

/** A harness written before `git init`. */
async function repository(files, answers = {}) {
  const app = await generated(answers, files);
  await app.git("init", "-q");
  const dropped = async () => {
    const listed = await app.git("ls-files", "--others", "--ignored", "--exclude-standard");
    return listed.split("\n").filter((file) => /^(\.pi\/|PLAN)/.test(file));
  };
  const warned = async () => (await app.preview()).warnings.map(({ message }) => message);
  return { ...app, dropped, warned };
}

async function cloneOf(app) {
  await app.git("add", "-A");
  await app.git("commit", "-qm", "Add the harness");
  const clone = project();
  await clone.git("clone", "-q", app.root, ".");
  return clone;
}

const json = async (app, ...args) => JSON.parse((await app.cli(...args, "--json")).stdout);
const actions = ({ files }) =>
  files.filter(({ action }) => action !== "unchanged").map(({ path, action }) => [path, action]);

test.each([
  "lib/\n",
  "\uFEFFlib/\r\n\r\nSKILL.md\r\n",
  "app-*\n*.lock\nsettings.json\n",
  "skills\nSKILL.md\n*.mjs\n**/agents/**\n",
  "*\n!*/\n!*.md\n",
  ".*\n!.pi\nlib\n",
  "LIB/\n",
  ".pi/lib/\n.pi/*.yaml\n!.pi/harness.yaml\n",
])("git takes the whole harness despite %j", async (rules) => {
  const app = await repository({ ".gitignore": rules, "package.json": "{}" });
  await app.git("config", "core.ignoreCase", "true");
  expect(await app.dropped()).toEqual([]);
  expect(await app.preview()).toMatchObject({ warnings: [] });
  expect((await app.update()).actions).toEqual({});
});

test("a line goes when the rule behind it does", async () => {
  const app = await repository({ ".gitignore": "lib/\n" });
  expect(app.read(".pi/.gitignore")).toContain("\n!/lib/\n");
  app.write(".gitignore", "dist/\n");
  await app.update();
  expect(app.read(".pi/.gitignore")).not.toContain("lib");
});

test("a package of a monorepo heeds the rules above it", async () => {
  const app = project({ ".gitignore": "lib/\n", "web/.gitignore": "themes\n" });
  await app.git("init", "-q");
  await app.cli("init", "web", "--yes");
  expect(app.exists("web/.pi/harness.lock")).toBe(true);
  expect(await app.git("ls-files", "--others", "--ignored", "--exclude-standard")).toBe("");
});

test.each([".pi", ".pi/*", ".*", "/.pi/**"])("%s is warned of and left alone", async (rule) => {
  const app = await repository({ ".gitignore": `lib/\n${rule}\n` });
  expect(app.exists(".pi/.gitignore")).toBe(false);
  expect(await app.warned()).toEqual([expect.stringContaining(".gitignore keeps .pi/ out of git")]);
  app.remove(".pi/settings.json");
  expect((await app.update()).actions).toEqual({ ".pi/settings.json": "absent" });
});

test("a rule that names a file in .pi/ is kept, unless the guard needs the file", async () => {
  const app = await repository({ ".gitignore": `.pi/settings.json\n${RULES}\n` });
  expect(await app.dropped()).toEqual([".pi/settings.json"]);
  expect(await app.warned()).toEqual([expect.stringContaining("keeps .pi/settings.json out")]);
});

test("of an ignored extensions folder, only the guard comes back", async () => {
  const mine = ".pi/extensions/private.ts";
  const app = await repository({ ".gitignore": ".pi/extensions/\n", [mine]: "" });
  expect(await app.dropped()).toContain(mine);
  expect(await app.dropped()).not.toContain(GUARD);
});

test("what a user's own extension imports comes back too", async () => {
  const app = await repository({
    ".gitignore": "build/\n",
    ".pi/extensions/mine/index.ts": 'export { default } from "./build/main.js";',
    ".pi/extensions/mine/build/main.js": "export default () => {};",
  });
  expect(await app.dropped()).toEqual([]);
});

test("exceptions to .pi/* bring along what they need, and no more", async () => {
  const prompts = await repository({ ".gitignore": ".pi/*\n!.pi/prompts/\n" });
  expect(prompts.exists(".pi/.gitignore")).toBe(false);
  const code = await repository(
    { ".gitignore": ".pi/*\n!.pi/extensions/\n" },
    { modules: ["guard"] },
  );
  const dropped = await code.dropped();
  expect(dropped).toContain(".pi/harness.yaml");
  expect(dropped).not.toContain(RULES);
  expect(dropped.filter((file) => /lib\/.*(guard|unbash).*(ts|mjs)$/.test(file))).toEqual([]);
});

test("personal rules are answered too, and a teammate's update leaves that answer", async () => {
  const app = await repository({});
  app.write(".git/info/exclude", "themes/\n");
  app.write(`${app.home}/mine`, "lib/\n");
  await app.git("config", "--global", "core.excludesFile", "~/mine");
  expect(await app.dropped()).not.toEqual([]);
  await app.cli("update", "--yes");
  expect(await app.dropped()).toEqual([]);

  const clone = await cloneOf(app);
  expect(actions(await json(clone, "update", "--yes"))).toEqual([]);
  clone.write(".git/info/exclude", ".pi\n");
  expect(actions(await json(clone, "update", "--yes"))).toEqual([]);
});

test("in a clone, what git ignores is neither missing nor deleted", async () => {
  const app = await repository({ ".gitignore": "PLAN.md\n.pi/settings.json\n" });
  expect((await app.warned()).join()).toContain(".gitignore keeps PLAN.md out of git");
  const clone = await cloneOf(app);
  expect(clone.exists("PLAN.md")).toBe(false);
  expect(actions(await json(clone, "update", "--yes"))).toEqual([]);
  const { files } = await json(clone, "audit", "--static");
  expect(files.filter(({ status }) => status === "missing")).toEqual([]);
});

test("update writes what a rule kept from a clone by accident", async () => {
  const app = await repository({ ".gitignore": "SKILL.md\n" });
  app.remove(".pi/.gitignore");
  const [skill] = await app.dropped();
  const clone = await cloneOf(app);
  await clone.cli("update", "--yes");
  expect(clone.read(skill)).toBe(app.read(skill));
  expect(await clone.git("status", "--short", "-uall")).toContain(skill);
});

test("we read ignore rules as git does", async () => {
  const paths = ["a/b/c.ts", "a/b/d.md", "a/c.ts", "a/lib/b/c.ts", "b/a", "c.ts"];
  const app = project(Object.fromEntries(paths.map((file) => [file, ""])));
  await app.git("init", "-q");
  await app.git("config", "core.ignoreCase", "false");
  const patterns = "a /a b/ lib *.ts * */ a/* a/** **/b /b/c.ts C.ts".split(" ");
  const rules = fc.array(fc.constantFrom(...patterns.flatMap((one) => [one, `!${one}`])), {
    maxLength: 3,
  });
  for (const lists of fc.sample(fc.tuple(rules, rules, rules), { seed: 1, numRuns: 100 })) {
    [".gitignore", "a/.gitignore", ".git/info/exclude"].forEach((file, index) => {
      app.write(file, lists[index].join("\n"));
    });
    const { stdout } = await app.run("git", ["check-ignore", ...paths]);
    expect(paths.filter(gitIgnores(app.root)), JSON.stringify(lists)).toEqual(
      stdout.split("\n").filter(Boolean),
    );
  }
});
