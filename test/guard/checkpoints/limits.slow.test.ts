// What a checkpoint leaves out, and how the store is kept small. Real commands run, each in a throwaway project.
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { guardOf, sh, shop } from "../shop.ts";
import { setLimits, storeOf, storesIn, undoJson } from "./support.ts";

const random = (file, kilobytes) => `head -c ${kilobytes}000 /dev/urandom > ${file}`;
const kilobytesIn = (app) => Number.parseInt(sh(app, `du -sk ${storeOf(app)}`).stdout, 10);

function limited(limits, setUp = "") {
  const app = shop();
  setLimits(app, limits);
  expect(sh(app, `set -e; ${setUp}`)).toMatchObject({ status: 0 });
  return app;
}

test("what is left out is named once, and a loss of it that can be seen asks", async () => {
  const setUp = `${random("src/big.bin", 2000)}; mkdir pg; touch pg/PG_VERSION pg/rows`;
  const app = limited({ megabytes: 1 }, setUp);
  await app.checkpoints.warmUp(app.rules());
  await app.script("true");
  expect(app.checkpoints.notices).toEqual([
    expect.stringMatching(/^Undo does not cover pg \(a database server.*src\/big.bin \(too large/),
  ]);
  const decision = async (command) => (await app.ruling(command)).decision;
  for (const command of [
    "rm src/big.bin",
    "echo > src/big.bin",
    "rm pg/rows",
    "mv src/big.bin /tmp/x",
  ])
    expect(await decision(command), command).toBe("ask");
  for (const command of ["mv src/big.bin other.bin", "git restore src", "echo >> src/big.bin"])
    expect(await decision(command), command).toBe("allow");
  expect((await app.cli("guard", "rm src/big.bin")).stdout).toMatch(
    /^ask: src\/big.bin is too large/,
  );

  sh(app, "git add src/big.bin && git commit -qm big");
  expect(await decision("rm src/big.bin")).toBe("allow");
  sh(app, "echo more >> src/big.bin");
  expect(await decision("git restore src")).toBe("ask");
});

test("a loss of it that was not seen is reported, and undo says that it fell short", async () => {
  const app = limited(
    { megabytes: 1 },
    `${random("a.bin", 2000)}; cp a.bin b.bin; mkdir pg; touch pg/PG_VERSION`,
  );
  expect(await app.script("mv b.bin c.bin")).toBeUndefined();
  expect(await app.script("rm pg/*")).toContain("Undo cannot put back pg (a database server");
  expect(await app.script("rm a.bin notes.md")).toMatch(
    /notes.md.*Undo cannot put back a.bin \(too large/,
  );
  const skipped = [{ name: "a.bin", reason: "was not kept" }];
  expect(await undoJson(app)).toMatchObject({ code: 1, restored: ["notes.md"], skipped });
});

test("when room runs out, the largest files are the ones left out", async () => {
  const app = limited({ totalMegabytes: 4 }, `${random("a.bin", 1500)}; ${random("b.bin", 1600)}`);
  expect(await app.script("rm *.bin")).toContain(
    "cannot put back b.bin (too large to keep: no room",
  );
  expect((await undoJson(app)).restored).toEqual(["a.bin"]);
});

test("history that cannot be linked is copied, or named if it is too large", async () => {
  const app = limited({ megabytes: 1 });
  const link = vi.spyOn(fs, "linkSync").mockImplementation(() => {
    throw new Error("EXDEV");
  });
  try {
    const before = app.state();
    await app.script("rm -rf .git");
    await undoJson(app);
    expect(app.state()).toEqual(before);
    sh(app, `${random("a.bin", 2000)}; git add a.bin; git commit -qm big; git rm -q a.bin`);
    const next = guardOf(app);
    expect(await next.script("rm -rf .git")).toContain("Undo cannot put back");
    expect(next.checkpoints.notices).toEqual([
      expect.stringContaining("the history in .git (too large"),
    ]);
  } finally {
    link.mockRestore();
  }
});

test("where git refuses the repository, nothing is taken to be safe", async () => {
  const app = limited({}, "mkdir build; echo a > build/a; git add build; git commit -qm b build");
  const before = app.state();
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  try {
    expect(app.judge("rm -rf build").decision).toBe("ask");
    expect(await app.script("rm -rf build notes.md .git")).toContain("notes.md");
    expect(app.checkpoints.notices).toEqual([expect.stringContaining("dubious ownership")]);
  } finally {
    vi.unstubAllEnvs();
  }
  await undoJson(app);
  expect(app.state()).toEqual(before);
});

test("the oldest entries go when the store is full, and their copies with them", async () => {
  const app = limited({ totalMegabytes: 4 });
  for (let call = 0; call < 12; call++) await app.script(random("a.bin", 600));
  // The project's history is only linked, but `du` counts it.
  expect(kilobytesIn(app)).toBeLessThan(4 * 1024 + 600);
  const { length } = await app.kept();
  expect(length).toBeGreaterThan(2);
  expect(length).toBeLessThan(8);
  expect(await undoJson(app)).toMatchObject({ code: 0, restored: ["a.bin"] });
});

test("old entries go, and so does the store of a project that no longer exists", async () => {
  const app = limited(
    { days: 1 },
    "git init -q ../gone; git init -q ../recent; cp -r .pi ../gone; cp -r .pi ../recent",
  );
  const [gone, recent] = ["../gone", "../recent"].map((name) =>
    guardOf({ ...app, root: app.at(name) }),
  );
  for (const guard of [app, gone]) await guard.script("echo KEY=old > .env");
  await app.script("echo KEY=new > .env");
  const old = app.checkpoints.store.blobs.pathOf(
    sh(app, "echo KEY=old | git hash-object --stdin").stdout.trim(),
  );
  expect(fs.existsSync(old)).toBe(true);
  await recent.script("true");
  sh(
    app,
    `rm -rf ../gone ../recent; touch -t 202001010000 ${gone.checkpoints.store.at("project.json")}`,
  );
  const links = `${storesIn(app)}/guard-net-of-another-project`;
  sh(app, `mkdir ${links}; echo rows > ${links}/0-app.db; touch -t 202001010000 ${links}`);
  await guardOf(app).script("true");
  expect(fs.existsSync(`${links}/0-app.db`)).toBe(true);
  expect([gone, recent].map(({ checkpoints }) => fs.existsSync(checkpoints.store.folder))).toEqual([
    false,
    true,
  ]);

  vi.useFakeTimers({ now: Date.now() + 2 * 24 * 60 * 60 * 1000, toFake: ["Date"] });
  try {
    await app.script("true");
  } finally {
    vi.useRealTimers();
  }
  expect([await app.kept(), fs.existsSync(old)]).toEqual([[], false]);
});

test("a hundred calls that each change one small file add under 1 MB", async () => {
  const app = shop();
  await app.script("true");
  const before = kilobytesIn(app);
  for (let call = 0; call < 100; call++) await app.script(`echo ${call} >> notes.md`);
  expect(kilobytesIn(app) - before).toBeLessThan(1000);
  expect(await app.kept()).toHaveLength(100);
});

test("limits that are not numbers are a mistake in the rules", () => {
  expect(limited({ days: "many" }).rules().problem).toMatch(/rules.yaml:\d+ +undo takes numbers/);
});
