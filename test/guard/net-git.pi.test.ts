import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { db, netFolders, repository } from "./net-git.support.ts";

async function inPi(app, options = {}) {
  const { pi, model } = await startPi(app, options);
  const bash = async (command) => {
    model.script({ call: "bash", args: { command } });
    const { results, shown } = await pi.prompt("go");
    return { ...results[0], shown };
  };
  return { model, bash };
}

test("in Pi, a rebase, a stash and a new branch end as git left them", async () => {
  const app = repository();
  const { bash } = await inPi(app);
  const passes = async (command) => {
    const { isError, text } = await bash(command);
    expect([isError, text]).toEqual([false, expect.not.stringContaining("guard")]);
  };
  await passes("git rebase main");
  expect([app.read("app.db"), await app.git("status", "-s")]).toEqual([db("upstream"), ""]);

  app.write("app.db", db("edited"));
  await passes("git stash");
  expect(app.read("app.db")).toBe(db("upstream"));
  await passes("git stash pop && git commit -am edited");
  expect(app.read("app.db")).toBe(db("edited"));

  await passes("git checkout main && git checkout -b fix");
  expect([app.exists("keep/topic"), await app.git("status", "-s")]).toEqual([false, ""]);
});

test("in Pi, the user's delete during a script does not fail the call", async () => {
  const app = repository("", {
    "wait.sh": "touch started; while [ -e ignored.db ]; do sleep 0.05; done",
  });
  const call = (await inPi(app)).bash("sh wait.sh");
  await expect.poll(() => app.exists("started"), { timeout: 60_000 }).toBe(true);
  app.remove("ignored.db");
  expect(await call).toMatchObject({
    isError: false,
    text: expect.stringContaining("someone else did: carry on"),
    shown: expect.stringContaining("If you deleted it yourself"),
  });
});

test("the next Pi clears the links of one that was killed, and says where the last copy is", async () => {
  // The guard does not open a script named configure.
  const app = repository("db other.db other", { configure: 'rm other.db; kill -9 "$1"' });
  const { bash, model } = await inPi(app, { ownProcess: true });
  await bash("sh configure $PPID").catch(() => {});
  expect(netFolders(app)).toHaveLength(1);
  const { shown } = await (await inPi(app, { model })).bash("ls");
  expect(netFolders(app)).toEqual([]);
  expect(app.read(/version is (\S+):/.exec(shown)[1])).toBe(db("other"));
});
