import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { generated } from "../support/pipeline.ts";
import { project } from "../support/project.ts";
import { dueForUpdate, everything } from "./support.ts";

const WRITES = [
  "writeFileSync",
  "copyFileSync",
  "renameSync",
  "mkdirSync",
  "chmodSync",
  "unlinkSync",
];

test("a full disk at each write in turn leaves the old harness, byte for byte, or the new", async () => {
  const reference = await dueForUpdate();
  await reference.update();
  const app = await dueForUpdate();
  const before = everything(app);
  let failAt = 1;
  for (; ; failAt++) {
    let calls = 0;
    for (const name of WRITES) {
      const real = fs[name];
      vi.spyOn(fs, name).mockImplementation((...args) => {
        if (++calls !== failAt) return real(...args);
        if (name === "writeFileSync") real(args[0], String(args[1]).slice(0, 5));
        throw Object.assign(new Error("ENOSPC: no space left on device"), {
          code: "ENOSPC",
          syscall: name,
        });
      });
    }
    const failure = await app.update().then(() => undefined, String);
    vi.restoreAllMocks();
    if (!failure) break;
    expect(failure).toContain("free space");
    expect(everything(app), `write ${failAt}`).toEqual(before);
  }
  expect(failAt).toBeGreaterThan(20);
  await app.update();
  expect(everything(app)).toEqual(everything(reference));
});

test("runs at once take turns, and each one's module is there", async () => {
  const app = await generated({ modules: ["conventions"] });
  const added = ["tasks", "plan", "prompts", "skills", "theme", "statusline"];
  const runs = await Promise.all(added.map((name) => app.cli("add", name, "--yes")));
  expect(runs.map((run) => run.stderr).join("")).toBe("");
  expect(parse(app.read(".pi/harness.yaml")).modules).toEqual(expect.arrayContaining(added));
  expect(everything(app)).toEqual(
    everything(await generated({ modules: ["conventions", ...added] })),
  );
});

describe("nothing outside the project is written or deleted", () => {
  const outside = { "../outside/keep.md": "text\n" };

  test.each([
    [".pi", "../outside"],
    [".pi/prompts", "../../outside"],
    [".pi/APPEND_SYSTEM.md", "../../outside/keep.md"],
    ["PLAN.md", "../outside/dangling.md"],
    [".harness", "../outside"],
  ])("through a link at %s", async (link, target) => {
    const app = project({
      ...outside,
      ...(link !== ".pi" && { ".pi/extensions/tilldone.ts": "mine" }),
    });
    fs.symlinkSync(target, app.at(link));
    const { code, stderr } = await app.cli("--yes", "--force");
    expect(stderr).toContain("outside the project");
    expect([code, app.tree("../outside")]).toEqual([2, { "keep.md": "text\n" }]);
  });

  test("on the word of a lock or a journal", async () => {
    const app = await generated({ modules: ["conventions"] }, outside);
    fs.symlinkSync("../outside", app.at("link"));
    const entry = (file) => `  ${file}:\n    module: plan\n    text: "text\\n"\n`;
    for (const file of ["../outside/keep.md", app.at("../outside/keep.md"), "link/keep.md"]) {
      app.write(".pi/harness.lock", app.read(".pi/harness.lock") + entry(file));
      await app.cli("update", "--yes");
    }
    app.write(
      ".pi/.writing/journal.json",
      JSON.stringify({ steps: [{ path: "../outside/new.md" }], folders: [] }),
    );
    app.write(".pi/.writing/0.old", "planted");
    expect((await app.cli("update", "--yes")).code).toBe(2);
    expect(app.tree("../outside")).toEqual({ "keep.md": "text\n" });
  });

  test("but a link that stays inside is written through, and stays a link", async () => {
    const app = await generated({ modules: ["conventions"] });
    fs.renameSync(app.at(".pi/APPEND_SYSTEM.md"), app.at("RULES.md"));
    fs.symlinkSync("../RULES.md", app.at(".pi/APPEND_SYSTEM.md"));
    await app.answer({ conventions: ["New."] });
    expect(app.read("RULES.md")).toContain("- New.");
    expect(fs.lstatSync(app.at(".pi/APPEND_SYSTEM.md")).isSymbolicLink()).toBe(true);
  });
});
