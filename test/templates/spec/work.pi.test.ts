import { describe, expect, test, vi } from "vitest";
import { bash, dispatch, resultsIn, taskOf, verdict } from "../team/support.ts";
import { DRAFT, drafting, stored, withSpecs, working, write } from "./support.ts";

const EVALUATE = { call: "spec_evaluate" };
const line = (memo) => `${JSON.stringify({ version: 1, ...memo })}\n`;

test("a read-only child explores, asks what is unclear, and drafts a versioned spec with its debt", async () => {
  const { app, model, turn } = await working(withSpecs(stored()));
  const criteria = [
    {
      claim: "The page shows a greeting to everyone",
      check: "cd src && test -f a && ./new-script.sh",
    },
    { claim: "The page shows a greeting to everyone!", check: "no-such-program-here --all" },
    { claim: "It is fast" },
    { claim: "It is clean", check: "rm -rf .pi" },
    { claim: "It parses", check: "echo 'open" },
  ];
  const [call, answer] = drafting({ intent: "Greet", scope: [], criteria });
  const result = await turn(
    [call, write("by-writer"), { say: '{"questions":["Which language?","Which font?"]}' }, answer],
    ["Welsh"],
  );
  expect(result.dialogs.map((dialog) => dialog.title)).toEqual(["Which language?", "Which font?"]);
  expect(taskOf(model.requests.at(-2))).toMatch(
    /Say hello[\s\S]*Greet people[\s\S]*Which language\? Welsh/,
  );
  expect(app.exists("by-writer")).toBe(false);

  const { debt, number } = JSON.parse(app.read(".pi/spec/spec-002.json"));
  expect([number, ...debt]).toEqual([
    2,
    ...[
      /scope is empty/,
      /2 cannot be run.*no-such-program-here/,
      /2 is a near-duplicate of criterion 1/,
      /3 .*no check/,
      /4 .*guard/,
      /5 cannot/,
      /Which font/,
    ].map((pattern) => expect.stringMatching(pattern)),
  ]);
  expect(app.read(".pi/spec/spec-002.md")).toContain("## Spec debt\n\n- The scope is empty");
  expect(app.read(".pi/spec/spec-001.json")).toContain("Greet people");
});

test("evaluation runs the checks, a fresh grader judges, and the packet has the summary, then only the exceptions", async () => {
  const files = {
    ...stored(),
    "tests/test_a.py": "a",
    "tests/test_b.py": "b",
    "dirty.txt": "",
    // What is only touched raises no flag.
    "tidy.sh": "rm tests/test_b.py; touch -t 200101010000 tidy.sh",
  };
  const app = withSpecs(files);
  app.edit(".pi/spec/spec-001.json", '"debt":[]', '"debt":["An old debt."]');
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "start"],
  ])
    await app.git(...args);
  app.write("dirty.txt", "the user's own work");
  const { pi, model, turn, events } = await working(app);
  expect((await turn([EVALUATE])).results[0].text).toContain("not signed");
  await pi.prompt("/spec approve", ["Sign"]);

  const failing = await turn([EVALUATE, { say: verdict("PASS") }]);
  expect(failing.results[0].text).toMatch(
    /^Spec 1: FAIL[\s\S]*There is a greeting \(its check failed[\s\S]*An old debt/,
  );

  const escalation = { call: "escalate", args: { kind: "need-decision", message: "Hi or hello?" } };
  const work = [
    { ...write("src/hello.txt"), say: "BUILDER-WORDS" },
    write("tests/test_new.py"),
    write("tests/test_new.py", "y"),
    write("tests/test_a.py"),
    write("other.txt"),
  ];
  const retries = Array(3).fill(bash("false"));
  const passing = await turn(
    [...work, bash("sh tidy.sh"), ...retries, escalation, EVALUATE, { say: verdict("PASS") }],
    ["Hello"],
  );
  expect(passing.results.at(-2).text).toBe("The user answers: Hello");
  expect(passing.results.at(-1).text).toBe(
    [
      "Spec 1: PASS, on 1 criterion\nGreet people",
      "Flags:\n- test-changed: tests/test_a.py\n- out-of-scope: other.txt\n- retry-storm: bash false\n- test-deleted: tests/test_b.py",
      "Escalations:\n- need-decision: Hi or hello? Answer: Hello",
      "Spec debt:\n- An old debt.",
    ].join("\n\n"),
  );
  const grader = model.requests.at(-2);
  expect(taskOf(grader)).toMatch(/There is a greeting[\s\S]*1\. It passed/);
  expect(grader.text).not.toContain("BUILDER-WORDS");
  expect(
    passing.events.find((event) => event.entry?.customType === "spec-review").entry.data,
  ).toMatchObject({
    version: 1,
    verdict: "PASS",
  });
  expect(events()).toEqual(
    expect.arrayContaining([
      "signature user",
      "verdict FAIL",
      "verdict PASS",
      "escalation need-decision",
      "flag retry-storm",
    ]),
  );
});

test("a criterion that the grader leaves out fails, and a check that the guard forbids is never run", async () => {
  const criteria = [
    { claim: "First", check: "true" },
    { claim: "Second", check: "rm .pi/settings.json" },
  ];
  const { app, pi, turn } = await working(withSpecs(stored(1, { ...DRAFT, criteria })));
  await pi.prompt("/spec approve", ["Sign"]);
  expect((await turn([EVALUATE, { say: verdict("PASS") }])).results[0].text).toMatch(
    /FAIL[\s\S]*Second \(the grader did not judge it/,
  );
  expect(app.exists(".pi/settings.json")).toBe(true);
});

test("a child's failure and a child's escalation are remembered, and feed the next draft", async () => {
  const { pi, model, turn } = await working();
  const wrong = {
    call: "escalate",
    args: { kind: "something-wrong", message: "The schema is gone" },
  };
  await turn([dispatch("Work"), wrong, { status: 400, say: "quota used up" }]);
  expect(resultsIn(model.requests[2])[0]).toContain("no answer");
  await turn(drafting());
  expect(taskOf(model.requests.at(-2))).toMatch(
    /something-wrong\): The schema is gone\n.*child-failure: .*quota used up/,
  );
  expect((await pi.prompt("/spec memory")).shown).toContain("The schema is gone");
  expect((await pi.prompt("/spec agents")).shown).toMatch(/spec-writer-1 \(done\)\n +\{"intent"/);
  expect((await pi.prompt("/spec sign")).shown).toContain("Use /spec status|approve");
});

describe("distilling", () => {
  const files = {
    ...stored(2),
    ".pi/spec/adr/0001-x.md": "Decided.",
    ".pi/spec/memory.jsonl": `${line({ type: "flag", text: "old trouble", spec: 1 }).replace("\n", "\r\n")}not json\n${line({ type: "flag", text: "current", spec: 2 })}`,
  };

  test("says what it will do and asks, deletes nothing if refused or if the model fails, and spares the rest", async () => {
    const { app, pi, model, turn } = await working(withSpecs(files));
    const before = app.tree(".pi/spec");
    expect((await pi.prompt("/spec distill", [false])).shown).toContain(
      "1 line of .pi/spec/memory.jsonl will be replaced",
    );
    for (const reply of [{ status: 400 }, { say: "Nothing to say." }]) {
      model.script(reply);
      expect((await pi.prompt("/spec distill", [true])).shown).toContain("Nothing was deleted");
    }
    const failed = app.read(".pi/spec/memory.jsonl");
    expect([model.requests.length, failed.startsWith(before["memory.jsonl"])]).toEqual([2, true]);

    model.script({ say: "LESSON: Mind the dates." });
    await pi.prompt("/spec distill", [true]);
    expect(app.tree(".pi/spec")).toEqual({
      ...before,
      "memory.jsonl": expect.stringMatching(
        /^\{.*Mind the dates.*\nnot json\n.*"current".*\n.*child-failure.*\n$/,
      ),
    });
    expect(Object.values(app.tree(".harness"))).toContain(failed);
    await turn(drafting());
    expect(taskOf(model.requests.at(-2))).toContain("lesson: Mind the dates.");
  });

  test("killed in the middle, it loses nothing, and the next one works", async () => {
    const { app, pi, model } = await working(withSpecs(files), { ownProcess: true });
    const before = app.tree(".pi/spec");
    model.respond(() => new Promise(() => {}));
    void pi.prompt("/spec distill", [true]).catch(() => {});
    await vi.waitUntil(() => model.requests.length > 0, { timeout: 60_000 });
    pi.kill();
    expect(app.tree(".pi/spec")).toEqual(before);
    model.script({ say: "LESSON: Again." });
    await (await working(app, { model })).pi.prompt("/spec distill", [true]);
    expect(Object.keys(app.tree(".pi/spec"))).toEqual(Object.keys(before));
    expect(app.read(".pi/spec/memory.jsonl")).toContain("Again.");
  });
});

test("a call that leaves a file as it was raises no flag", async () => {
  const tests = { "tests/a.py": "x", "tests/b.py": "x", "tests/c.py": "x", "README.md": "r" };
  const { turn, memory } = await working(withSpecs({ ...stored(), ...tests }));
  const calls = [bash("touch tests/a.py README.md"), write("tests/b.py", "x")];
  await turn([...calls, write("tests/c.py", "y")], ["Sign"]);
  const flagged = memory().filter(({ type }) => type === "flag");
  expect(new Set(flagged.map(({ text }) => text))).toEqual(new Set(["tests/c.py"]));
});

test("a delete that fails raises no flag, and one that succeeds does", async () => {
  const tests = { "tests/unit/a.py": "x", "tests/old/b.py": "x" };
  const { turn, memory } = await working(withSpecs({ ...stored(), ...tests }));
  await turn([bash("rmdir tests/unit"), bash("rm tests/old/b.py; rmdir tests/old")], ["Sign"]);
  const flagged = memory().filter(({ kind }) => kind === "test-deleted");
  expect(flagged.map(({ text }) => text)).toEqual(["tests/old/b.py", "tests/old"]);
});
