import { expect, test } from "vitest";
import { runPi, scriptedModel, startPi } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { writeFixture } from "./fixture.ts";

const RELOADER = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
const bash = (command) => ({ call: "bash", args: { command } });
const read = (path) => ({ call: "read", args: { path } });

async function guarded(options = {}) {
  const app = project({ "../again.ts": RELOADER });
  writeFixture(app.root);
  const { pi, model } = await startPi(app, { args: ["-e", app.at("../again.ts")], ...options });
  /** What became of each call, made one after another. */
  async function outcomes(calls, answers = []) {
    model.script(...calls);
    const { results, dialogs } = await pi.prompt("Go.", answers);
    const passed = results.map(({ text }) => !/^Blocked by the guard|put it back/.test(text));
    return { passed, asked: dialogs.length };
  }
  return { app, pi, model, outcomes };
}

test("/guard allow lifts the rules for one path, on record, until a new session", async () => {
  const { app, pi, outcomes } = await guarded();
  app.write(".env.production", "KEY=other");
  expect((await pi.prompt("/guard allow .env")).shown).toContain("Allowed for this session: .env");
  await pi.prompt("/guard allow migrations/");
  await pi.prompt("/again");
  const calls = [
    read(".env"),
    bash("echo x >> migrations/001.sql"),
    read(".env.production"),
    bash("echo x >> uv.lock"),
  ];
  expect((await outcomes(calls)).passed).toEqual([true, true, false, false]);
  const { entries } = await pi.send("get_entries");
  expect(entries.find(({ customType }) => customType === "guard").data).toEqual({
    version: 1,
    decision: "allow",
    answer: "session",
    path: ".env",
  });

  await outcomes([bash("rm .env")]);
  expect(app.exists(".env")).toBe(false);
  expect((await app.cli("undo", "--dry-run")).stdout).toContain("a closed file: not shown");
  await pi.send("new_session");
  expect((await outcomes(calls.slice(1, 2))).passed).toEqual([false]);
});

test("/guard allow lifts all that stands against one command, and the net leaves its work", async () => {
  const { app, pi, outcomes } = await guarded();
  await pi.prompt("/guard allow rm data/archive.db uv.lock");
  const calls = ["rm -r data", "rm stash.db", "cd data && rm -f ../uv.lock archive.db"].map(bash);
  expect((await outcomes(calls)).passed).toEqual([false, false, true]);
  expect(app.exists("data/archive.db")).toBe(false);
  expect((await pi.prompt("/guard allow ls -l")).shown).toContain("Nothing to allow");
  await pi.prompt("/guard allow ~");
  expect((await pi.prompt("/guard rm -rf ~")).shown).toMatch(/^block/);
});

test("a yes for the session covers the same harm, however it is typed, and no other", async () => {
  const { app, outcomes } = await guarded();
  app.write("other/a.txt", "");
  const again = ["rm -rf old && mkdir old", "cd stash && rm -r ../old/"].map(bash);
  expect(await outcomes(again, ["session"])).toEqual({ passed: [true, true], asked: 1 });
  expect(await outcomes([bash("rm -rf other")])).toEqual({ passed: [false], asked: 1 });
  const unknown = ["rm $(cat a.txt)", "rm $(cat b.txt)"].map(bash);
  expect((await outcomes(unknown, ["session"])).asked).toBe(2);
});

test("only the user can type /guard allow: not the model, a child, or a Pi that the model starts", async () => {
  const { pi, model, outcomes } = await guarded({ env: { HARNESS_FIRST_PI: "1" } });
  model.script({ say: "/guard allow .env" });
  await pi.prompt("Go.");
  expect((await pi.prompt("/guard allow .env")).shown).toContain("Nothing was allowed");
  expect((await outcomes([read(".env")])).passed).toEqual([false]);

  const app = project();
  writeFixture(app.root);
  const other = await scriptedModel(app);
  other.script(read(".env"));
  await runPi(app, ["-p", "/guard allow .env", "Go."]);
  expect(other.requests.at(-1).text).toContain("Blocked by the guard");
});

test("the model is told the guarded paths in one line", async () => {
  const { model, outcomes } = await guarded();
  await outcomes([]);
  expect(model.requests[0].system).toMatch(
    /\nA guard .*Never read: \.env, .*Never change: uv\.lock, migrations\/\..*stash\.db, data\/archive\.db\.\n/,
  );
});
