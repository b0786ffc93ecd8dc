import { execFileSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { DEFAULT_CLOSED } from "../../src/guard/rules/default-closed.ts";
import { tightest } from "../../src/guard/rules/fail-closed.ts";
import { parseRules } from "../../src/guard/rules/parse-rules.ts";
import { matchPath } from "../../src/guard/rules/paths.ts";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { placeAt } from "../../src/runtime/project/place.ts";
import { rulesReader } from "../../src/runtime/project/rules-reader.ts";
import { yamlValue } from "../../src/shared/input/yaml-value.ts";
import { harness, type Project, project } from "../support/project.ts";
import { sampling } from "../support/sampling.ts";
import { ANSWERS, initialised } from "./reader.support.ts";

function reader(app: Project, file?: string) {
  const read = rulesReader(app.root, yamlValue, file);
  const place = placeAt(app.root, app.root, app.env);
  const covered = (files: string[], key = "zeroAccessPaths") =>
    files.filter((one) => matchPath(read()[key], app.at(one.replace("~", app.home)), place));
  return { read, covered };
}

const many = (count: number) =>
  Array.from({ length: count }, (_, at) => `  - d${at}/*.x\n`).join("");

test("the template closes the paths that broken rules close", () => {
  const text = harness({ modules: ["guard"] }).read(RULES_FILE);
  expect(parseRules(text, yamlValue).zeroAccessPaths).toEqual(DEFAULT_CLOSED);
});

test.each([
  ["a tab", "zeroAccessPaths:\n  - vault/ # ours\n\tx: ["],
  ["CRLF and a BOM", "\uFEFFzeroAccessPaths:\r\n  - 'vault/'\r\n\tx: ["],
  ["an open flow list", 'zeroAccessPaths: [a, "b,c",\n  {vault,safe}/\nreadOnlyPaths: [notes.md]'],
  ["JSON that is cut off", '{"readOnlyPaths":["notes.md"],"zeroAccessPaths":["vault/"'],
  ["an open quote", 'zeroAccessPaths:\n  - "vault/\n  - b\n'],
  ["a path that needs quotes", "zeroAccessPaths:\n  - *.txt\n"],
  ["a misspelt key", "zeroAcessPaths: [vault/]\nnodeletepaths: [notes.md]\n"],
  ["an unknown key", "secretPaths: [vault/]\n"],
  ["no colon", "readOnlyPaths: [notes.md]\nzeroAccessPaths\n  - vault/\n"],
  ["no key", "  - vault/\nreadOnlyPaths: [notes.md]\n"],
  ["no list", "zeroAccessPaths: vault/\n"],
  ["a map for a path", "zeroAccessPaths:\n  - path: vault/\n"],
  ["a key given twice", "zeroAccessPaths: [vault/]\nzeroAccessPaths: [b]\n"],
  ["an alias that holds itself", "zeroAccessPaths: [vault/]\naskBefore: &a [*a]\n"],
  ["an exception", 'zeroAccessPaths: [vault/, "!.env", "!~/.ssh/*", "!vault/k.txt"]\nx: 1\n'],
  ["a costly glob", 'zeroAccessPaths: ["vault/*k*.*t*x*t"]\n'],
  [
    "a conflict",
    "zeroAccessPaths:\n<<<<<<< HEAD\nreadOnlyPaths:\n  - notes.md\n=======\n  - vault/\n>>>>>>> b\n",
  ],
])("rules with %s close their own paths and the defaults from the start", (_, text) => {
  const { read, covered } = reader(project({ [RULES_FILE]: text }));
  const closed = ["vault/k.txt", ".env", "web/.env.local", "~/.ssh/id_rsa", "~/.aws/credentials"];
  expect(read().problem).toMatch(/^\.pi\/damage-control-rules\.yaml:\d+ {2}\S/);
  expect(covered([...closed, "notes.md", ".env.example"])).toEqual(closed);
  expect(read()).toBe(read());
});

test("the template with a typo at its end guards what it did, and no more", async () => {
  const app = await initialised();
  const before = reader(app).read();
  fs.appendFileSync(app.at(RULES_FILE), "\tx: [");
  const { problem, mistake, ...after } = reader(app).read();
  expect([problem, mistake?.line]).toEqual([expect.any(String), expect.any(Number)]);
  expect(after).toEqual(before);
});

test("broken rules keep what was sound a moment ago", () => {
  const app = project({
    [RULES_FILE]:
      "zeroAccessPaths: [a]\nreadOnlyPaths: [b]\naskBefore: [git]\nbashToolPatterns: [{ pattern: x }]",
  });
  const { read, covered } = reader(app);
  read();
  app.write(
    RULES_FILE,
    'zeroAccessPaths: ["!a"]\nreadOnlyPaths: [c, "!b"]\naskBefore: [cloud, no]',
  );
  expect(covered(["a"])).toEqual(["a"]);
  expect(covered(["b", "c"], "readOnlyPaths")).toEqual(["b", "c"]);
  expect(read()).toMatchObject({ askBefore: ["cloud", "git"], bashToolPatterns: [{ regex: /x/ }] });
});

test("joined lists cover all that any of them covers", () => {
  const { root } = project();
  const place = placeAt(root);
  const names = ["a/", "a/b/", "a/b/c", "c", "*"];
  const list = fc.array(fc.constantFrom(...names, ...names.map((name) => `!${name}`)));
  const check = (lists: string[][]) => {
    const joined = tightest([], ...lists);
    for (const file of ["a/x", "a/b/x", "a/b/c", "c", "x"].map((one) => `${root}/${one}`)) {
      if (lists.some((one) => matchPath(one, file, place)))
        expect(matchPath(joined, file, place)).toBeDefined();
    }
  };
  fc.assert(fc.property(fc.array(list, { maxLength: 3 }), check), sampling(100, 7));
});

test.each([
  ["missing", (app: Project) => app.remove(RULES_FILE)],
  ["empty", (app: Project) => app.write(RULES_FILE, "")],
])("rules that are %s close the defaults and the answered paths", async (_, spoil) => {
  const app = await initialised();
  spoil(app);
  const { read, covered } = reader(app);
  expect(covered(["vault/k", "~/.npmrc", "notes.md"])).toEqual(["vault/k", "~/.npmrc"]);
  expect(read()).toBe(read());
});

test.each<[string, (file: string) => void, RegExp]>([
  ["a pipe", (file) => execFileSync("mkfifo", [file]), /cannot be read \(not a plain file\)/],
  ["a device", (file) => fs.symlinkSync("/dev/zero", file), /cannot be read/],
  ["UTF-16", (file) => fs.writeFileSync(file, "zeroAccessPaths: [a]", "utf16le"), /:1 .*UTF-8/],
  [
    "too large",
    (file) => fs.writeFileSync(file, `zeroAccessPaths:\n${many(30_000)}`),
    /:1 .*200 kB/,
  ],
  [
    "too many",
    (file) => fs.writeFileSync(file, `zeroAccessPaths:\n${many(3000)}`),
    /:2002 .*2000 paths/,
  ],
  [
    "braces",
    (file) => fs.writeFileSync(file, `zeroAccessPaths:\n  - a${"{b,c}".repeat(40)}`),
    /:2 .*2000/,
  ],
])("rules that cannot be made out close everything but themselves: %s", (_, make, message) => {
  const app = project({ ".pi/x": "" });
  make(app.at(RULES_FILE));
  const { read, covered } = reader(app);
  expect(read().problem).toMatch(message);
  expect(covered(["notes.md", "~/a", "/etc/a", RULES_FILE])).toEqual(["notes.md", "~/a", "/etc/a"]);
});

test("rules at the limit, and globs with many harmless stars, are sound", () => {
  const text = `zeroAccessPaths:\n${many(1998)}  - "**/*.gen.*/**/*"\n  - a/*/*/*/*/*/*\n`;
  const { read, covered } = reader(project({ [RULES_FILE]: text }));
  expect(read().problem).toBeUndefined();
  expect(covered(["d1997/a.x", "d1998/a.x"])).toEqual(["d1997/a.x"]);
});

test("an edit of the same size is seen at once, and also after the file has long been still", () => {
  const app = project({ [RULES_FILE]: "zeroAccessPaths: [a]" });
  const { read } = reader(app);
  for (const name of "bcdefg") {
    app.write(RULES_FILE, `zeroAccessPaths: [${name}]`);
    expect(read().zeroAccessPaths).toEqual([name]);
  }
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  expect(read()).toBe(read());
  app.write(RULES_FILE, "zeroAccessPaths: [later]");
  expect(read().zeroAccessPaths).toEqual(["later"]);
  clock.mockRestore();
});

test.each([
  ["noAccess", "zeroAccessPaths"],
  ["readOnly", "readOnlyPaths"],
  ["addOnly", "addOnlyPaths"],
  ["noDelete", "noDeletePaths"],
])("a path under guard.%s holds at once, as it does after update", async (answer, key) => {
  const app = await initialised("{}");
  const { read, covered } = reader(app);
  expect(covered(["new/a"], key)).toEqual([]);
  app.edit(ANSWERS, /^guard:.*/m, `guard:\n  ${answer}: [new/, "!new/open"]`);
  expect(covered(["new/a", "new/open"], key)).toEqual(["new/a"]);
  const before = read();
  await app.cli("update", "--yes");
  expect(read()).toEqual(before);
});

test("an answered path that the user took out of the rules, or made an exception to, stays open", async () => {
  const app = await initialised("{ noAccess: [vault/, safe/] }");
  app.edit(RULES_FILE, "  - vault/\n  - safe/\n", '  - safe/\n  - "!safe/open"\n');
  app.write(ANSWERS, "version: 1\nguard: { noAccess: [new/, vault/, safe/] }\n");
  const files = ["vault/a", "safe/open", "safe/a", "new/a"];
  expect(reader(app).covered(files)).toEqual(["safe/a", "new/a"]);
});

test("answers that do not parse open nothing, and block nothing else", async () => {
  const app = await initialised();
  const running = reader(app);
  app.write(ANSWERS, "version: 1\nguard: { noAccess: [first/] }\n");
  running.read();
  app.write(
    ANSWERS,
    'conventions:\n  - src\nguard:\n  noAccess:\n    - new/\n    - "!.env"\n\tx: [\n',
  );
  const files = ["first/a", "new/a", ".env", "vault/a"];
  expect(running.covered([...files, "src/a"])).toEqual(files);
  expect(reader(app).covered(files)).toEqual(files.slice(1));
  expect(running.read().problem).toBeUndefined();
});

test("a rules file of another name has no answers", () => {
  const app = project({
    "own.yaml": "zeroAccessPaths: [a]",
    [ANSWERS]: "guard: { noAccess: [b] }",
  });
  expect(reader(app, "own.yaml").read().zeroAccessPaths).toEqual(["a"]);
});

test("too many paths in the answers are refused by the guard, update and audit", async () => {
  const app = await initialised();
  app.write(ANSWERS, `version: 1\nmodules: [guard]\nguard:\n noAccess:\n${many(30_000)}`);
  expect((await app.cli("guard", "cat d29999/a.x")).stdout).toMatch(/^block/);
  expect(reader(app).read().problem).toMatch(/^\.pi\/harness\.yaml:\d+ .*2000 paths/);
  expect((await app.cli("update", "--yes")).stderr).toMatch(
    /harness\.yaml:\d+:\d+ +guard is too large/,
  );
  expect((await app.cli("audit", "--static")).stdout).toContain("guard is too large");
});

test("audit refuses 30,000 globs in the rules", async () => {
  const app = await initialised();
  app.edit(RULES_FILE, "zeroAccessPaths:\n", `$&${many(30_000)}`);
  const { code, stdout } = await app.cli("audit", "--static");
  expect([code, stdout]).toEqual([1, expect.stringContaining("larger than 200 kB")]);
});
