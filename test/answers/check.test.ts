import { expect, test } from "vitest";
import { parseAnswers } from "../../src/generate/modules/check-answers.ts";
import { catalog, project } from "../support/project.ts";

const parse = (text) => parseAnswers(text, "a.yaml", catalog);

test.each([
  ["guard:\n  noDelte: [x]", "a.yaml:3:3  guard.noDelte is not a key. Did you mean noDelete?"],
  ["Conventions: [x]", "a.yaml:2:1  Conventions is not a key. Did you mean conventions?"],
  ["modules:\n  - gaurd", "a.yaml:3:5  modules[0] gaurd is not a module. Did you mean guard?"],
  [
    "conventions:\n  - Note: be brief",
    "a.yaml:3:5  conventions[0] must be text. Put it in quotes.",
  ],
  ["conventions: be brief", 'a.yaml:2:1  conventions must be a list. Start each entry with "- ".'],
  ["name: ../up", "a.yaml:2:1  name must be letters"],
  ["name: tree", "a.yaml:2:1  name would be the command /tree, which is taken by Pi"],
  ["name: review", "taken by a prompt"],
  ["prompts: [{ name: lead, body: x }]", "prompts[0].name lead is taken by the team module"],
  ["prompts: [{ name: a/../../b, body: x }]", "prompts[0].name must be letters"],
  ["prompts: [{ name: a }]", "prompts[0].body is missing"],
  ["leads: [{ name: db }, { name: DB }]", "leads[1].name db is taken by an earlier entry"],
  ["skills: [{ name: .., description: x, steps: [x] }]", "skills[0].name must be letters"],
  ["tools: { actions: [{ name: bash, description: x, run: x }] }", "bash is taken by Pi"],
  [
    "tools: { actions: [{ name: a, description: x, parameters: { id: int }, run: 'x {id}' }] }",
    'id cannot be "int"',
  ],
  [
    "tools: { actions: [{ name: a, description: x, parameters: { id: string }, run: x }] }",
    "never uses the parameter id",
  ],
  [
    "tools: { actions: [{ name: a, description: x, parameters: { id: string }, run: 'sh -c {id}' }] }",
    "run puts {id}",
  ],
  ["tools: { views: { 'a b': x } }", "tools.views.a b must be letters"],
  ["routing: { strong: big }", "routing.strong must be provider/id"],
  ["routing: { local: { model: a/b, contextCeiling: 9000 } }", "needs contextWindow"],
  [
    "routing: { local: { model: a/b, contextCeiling: 9000, contextWindow: 8000 } }",
    "must be below contextWindow",
  ],
  [
    "theme:\n  accent: #e0a458",
    "a.yaml:3:11  #e0a458 is taken for a comment, since it starts with #. Put it in quotes.",
  ],
  ["guard:\n  noDelete:\n    - *.db", "a.yaml:4:7"],
  ["guard:\n  noDelete:\n    - !keep.db", "a.yaml:4:7"],
  ["name:\u00a0a\ndescription: b", "a.yaml:2:6  This is a no-break space"],
  ["name: a\nname: b", "a.yaml:3:1  This key is here twice"],
  ["guard:\n\tnoDelete: [x]", "tabs"],
  ["<<<<<<< HEAD\nname: a", "a.yaml:2:1  This is a git conflict marker"],
  ["conventions:\n  -\n  - [x]", "a.yaml:4:5"],
])("%j is refused with its place and fix", (text, message) => {
  expect(() => parse(`version: 1\n${text}\n`)).toThrow(message);
});

test("the version is needed, and a newer one asks for an upgrade", () => {
  expect(() => parse("name: a")).toThrow("Write `version: 1`");
  expect(() => parse("version: 2\nnovelty: 1")).toThrow(/^a.yaml:1:1 .*upgrade create-harness\.$/);
});

test("a file as people save it gives the clean file's answers", () => {
  const clean = parse("version: 1\nname: app\nmodules: [guard]\nconventions: [a]\n");
  const saved =
    "---\r\nversion: 1\r\n\r\nname: App  \r\nmodules: [Guard]\r\nplan:\r\nconventions:\r\n  - a\r\n  -\r\n";
  expect(parse(saved)).toEqual(clean);
  expect(parse(`${saved}---\n`.replaceAll("\r\n", "\r"))).toEqual(clean);
});

const bomb = [
  "version: 1",
  "a0: &a0 [x]",
  ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`),
];

test.each([
  ["a misspelt key", "version: 1\nnmae: x\n", "a.yaml:2:1  nmae is not a key. Did you mean name?"],
  ["over 1 MB", `version: 1\n${"#".repeat(1_100_000)}`, "is over 1 MB"],
  ["runaway aliases", bomb.join("\n"), "Excessive alias count"],
  ["an alias inside itself", "version: 1\ncustom: &a { x: *a }\n", "a.yaml:2"],
  ["UTF-16", Buffer.from("\uFEFFversion: 1\n", "utf16le"), "Save it as UTF-8"],
])("answers with %s exit 2 and nothing is written", async (_name, text, message) => {
  const app = project({ "a.yaml": text });
  const { code, stderr } = await app.cli("--answers", "a.yaml");
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/\nNothing was written.\n$/);
  expect(code).toBe(2);
  expect(Object.keys(app.tree())).toEqual(["a.yaml"]);
});
