import { expect, test } from "vitest";
import { startPi } from "../../support/pi.ts";
import { bash, dispatch, IN_FOLDER, persona, resultsIn, runs, taskOf, team } from "./support.ts";

const guarded = (files = {}) =>
  team({ modules: ["guard", "routing", "team"] }, { "a.txt": "a", "b.txt": "b", ...files });
const write = (path, content = "new") => ({ call: "write", args: { path, content } });
/** The guard cannot tell from the command which file this writes. */
const unseenWrite = (name) => `node -e 'fs.writeFileSync(process.argv[1] + ".txt", "x")' ${name}`;
const BREAKS = { status: 400, say: "it broke" };
const filesIn = (text) =>
  text.split("Files that it changed:\n")[1]?.split("\n\n")[0].split("\n").sort();

test("a child at its limit reports its last steps and its own net changes, a script's too", async () => {
  const app = guarded({ ".pi/agents/brief.md": persona("limits: { turns: 4 }") });
  const { pi, model } = await startPi(app);
  model.script(
    write("parents.txt"),
    dispatch("job", "brief"),
    { calls: [write("a.txt"), write("scratch.txt")] },
    bash(`${unseenWrite("made")}; rm b.txt scratch.txt`),
    { say: "Now the tests.", ...bash("false") },
    bash("sleep 100"),
  );
  const { text, isError } = (await pi.prompt("go")).results[1];
  expect(isError).toBe(true);
  expect(text).toMatch(
    /^brief-1 did not finish\. It reached its limit of 4 turns\.\n\nFiles[^:]*:(\n-.*)+\n\nIt last said: Now the tests\.\n\nIts last calls:\n- bash node.*\(ok\)\n- bash false \(failed\)\n- bash sleep 100 \(not finished\)(\n|$)/,
  );
  expect(filesIn(text)).toEqual(["- a.txt (changed)", "- b.txt (deleted)", "- made.txt (created)"]);
});

test("what a sibling wrote meanwhile is left out, or marked where that cannot be told", async () => {
  const app = guarded();
  const { pi, model } = await startPi(app);
  const until = (file) => `until [ -e ${file} ]; do sleep 0.05; done`;
  const scripts = {
    go: [{ calls: [dispatch("fails"), dispatch("sibling")] }],
    fails: [bash(`touch began; node -e 0; ${until("ended")}`), BREAKS],
    sibling: [bash(until("began")), write("a.txt"), bash(unseenWrite("either")), write("ended")],
  };
  model.respond((request) => scripts[taskOf(request)].shift() ?? { say: "ok" });
  const { results } = await pi.prompt("go");
  expect(filesIn(results[0].text).filter((line) => !line.includes("ended"))).toEqual([
    "- began (created)",
    "- either.txt (created, perhaps by an agent beside it)",
  ]);
  expect(filesIn(results[1].text)).toBeUndefined();
});

test("a lead that fails reports its workers' files, and a chain's step that gives up its own", async () => {
  const app = guarded({
    ".pi/agents/a-chain.yaml": "one:\n  steps: [{agent: worker, prompt: job}]",
  });
  const { pi, model } = await startPi(app);
  model.script(dispatch("part"), write("a.txt"), { say: "done" }, BREAKS);
  expect((await pi.prompt("/lead code job")).shown).toMatch(
    /code-lead-1 did not finish.*it broke.*changed:\n- a\.txt \(changed\).*- dispatch .*part.* \(ok\)/s,
  );
  model.script(write("b.txt"), { say: "FAIL" });
  expect(filesIn((await pi.prompt("/chain one")).shown)).toEqual(["- b.txt (changed)"]);
  model.script(BREAKS);
  expect((await pi.prompt("/chain one")).shown).toContain("No change to a file was seen.");
});

test("a child in a worktree reports the files that it changed there", async () => {
  const app = guarded({ ".pi/extensions/in.ts": IN_FOLDER });
  await app.git("init");
  await app.git("add", "a.txt");
  await app.git("commit", "-m", "start");
  await app.git("worktree", "add", "../tree");
  const { pi, model } = await startPi(app);
  model.script(bash(unseenWrite("a")), BREAKS);
  await pi.prompt("/in ../tree");
  expect(app.read(`${runs(app)[0].folder}/run.summary.md`)).toContain("\n- a.txt (changed)");
});

test("a child that is killed during a call reports what that call had done", async () => {
  const app = guarded();
  const { pi, model } = await startPi(app, { ownProcess: true });
  model.script(dispatch("job"), bash(`${unseenWrite("half")}; kill -9 $PPID`));
  await pi.prompt("go", ["once"]);
  const [text] = resultsIn(model.requests.at(-1));
  expect(text).toMatch(/SIGKILL.*\(not finished\)/s);
  expect(filesIn(text)).toEqual(["- half.txt (created)"]);
});

test("with no guard, the report says that the changes are not known", async () => {
  const app = guarded();
  app.remove(".pi/extensions/damage-control.ts");
  const { pi, model } = await startPi(app);
  model.script(dispatch("job"), write("a.txt"), BREAKS);
  expect((await pi.prompt("go")).results[0].text).toContain("it changed is not known");
});
