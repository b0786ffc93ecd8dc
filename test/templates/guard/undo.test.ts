import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { inPackage } from "../../../src/package.ts";
import { startPi } from "../../support/pi.ts";
import { harness, project } from "../../support/project.ts";
import { sh, shop } from "./shop.ts";

const RULES = ".pi/damage-control-rules.yaml";
const bash = (command) => ({ call: "bash", args: { command } });
const storeText = (app) => Object.values(app.tree(".git/harness-undo")).join("\n");

const KEPT = [
  "git checkout -- src/ test/",
  "git restore --source=HEAD src/index.ts",
  "rm notes.md",
  "rm uploads/*",
  "mv notes.md src/index.ts",
  "echo done > notes.md",
  "git stash drop",
  "git branch -D spike",
];

test("in Pi, each of these is allowed with no dialog, and undo brings back every byte", async () => {
  const app = shop();
  const before = app.state();
  const { pi, model } = await startPi(app);
  for (const [index, command] of KEPT.entries()) {
    model.script(bash(command));
    const { dialogs, results } = await pi.prompt("Go.");
    expect([dialogs, results[0].isError], command).toEqual([[], false]);
    expect(app.state(), command).not.toEqual(before);
    expect((await app.kept())[0].command).toBe(command);
    if (index % 2) expect((await pi.prompt("/undo")).shown).toContain("Put back");
    else expect((await app.cli("undo", "--yes")).code).toBe(0);
    expect(app.state(), command).toEqual(before);
  }
  model.script({ call: "write", args: { path: "notes.md", content: "x" } });
  await pi.prompt("Go.");
  expect((await pi.prompt("/undo list")).shown).toContain("for:  write notes.md\n  kept: notes.md");
});

test("a child's delete is kept too", async () => {
  const app = harness({ modules: ["team"] }, { "notes.md": "notes" });
  const { pi, model } = await startPi(app);
  model.script({ call: "dispatch", args: { task: "Tidy." } }, bash("rm notes.md"));
  await pi.prompt("Go.");
  expect(app.exists("notes.md")).toBe(false);
  await pi.prompt("/undo");
  expect(app.read("notes.md")).toBe("notes");
});

test.each([
  [
    "a prompt in the answers",
    { prompts: [{ name: "undo", body: "Take it back." }], modules: ["guard", "prompts"] },
    {},
  ],
  [
    "another extension",
    { modules: ["guard"] },
    {
      ".pi/extensions/z.ts": 'export default (pi) => pi.registerCommand("undo", { handler() {} });',
    },
  ],
])("where %s has taken /undo, it stays theirs", async (_what, answers, files) => {
  const { commands } = await (await startPi(harness(answers, files))).pi.send("get_commands");
  const undos = commands.filter(({ name }) => name.startsWith("undo"));
  expect(undos.map(({ name, description }) => [name, /Put back/.test(description)])).toEqual([
    ["undo", false],
  ]);
});

test.each([
  ["cd src && git checkout index.ts"],
  ["git -C src restore '*.ts'"],
  ["sed -i d notes.md"],
  ["echo x 1<> notes.md"],
  ["rm cache/model.bin"],
  ["git rm -qf src/index.ts && git reset -q"],
  ["git stash -q && git stash drop", { yes: true }],
  ["git stash drop && git branch -D spike && git reflog -n0 && git prune"],
  ["find . -name '*.png' | xargs rm"],
  ["rm -r uploads", { yes: true }],
  ["git reset --hard", { yes: true }],
  ["git clean -fd uploads notes.md"],
  ["git stash clear", { yes: true }],
  ["rm $(cat <<< notes.md | rev | rev)", { yes: true }],
])("%s is put back", async (command, options) => {
  const app = shop();
  const before = app.state();
  app.guarded(command, options);
  expect(app.state()).not.toEqual(before);
  await app.cli("undo", "--yes");
  expect(app.state()).toEqual(before);
});

test("staged work, a file's mode and a link come back as they were", async () => {
  const app = shop();
  sh(app, "git add -A && echo later >> src/index.ts && chmod 700 notes.md && ln -s notes.md link");
  const before = app.state();
  app.guarded("git reset -q --hard && rm link && git prune", { yes: true });
  await app.cli("undo", "--yes");
  expect([app.state(), fs.readlinkSync(app.at("link"))]).toEqual([before, "notes.md"]);
});

test.each([
  "cat notes.md",
  "echo more >> notes.md",
  "echo new > new.md",
  "mv notes.md moved.md",
  "rm test/index.test.ts",
  "rm -r dist",
  "git checkout -qb other",
  "git stash -q",
  "false && rm notes.md",
])("%s destroys nothing that git lacks, and leaves nothing to undo", async (command) => {
  const app = shop();
  app.guarded(command);
  expect(await app.kept()).toEqual([]);
});

test("a call that destroys nothing does not start git", () => {
  const app = shop();
  app.write("../bin/git", `#!/bin/sh\ntouch '${app.at("../started")}'\n`);
  fs.chmodSync(app.at("../bin/git"), 0o755);
  vi.stubEnv("PATH", app.at("../bin"));
  try {
    for (const command of ["ls", "echo a >> notes.md", "echo b > new.md"]) app.guarded(command);
    expect(app.exists("../started")).toBe(false);
  } finally {
    vi.unstubAllEnvs();
  }
});

test("keeping leaves git's index, stash and refs alone, and outlives git clean", async () => {
  const app = shop();
  const [, git] = app.state();
  const index = fs.readFileSync(app.at(".git/index"));
  app.guarded("rm notes.md");
  expect([app.state()[1], fs.readFileSync(app.at(".git/index"))]).toEqual([git, index]);
  sh(app, "git clean -qffdx");
  await app.cli("undo", "--yes");
  expect(app.read("notes.md")).toBe("notes\n");
});

test("a no-access file, a disposable one and a key in the command are never copied", async () => {
  const app = shop();
  const key = `ghp_${"a1B2".repeat(9)}`;
  app.guarded(`TOKEN=${key} git clean -qfdx`, { yes: true });
  expect(storeText(app)).toContain("slow");
  for (const text of ["KEY=closed", "built", key]) expect(storeText(app)).not.toContain(text);
});

test("outside git it works too, also once the project has moved", async () => {
  const app = shop({ git: false });
  app.guarded("rm notes.md");
  const moved = project();
  fs.rmdirSync(moved.root);
  fs.renameSync(app.root, moved.root);
  await moved.cli("undo", "--yes");
  expect([moved.read("notes.md"), app.exists("notes.md")]).toEqual(["notes\n", false]);
});

describe("undo", () => {
  test("keeps what it displaces, and goes back one call at a time", async () => {
    const app = shop();
    app.guarded("rm uploads/a.png");
    app.guarded("echo done > notes.md");
    const { displaced } = JSON.parse((await app.cli("undo", "--yes", "--json")).stdout);
    expect(app.read("notes.md")).toBe("notes\n");
    await app.cli("undo", displaced, "--yes");
    expect(app.read("notes.md")).toBe("done\n");
    await app.cli("undo", (await app.kept()).at(-1).id, "--yes");
    expect(app.exists("uploads/a.png")).toBe(true);
  });

  test("moves no branch that has taken the name", async () => {
    const app = shop();
    app.guarded("git branch -D spike && git checkout -qb spike");
    const { restored } = JSON.parse((await app.cli("undo", "--yes", "--json")).stdout);
    expect(sh(app, `git show ${restored[0].split(" ")[1]}:spike.txt`).stdout).toBe("spiked\n");
    expect(sh(app, "git show spike:spike.txt").status).not.toBe(0);
  });

  test.each([
    [[], "--yes"],
    [["nosuch", "--yes"], "Nothing is kept as nosuch"],
    [["--yes"], "notes.md  is now a folder"],
  ])("%j is refused with a reason, and changes nothing", async (args, message) => {
    const app = shop();
    app.guarded("rm notes.md uploads/a.png && mkdir notes.md");
    expect(await app.cli("undo", ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect((await app.cli("undo", "--dry-run")).stdout).toContain("uploads/a.png");
    expect(app.exists("uploads/a.png")).toBe(false);
  });
});

describe("its limits", () => {
  function limited(limits) {
    const app = shop();
    app.edit(RULES, /^undo:.*/m, `undo: ${JSON.stringify(limits)}`);
    app.write("big.bin", Buffer.alloc(2_000_000, 1));
    return app;
  }

  test("make a call ask when what git lacks is too large, and the rest is kept after a yes", async () => {
    const app = limited({ megabytes: 1 });
    expect(app.judge("rm big.bin").reason).toContain("big.bin is too large to keep");
    expect(app.judge("mv big.bin other.bin").decision).toBe("allow");
    sh(app, "cp big.bin src/big.bin && git add src/big.bin && git commit -qm big");
    expect(app.judge("rm src/big.bin").decision).toBe("allow");
    sh(app, "echo more >> src/big.bin");
    expect(app.judge("git restore src").decision).toBe("ask");
    expect(app.guarded("rm big.bin notes.md", { yes: true })).toContain("was not kept");
    expect((await app.kept())[0].items).toEqual([{ kind: "file", path: "notes.md" }]);
  });

  test("drop the oldest copies, by size and by age", async () => {
    const app = limited({ totalMegabytes: 3, days: 1 });
    for (const command of ["cp big.bin b.bin && rm big.bin", "rm notes.md", "rm b.bin"])
      app.guarded(command);
    const kept = await app.kept();
    expect(kept.map(({ command }) => command)).toEqual(["rm b.bin", "rm notes.md"]);
    const [id, store] = [kept[1].id, ".git/harness-undo"];
    fs.renameSync(app.at(`${store}/${id}`), app.at(`${store}/${id.replace(/^\d{4}/, "2001")}`));
    app.guarded("rm uploads/a.png");
    expect((await app.kept()).map(({ command }) => command)).toEqual([
      "rm uploads/a.png",
      "rm b.bin",
    ]);
  });

  test("that are not numbers are a mistake in the rules", () => {
    expect(limited({ days: "many" }).rules().problem).toMatch(/rules.yaml:\d+ +undo takes numbers/);
  });
});

// The fixture is never refreshed: every release must open it.
test("an entry of the first format is put back whole, in a repository that has none of its objects", async () => {
  const app = harness({ modules: ["guard"] });
  sh(app, "git init -qb main && git add -A && git commit -qm other");
  fs.cpSync(inPackage("test/fixtures/undo-1"), app.at(".git/harness-undo"), { recursive: true });
  expect(await app.cli("undo", "--yes")).toMatchObject({ code: 0 });
  const look = "cat link; git show :staged.txt spike:spike.txt; git stash list --format=%gs";
  expect(sh(app, look).stdout).toBe("notes\nstaged\nspiked\nOn main: half an idea\n");
});
