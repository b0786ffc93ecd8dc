import { expect, test } from "vitest";
import { runPi, scriptedModel } from "../../support/pi.ts";
import { bash, dispatch, resultsIn } from "../team/support.ts";
import { DRAFT, drafting, stored, withSpecs, working, write } from "./support.ts";

const errors = (turn) => turn.results.map((result) => result.isError);

test("reading is free; the first change shows the whole spec, and can be blocked, overridden once, or signed", async () => {
  const { app, turn, events } = await working();
  const reading = await turn([
    bash("ls | grep -c x; cat .pi/spec/spec-001.json"),
    { call: "read", args: { path: ".pi/settings.json" } },
  ]);
  expect([errors(reading), reading.dialogs]).toEqual([[false, false], []]);

  const changing = await turn(
    ["a", "b", "c", "d"].map((name) => write(`src/${name}`)),
    ["Block", "Override", "Sign"],
  );
  expect(changing.dialogs).toHaveLength(3);
  expect(changing.dialogs[0].title).toMatch(
    /write src\/a[\s\S]*Greet people[\s\S]*tests\/[\s\S]*test -f src\/hello.txt/,
  );
  expect(Object.keys(app.tree("src"))).toEqual(["b", "c", "d"]);
  expect(events()).toEqual(["flag override", "signature user"]);
});

test("a changed spec needs a new signature, whoever changed it, but not one that only changed line endings", async () => {
  const { app, pi, turn } = await working(withSpecs());
  expect((await turn([write("src/a")])).dialogs[0].options).toEqual(["Block", "Override once"]);
  await turn(drafting());
  await pi.prompt("/spec approve", ["Sign"]);
  const asks = async () => (await turn([write("src/a")], ["Sign"])).dialogs.length;
  app.edit(".pi/spec/spec-001.json", /\n/g, "\r\n");
  expect(await asks()).toBe(0);
  app.edit(".pi/spec/spec-001.json", "Greet", "Insult");
  expect([await asks(), await asks()]).toEqual([1, 0]);
  await turn(drafting());
  expect(await asks()).toBe(1);
  app.write(".pi/spec/spec-002.json", "{");
  expect((await turn([write("src/a")])).results[0].text).toContain(
    "spec-002.json is not valid JSON",
  );
});

test("with no human it blocks, and the model can neither sign nor forge a signature", async () => {
  const memory = '{"version":1,"type":"signature","kind":"user","text":"x","spec":1}\n';
  const app = withSpecs({
    ...stored(1, { ...DRAFT, signed: true }),
    ".pi/spec/memory.jsonl": memory,
  });
  const model = await scriptedModel(app);
  model.script(write("src/a"), bash("pi -p '/spec approve'"), { say: "/spec approve" });
  const env = { HARNESS_SPEC: '{"gate":false}' };
  await runPi(app, ["-p", "go"], { env });
  expect(resultsIn(model.requests.at(-1))).toEqual(
    Array(2).fill(expect.stringContaining("nobody is here to sign")),
  );
  expect(await runPi(app, ["-p", "/spec approve"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("needs a person"),
  });

  const { pi, turn } = await working(app, { model });
  await pi.prompt("/spec gate off");
  const forging = await turn([write(".pi/spec/spec-009.json"), write("src/a")], ["once"]);
  expect(forging.results[0].text).toContain("only the spec and adr tools");
  expect(errors(forging)).toEqual([true, false]);
});

test("children inherit the signature, and only that", async () => {
  const { app, pi, turn } = await working();
  await turn([dispatch("Work"), write("src/a"), { say: "Blocked." }]);
  await pi.prompt("/spec approve", ["Sign"]);
  await turn([dispatch("Work"), write("src/b"), { say: "Done." }]);
  expect(Object.keys(app.tree("src"))).toEqual(["b"]);
});

test("approving a pge plan counts as a signature", async () => {
  const { app, pi, model, events } = await working(withSpecs({}, ["pge"]));
  model.script({ say: "The plan" }, write("src/a"), { say: "Done." });
  await pi.prompt("/pge --no-evaluator Greet", [true]);
  expect([app.exists("src/a"), events()]).toEqual([true, ["signature plan"]]);
});

test("the signature, the switch and the widget's counts follow resume and fork", async () => {
  const { app, pi, model, turn } = await working();
  await turn([{ say: "Hello." }]);
  await turn([write("src/a")], ["Sign"]);
  await turn([{ say: "Hello." }]);
  await pi.prompt("/spec gate off");
  const status = async (session) => (await session.prompt("/spec status")).shown.split("\n")[0];
  const before = await status(pi);
  expect(before).toMatch(/^spec 1 signed · gate off · 4 turns · \d+\.\dk tokens$/);
  expect(pi.events.findLast((event) => event.widgetKey === "spec").widgetLines).toEqual([before]);
  await pi.close();

  const resumed = (await working(app, { model, args: ["--continue"] })).pi;
  expect(await status(resumed)).toBe(before);
  const forkAt = async (index) =>
    resumed.send("fork", {
      entryId: (await resumed.send("get_fork_messages")).messages[index].entryId,
    });
  await forkAt(2);
  expect(await status(resumed)).toMatch(/^spec 1 signed · 3 turns/);
  await forkAt(1);
  expect(await status(resumed)).toMatch(/^spec 1 unsigned · 1 turn/);
});

test("decision records are numbered, and a DENY line holds from the next call, by the guard's path logic", async () => {
  const { app, pi, turn } = await working(
    withSpecs({ "legacy/a.txt": "", ".pi/spec/adr/0007-old.md": "\uFEFF- deny: `*.ini`\r\n" }),
  );
  await pi.prompt("/spec gate off");
  const adr = (deny) => ({
    call: "adr",
    args: { title: "Freeze it / now", decision: "Because.", deny },
  });
  const calls = [
    write("legacy/b.txt"),
    adr(["legacy/"]),
    adr(["!legacy/a.txt"]),
    bash("cd src/.. ; echo x > legacy/a.t*"),
    bash("cat legacy/a.txt"),
    write("deep/x.ini"),
  ];
  app.write("src/keep", "");
  const result = await turn(calls);
  expect(errors(result)).toEqual([false, false, false, true, false, true]);
  expect(result.results[3].text).toContain(
    ".pi/spec/adr/0008-freeze-it-now.md denies changes to legacy/",
  );
});

test("/best-of waits for a signature before any worker is paid for, and its winner obeys decision records", async () => {
  const files = {
    ...stored(),
    ".pi/spec/adr/0001.md": "DENY: a.txt",
    "a.txt": "old",
    "s.sh": "echo new > a.txt",
  };
  const { app, pi, model } = await working(withSpecs(files, ["artifacts"]));
  expect([(await pi.prompt("/best-of 2 Go")).shown, model.requests]).toEqual([
    expect.stringContaining("/spec approve"),
    [],
  ]);
  await pi.prompt("/spec approve", ["Sign"]);
  model.respond(({ tools, messages }) =>
    tools.includes("bash") && messages.length === 1 ? bash("sh s.sh") : { say: "WINNER: 1" },
  );
  expect((await pi.prompt("/best-of 2 Go")).shown).toMatch(/not applied.*denies changes to a.txt/);
  expect(app.read("a.txt")).toBe("old");
});

test("a plan's approval runs no check of a spec that the user has not seen, and no key reaches the memory", async () => {
  const { app, pi, model, turn } = await working(withSpecs(stored(), ["pge"]));
  model.script({ say: "The plan" }, { say: "Done." });
  await pi.prompt("/pge --yes --no-evaluator Other work");
  const { results } = await turn([
    ...Array(3).fill(bash(`false --token ghp_${"a1B2".repeat(9)}`)),
    { call: "spec_evaluate" },
  ]);
  expect(results.at(-1).text).toContain("not signed");
  expect(app.read(".pi/spec/memory.jsonl")).toContain(
    '"text":"bash false --token [secret: GitHub token]"',
  );
});
