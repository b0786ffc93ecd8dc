import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { OWN_PATTERNS } from "../../src/guard/judge/patterns.ts";
import { hurryDeadlines } from "../support/deadlines.ts";
import { fixture, harness, project } from "../support/project.ts";
import * as guard from "./engine.ts";
import { readCases, writeFixture } from "./fixture.ts";

const guarded = fixture(({ root }) => writeFixture(root));

function judged(rulesText?: string) {
  const app = guarded();
  if (rulesText) app.write(guard.RULES_FILE, rulesText);
  const place = guard.placeAt(app.root, app.root, { HOME: app.home });
  const rules = guard.rulesReader(app.root, parse)();
  const verdict = (command) => guard.judgeCommand(command, rules, place);
  return {
    app,
    place,
    rules,
    verdict,
    decide: (command) => verdict(command).decision,
    tool: (toolName, input) => guard.judgeCall({ toolName, input }, rules, place).decision,
    activity: (command) => guard.activityOf({ toolName: "bash", input: { command } }, place),
  };
}

test("every listed command gets its decision, and judging changes nothing on disk", () => {
  const { app, verdict } = judged();
  const before = app.tree();
  const wrong = readCases().flatMap(({ command, label, accepted }) => {
    const { decision, reason } = verdict(command);
    return accepted.includes(decision) ? [] : [{ command, label, decision, reason }];
  });
  expect(wrong).toEqual([]);
  expect(app.tree()).toEqual(before);
});

test.each([
  ["a megabyte long", `echo ${"a ".repeat(500_000)}`],
  ["nested 10,000 deep", `${"$(".repeat(10_000)}ls${")".repeat(10_000)}`],
  ["never closed", "echo $(".repeat(10_000)],
  ["endlessly recursive", "f() { f; }; f"],
  ["an endless trap", `t='trap "$t" EXIT'; trap "$t" EXIT`],
  ["a brace bomb", `echo ${"{a,b}".repeat(40)}`],
  ["a doubling variable", `a=x; ${"a=$a$a; ".repeat(60)}`],
  [
    "a loop of a hundred million rounds",
    `${"for a in {1..100}; do ".repeat(4)}:${"; done".repeat(4)}`,
  ],
  ["a search that backtracks", `echo ${"a".repeat(60)}b | grep -E '(a+)+$'`],
  ["a trim that backtracks", `a=${"a".repeat(200)}; echo \${a##${"*a".repeat(12)}b}`],
])("a command that is %s asks", (_, command) => {
  const { decide } = judged();
  hurryDeadlines();
  expect(decide(command)).toBe("ask");
});

test("a pattern that runs away asks", () => {
  const { verdict } = judged("bashToolPatterns:\n  - { pattern: '(a+)+$', reason: slow }\n");
  hurryDeadlines();
  expect(verdict(`touch ${"a".repeat(60)}b`)).toMatchObject({
    decision: "ask",
    reason: expect.stringMatching(/^it takes too long to check\./),
  });
});

test("the patterns that run with no watchdog are those of the default rules", () => {
  expect(judged().rules.bashToolPatterns.map(({ regex }) => regex.source)).toEqual([
    ...OWN_PATTERNS,
  ]);
});

test("find sees a file that came after its last look", async () => {
  const { app, decide } = judged();
  // A listing is kept only once its folders have stood still for a moment.
  await new Promise((done) => setTimeout(done, 100));
  expect(decide("find old -name '*.db' -delete")).toBe("allow");
  app.write("old/stash.db", "");
  expect(decide("find old -name '*.db' -delete")).toBe("block");
});

test("a guarded file deep in a large project is still not deleted unasked", () => {
  const { app, decide } = judged();
  for (let n = 0; n < 600; n++) app.write(`big/${n}.txt`, "");
  app.write("big/z/y/stash.db", "");
  expect(
    ["find big -name '*.db' -delete", "rm -r big", "find big -name '*.pyc' -delete"].map(decide),
  ).toEqual(["ask", "ask", "allow"]);
});

test("Python's caches can be cleared inside a read-only folder", () => {
  const { app, decide } = judged();
  app.write("migrations/__pycache__/a.pyc", "");
  expect(decide("find . -name __pycache__ -exec rm -rf {} +")).toBe("allow");
});

test.each([
  ["a.db", "x/y/a.db", "x/aa.db"],
  ["./a.db", "a.db", "x/a.db"],
  ["x/*.db", "x/.a.db", "y/x/a.db"],
  ["x/**/a", "x/a", "y/a"],
  ["logs/", "x/logs/a/b", "x/logs2"],
  ["*.{pem,key}", "x/a.key", "../a.key"],
  ["app/[id].ts", "app/[id].ts", "app/x.ts"],
  ["a (1)+.txt", "a (1)+.txt", "a 11.txt"],
  ["~/.kube/", "../home/.kube/config", ".kube/config"],
  ["store/archive.db", "data/archive.db-wal", "data/tmp.csv"],
])("the glob %s covers %s and not %s", (glob, covered, open) => {
  const { app, place } = judged();
  expect([covered, open].map((file) => guard.matchPath([glob], app.at(file), place))).toEqual([
    glob,
    undefined,
  ]);
});

test("a project whose path holds glob characters is guarded all the same", () => {
  const app = project({}, "my [app] {a,b}*");
  writeFixture(app.root);
  const rules = guard.rulesReader(app.root, parse)();
  const decide = (command) => guard.judgeCommand(command, rules, guard.placeAt(app.root)).decision;
  expect(["rm *.db", 'rm "$PWD"/data/*', "rm -r .pi", "rm *.log"].map(decide)).toEqual([
    "block",
    "block",
    "block",
    "allow",
  ]);
});

test("a user's paths reach the rules file as they were written", () => {
  const paths = ["*.db", "!a: b #c", "123", "{{x}}", "it's"];
  const app = harness({
    modules: ["guard"],
    guard: { noDelete: paths, readOnly: paths, noAccess: [".env", ...paths] },
  });
  const rules = guard.rulesReader(app.root, parse)();
  for (const list of [rules.noDeletePaths, rules.readOnlyPaths, rules.zeroAccessPaths]) {
    expect(list.slice(-paths.length)).toEqual(paths);
    expect(new Set(list).size).toBe(list.length);
  }
});

const EXISTING = String.raw`---
bashToolPatterns:
  - pattern: '\bsudo\s+rm\b'
    reason: sudo rm
  - pattern: '\bgit\s+branch\s+-D'
    reason: forced
    ask: true
  - pattern: 'DROP\s+TABLE'
    reason: drop
  - pattern: '(?i)\bHELM\s+uninstall'
  - pattern: 'curl.*\|\s*tee'
    reason: piped
  - pattern: 'shutil\.rmtree'
    reason: code
zeroAccessPaths:
  - "*.key"
readOnlyPaths:
noDeletePaths:
  - README.*
`;

test.each([
  ["as it is", EXISTING],
  ["with CRLF and a BOM", `\uFEFF${EXISTING.replaceAll("\n", "\r\n")}`],
])(
  "an existing rules file loads %s, and its patterns see what runs but not what is quoted",
  (_, text) => {
    const { rules, decide } = judged(text);
    expect(rules.problem).toBeUndefined();
    const expected = {
      "ls && bash -c 'sudo rm a'": "block",
      "git -C . branch -D a": "ask",
      "git branch -d a": "allow",
      "sqlite3 a.db 'drop table a'": "block",
      "helm uninstall a": "block",
      "curl -s x | tee a": "block",
      "python -c 'import shutil; shutil.rmtree(x)'": "block",
      "echo 'sudo rm a'; echo sudo rm a; git commit -m 'DROP TABLE a'": "allow",
      "jq .key a.json": "allow",
      "rm README.md": "block",
      "rm -r .pi": "block",
    };
    expect(
      Object.fromEntries(Object.keys(expected).map((command) => [command, decide(command)])),
    ).toEqual(expected);
  },
);

test.each([
  ["# nothing\n", ":1  It holds no rules"],
  ["readOnlyPaths: []\nnodeletepaths: []\n", ":2  nodeletepaths is not a key"],
  ["\nnoDeletePaths: a.db\n", ":2  noDeletePaths must be a list"],
  ["noDeletePaths:\n  - a\n  - *.db\n", ":3  Put a path that starts with * or ! in quotes"],
  ["noDeletePaths:\n  - a\n  - !b\n", ":3  Put a path that starts with * or ! in quotes"],
  ["noDeletePaths: []\nnoDeletePaths: []\n", ":2  Map keys must be unique"],
  ["bashToolPatterns:\n  - pattern: zz\n  - pattern: '(b'\n", ":3  Invalid regular expression"],
  ["bashToolPatterns:\n  - pattern: zz\n    aks: true\n", ":3  aks is not a key"],
  ["bashToolPatterns:\n  - pattern: zz\n    ask: maybe\n", ":3  ask must be true or false"],
])("the rules %j are refused with their line", (text, message) => {
  const { rules, decide } = judged(text);
  expect(rules.problem).toContain(guard.RULES_FILE + message);
  expect(["touch a", "npm test", "git log | head", "cat .env"].map(decide)).toEqual([
    "block",
    "block",
    "allow",
    "block",
  ]);
});

test("a mistake in the rules does not open a file that they had closed", () => {
  const { app, place } = judged("zeroAccessPaths: [notes.md]\n");
  const read = guard.rulesReader(app.root, parse);
  read();
  fs.appendFileSync(app.at(guard.RULES_FILE), "[");
  expect(guard.judgeCommand("cat notes.md", read(), place).decision).toBe("block");
});

test.each([
  ["powershell", { command: "Remove-Item -Force .\\stash.db" }, "block"],
  ["powershell", { command: "cd data; del *.db" }, "block"],
  ["powershell", { command: "'' > stash.db" }, "block"],
  ["powershell", { command: "Get-Content '.env'" }, "block"],
  ["powershell", { command: "Get-ChildItem *.db | Remove-Item" }, "ask"],
  ["powershell", { command: "[IO.File]::Delete('stash.db')" }, "ask"],
  ["powershell", { command: "git reset --hard" }, "ask"],
  [
    "powershell",
    { command: "Remove-Item -Recurse -Force dist; Get-Content notes.md; npm test" },
    "allow",
  ],
  ["mcp__fs__read_file", { path: ".env" }, "block"],
  ["mcp__fs__read_file", { path: "uv.lock" }, "allow"],
  ["mcp__fs__moveFile", { source: "data", destination: "x" }, "block"],
  ["mcp__fs__write_file", { path: "notes.md", content: ".env" }, "allow"],
  ["shred_it", { options: { files: ["stash.db"] } }, "ask"],
  ["terminal", { cmd: "rm archive.db", cwd: "data" }, "block"],
  ["spawn", { command: "rm", args: ["stash.db"] }, "block"],
  ["mcp__postgres__query", { query: "DROP TABLE a" }, "block"],
  ["web_search", { query: "how to DROP TABLE and rm stash.db" }, "allow"],
  ["create_issue", { title: "stash.db", body: "rm stash.db and cat .env" }, "allow"],
  ["resync_feed", { feed_id: 3, url: "https://example.invalid/.env" }, "allow"],
  ["tilldone", { action: "add", tasks: [".env", "rm stash.db"] }, "allow"],
])("%s with %j gets %s", (name, input, decision) => {
  expect(judged().tool(name, input)).toBe(decision);
});

test("reading is told from changing, in the shell too", () => {
  const { activity } = judged();
  const reads = [
    "ls -la && cat notes.md | grep -n a 2>/dev/null",
    "cd stash; git status; git log -3; git branch -a",
    "find . -name '*.py' | xargs wc -l",
    "sed -n 1p notes.md; awk '{print $1}' notes.md; node --version",
    "sqlite3 stash.db 'select 1'",
  ];
  const changes = [
    "ls > a",
    "sed -i s/a/b/ notes.md",
    "sed -n 'w copy.md' notes.md",
    "git branch topic",
    "npm test",
    "./scripts/test",
    "python -c 'print(1)'",
    "find . -name '*.none' -delete",
    "sqlite3 stash.db 'insert into a values (1)'",
    "curl -d a=1 http://localhost",
    "echo 'unclosed",
  ];
  expect(
    [...reads, ...changes].filter((command) => guard.changesAnything(activity(command))),
  ).toEqual(changes);
});

test("other globs can be held against what a call would write or delete", () => {
  const { app, place, activity } = judged();
  const hit = (command) =>
    guard.firstCovered(["stash/*.py"], activity(command).effects.filter(guard.isChange), place);
  expect(
    ["cd stash && echo > new.py", "rm -r stash", "cp stash/db.py /tmp/"].map(
      (one) => hit(one)?.file,
    ),
  ).toEqual([app.at("stash/new.py"), app.at("stash/db.py"), undefined]);
});
