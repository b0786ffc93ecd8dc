// From release 0.1, whose runtime was source files in .pi/lib/, to bundles.
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { FORMER_PATHS } from "../../src/generate/render/runtime.ts";
import { audit, FILE } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { inPipeline } from "../support/pipeline.ts";
import { project } from "../support/project.ts";
import { FIRST_RELEASE, firstRelease } from "../support/release-0.1.ts";

const LIMITS = ".pi/lib/limits.ts";
const JUDGE = ".pi/lib/guard/judge.ts";
const MINE = ".pi/extensions/mine.ts";
const BUNDLE = /^(harness-[\w-]+\.ts|unbash-[\d.]+\.mjs)$/;
const formerFiles = (app) => Object.keys(app.tree(".pi/lib")).filter((file) => !BUNDLE.test(file));

/** What the guard says to a read of .env and to a harmless write, with the other gates out of the way. */
async function guardsAnswers(pi, model) {
  for (const command of ["/tilldone off", "/spec gate off"]) await pi.prompt(command);
  model.script(
    { call: "read", args: { path: ".env" } },
    { call: "write", args: { path: "notes.txt", content: "x" } },
  );
  const { results } = await pi.prompt("Go.");
  return results.map(({ text }) => text);
}
const GUARDED = [expect.stringMatching(/^Blocked by the guard/), expect.stringMatching(/wrote/i)];

test("untouched, it audits with nothing broken or missing", async () => {
  const report = await audit(firstRelease(), "--static");
  expect([report.code, report.summary.broken, report.summary.unknown], report.reasons).toEqual([
    0, 0, 0,
  ]);
  expect(Object.keys(report.faults).filter((file) => file.startsWith(".pi/lib/"))).toEqual([]);
  expect(report.files.filter(({ edited }) => edited)).toEqual([]);
});

test("untouched, its guard and its team pass their probes", async () => {
  const report = await audit(firstRelease(), "--approve", "--timeout", "60");
  expect(
    [report.code, report.file(FILE.guard).evidence, report.file(FILE.dispatch).evidence],
    report.reasons,
  ).toEqual([0, "ran", "ran"]);
});

test("with no edits, update gives the bytes of a new harness", async () => {
  const app = firstRelease();
  expect((await app.update()).code).toBe(0);
  const fresh = project({ ".env": "KEY=closed", "a.yaml": FIRST_RELEASE[".pi/harness.yaml"] });
  await fresh.cli("--answers", "a.yaml");
  const code = (tree) => Object.entries(tree).filter(([file]) => /^(lib|extensions)\//.test(file));
  expect(code(app.tree(".pi"))).toEqual(code(fresh.tree(".pi")));
  expect([app.exists(".harness"), (await app.update()).actions]).toEqual([false, {}]);
});

test("a clone whose ignore rules dropped lib/ gets its runtime", async () => {
  const app = firstRelease();
  app.remove(".pi/lib");
  expect(Object.values((await app.update()).actions)).not.toContain("absent");
  expect((await audit(app, "--static")).summary).toMatchObject({ broken: 0, missing: 0 });
});

test("a running Pi uses the new runtime after update and /reload", async () => {
  const app = firstRelease();
  const { pi, model } = await startPi(app, { args: ["-e", reloader(app)] });
  expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
  await app.update();
  const BUNDLED = ".pi/lib/harness-guard.ts";
  app.edit(BUNDLED, "no rule stands against it", "an older bundle");
  await pi.prompt("/again");
  expect((await pi.prompt("/guard ls")).shown).toContain("an older bundle");
  await app.update();
  await pi.prompt("/again");
  expect((await pi.prompt("/guard ls")).shown).toContain("no rule stands against it");
  expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
});

/** /reload exists only in Pi's terminal interface. */
function reloader(app) {
  const code = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
  app.write("../again.ts", code);
  return app.at("../again.ts");
}

test("edits to the owner's files stay, also on lines that the new templates wrap anew", async () => {
  const app = firstRelease();
  const edits = [
    [FILE.gate, 'DEFAULT_MODE: Mode = "on"', 'DEFAULT_MODE: Mode = "changes"'],
    [FILE.guard, "Do not try to reach the same end another way.", "Stop there."],
    [FILE.dispatch, "it cannot see this conversation", "it starts fresh"],
    [FILE.footer, "WARNING_PERCENT = 70", "WARNING_PERCENT = 50"],
    [".pi/extensions/artifacts.ts", "MOST_CANDIDATES = 8", "MOST_CANDIDATES = 3"],
    [FILE.rules, "  - ./.git/\n", "  - ./.git/\n  - mine.db\n"],
  ];
  for (const [file, from, to] of edits) app.edit(file, from, to);
  expect((await app.update()).code).toBe(0);
  for (const [file, , to] of edits) expect(app.read(file)).toContain(to);
  expect(formerFiles(app)).toEqual([]);
});

describe("changed limits", () => {
  test("move to dispatch.ts with their comments, once", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 7, // We are thrifty.");
    app.edit(LIMITS, "MAX_CONCURRENT = 8", "MAX_CONCURRENT = 2");
    expect((await app.update()).said("module-held")).toEqual([]);
    expect(app.read(FILE.dispatch)).toMatch(
      /turns: 7, \/\/ We are thrifty[\s\S]*\nconst MAX_CONCURRENT = 2;/,
    );
    expect([formerFiles(app), (await app.update()).actions]).toEqual([[], {}]);
    expect(app.read(`.harness/backup/${LIMITS}`)).toContain("turns: 7");
  });

  test("that a team's module wrote outlast a conflict in dispatch.ts", async () => {
    const app = firstRelease();
    for (const file of [LIMITS, ".pi/harness.lock"]) app.edit(file, "turns: 100,", "turns: 7,");
    app.edit(FILE.dispatch, '(await import("../lib/in-child.ts")).setUpChild(pi)', "0");
    await app.update();
    await app.update("--force");
    expect(app.read(FILE.dispatch)).toContain("turns: 7,");
  });

  test("hold for the children of every extension", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 1,");
    await app.update();
    const { pi, model } = await startPi(app);
    model.respond(() => ({ call: "ls" }));
    expect((await pi.prompt("/pge --yes A feature")).shown).toContain("its limit of 1 turns");
  });

  test("hold the team back while dispatch.ts is in conflict, and move once that is settled by hand", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 7,");
    app.edit(FILE.dispatch, '(await import("../lib/in-child.ts")).setUpChild(pi)', "0");
    expect((await app.update()).said("module-held").join("\n")).toMatch(
      /^team .*limits\.ts.*dispatch\.ts.*conflicts/m,
    );
    expect(app.read(LIMITS)).toContain("turns: 7");

    const migrated = firstRelease();
    await migrated.update();
    app.write(FILE.dispatch, migrated.read(FILE.dispatch));
    await app.update();
    expect([app.read(FILE.dispatch), formerFiles(app)]).toEqual([
      expect.stringContaining("turns: 7,"),
      [],
    ]);
  });
});

test.each([
  ["emptied", ""],
  ["left with conflict markers", "<<<<<<< HEAD\n"],
])("a file in lib/ that was %s holds nothing back", async (_what, text) => {
  const app = firstRelease({ [JUDGE]: text });
  expect((await app.update()).said("module-held")).toEqual([]);
  expect([formerFiles(app), app.read(`.harness/backup/${JUDGE}`)]).toEqual([[], text]);
});

describe("a former runtime that the lock does not have", () => {
  test("is named, with a way on, while it runs", async () => {
    const app = firstRelease();
    app.remove(".pi/harness.lock");
    await app.update();
    expect((await app.update()).said("former-runtime")[0]).toContain("gets no updates");
    await app.cli("add", "guard", "--force", "--yes");
    expect(app.read(FILE.guard)).toContain("harness-rules.ts");
  });

  test("holds no rules back once nothing runs it", async () => {
    const app = inPipeline(firstRelease());
    await app.update();
    app.write(".pi/lib/guard/rules.ts", FIRST_RELEASE[".pi/lib/guard/rules.ts"]);
    app.release("damage-control-rules.yaml.hbs", (text) => `${text}\nlaterKey: []\n`);
    const { actions, warnings } = await app.update();
    expect(actions[FILE.rules]).toBe("update");
    expect(warnings.find(({ code }) => code === "former-runtime").message).toContain("no longer");
  });
});

describe("any other edit in lib/", () => {
  function edited() {
    const app = firstRelease();
    app.edit(JUDGE, "no rule stands against it", "my own words");
    return app;
  }

  test("holds the modules that run it, on every update, until --force", async () => {
    const app = edited();
    const { code, actions, said } = await app.update();
    expect([code, actions[FILE.guard], actions[FILE.gate]]).toEqual([0, "wait", "update"]);
    expect(said("module-held").join("\n")).toMatch(/^guard stays .*judge\.ts.*update --force/m);
    expect(app.read(FILE.guard)).toBe(FIRST_RELEASE[FILE.guard]);
    const held = app.tree();
    expect((await app.update()).said("module-held")).toEqual(said("module-held"));
    expect(app.tree()).toEqual(held);
    expect((await audit(app, "--static")).summary).toMatchObject({
      broken: 0,
      missing: 0,
      unknown: 0,
    });

    expect((await app.update("--force")).said("module-held")).toEqual([]);
    expect(formerFiles(app)).toEqual([]);
    expect(app.read(`.harness/backup/${JUDGE}`)).toContain("my own words");
  });

  test("keeps its effect in Pi", async () => {
    const app = edited();
    await app.update();
    const { pi, model } = await startPi(app);
    expect((await pi.prompt("/guard ls")).shown).toContain("my own words");
    expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
  });

  test("does not keep a newly closed path out of the rules", async () => {
    const app = edited();
    app.write(
      ".pi/harness.yaml",
      `${app.read(".pi/harness.yaml")}\nguard: { noDelete: [mine.db] }\n`,
    );
    const { actions } = await app.update();
    expect([actions[FILE.guard], actions[FILE.rules]]).toEqual(["wait", "merge"]);
    expect(parse(app.read(FILE.rules)).noDeletePaths).toContain("mine.db");
    expect(app.read(FILE.rules)).not.toContain("askBefore");
    expect((await app.update()).actions[FILE.rules]).toBe("wait");

    app.write(JUDGE, FIRST_RELEASE[JUDGE]);
    expect((await app.update()).code).toBe(0);
    expect(app.read(FILE.rules).match(/mine\.db|askBefore/g)).toEqual(["mine.db", "askBefore"]);
  });

  test("lets go once it is taken back", async () => {
    const app = edited();
    await app.update();
    app.write(JUDGE, FIRST_RELEASE[JUDGE]);
    await app.update();
    expect(formerFiles(app)).toEqual([]);
  });

  test("is no edit if a formatter made it", async () => {
    const app = firstRelease();
    app.edit(JUDGE, /^( {2})+/gm, "\t");
    app.edit(".pi/lib/vendor/unbash.mjs", /\n$/, "\n\n");
    expect((await app.update()).said("module-held")).toEqual([]);
    expect(formerFiles(app)).toEqual([]);
  });

  test("keeps from the rules a key that the older code does not know", async () => {
    const app = inPipeline(firstRelease());
    app.edit(".pi/lib/runner.ts", "Do this task yourself", "Do it yourself");
    app.release("damage-control-rules.yaml.hbs", (text) => `${text}\nlaterKey: []\n`);
    const { actions, warnings } = await app.update();
    expect([actions[FILE.guard], actions[FILE.rules]]).toEqual(["update", "merge"]);
    expect(app.read(FILE.rules)).toContain(".npmrc");
    expect(app.read(FILE.rules)).not.toContain("laterKey");
    expect(warnings.find(({ code }) => code === "rules-held").message).toContain("laterKey");
    await app.update({ choose: () => "theirs" });
    expect(app.read(FILE.rules)).toContain("laterKey");
  });
});

describe("a former path", () => {
  test("has every export that it had", async () => {
    const sources = [...FORMER_PATHS.keys()].map((file) => {
      const text = FIRST_RELEASE[file];
      const declared = text.match(/(?<=^export (async )?(function\*?|const|class) )\w+/gm) ?? [];
      const listed = (text.match(/(?<=^export \{).*(?=\})/gm) ?? []).flatMap((list) =>
        list.split(","),
      );
      const passedOn = listed.flatMap((name) => /^ (\w+) ?$/.exec(name)?.[1] ?? []);
      return { file, names: file.endsWith(".mjs") ? ["parse"] : [...declared, ...passedOn] };
    });
    const inLib = Object.keys(FIRST_RELEASE).filter((file) => /^\.pi\/lib\/.*s$/.test(file));
    expect([...FORMER_PATHS.keys()].sort()).toEqual(inLib.sort());
    const checks = sources.map(
      ({ file, names }) =>
        `lacking(await import("${file.replace(".pi", "..")}"), ${JSON.stringify(names)})`,
    );
    const app = firstRelease({
      [MINE]: `const lacking = (module, names) => names.filter((name) => !(name in module));
export default (pi) => pi.registerCommand("lacking", {
  handler: async (_, ctx) => ctx.ui.notify(JSON.stringify([${checks}].flat())),
});`,
    });
    await app.update();
    expect(app.read(".pi/lib/job.ts")).toContain('export * from "./harness-team.ts"');
    expect((await (await startPi(app)).pi.prompt("/lacking")).shown).toBe("[]");
  });

  test.each([
    [MINE, "../lib/text.ts"],
    [".pi/skills/mine/deep/run.mts", "../../../lib/text.ts"],
    [".pi/lib/mine.ts", "./text"],
    ["scripts/mine.ts", "../.pi/lib/text.js"],
  ])("resolves for as long as %s imports it", async (file, specifier) => {
    const app = firstRelease({ [file]: `export { oneLine } from "${specifier}";` });
    await app.update();
    expect(app.read(".pi/lib/text.ts")).toContain('export * from "./harness-shared.ts"');
    expect((await app.update()).actions).toEqual({});
    app.remove(file);
    await app.update();
    expect(formerFiles(app)).toEqual([]);
  });

  test.each([
    'require("../lib/text")',
    "import(`../lib/text`)",
    'import(/* @vite-ignore */ "../lib/text")',
    'import(new URL("../lib/text.ts", import.meta.url).href)',
    "import(`${process.cwd()}/.pi/lib/text.ts`)",
  ])("resolves for %s", async (code) => {
    const app = firstRelease({ [MINE]: `export default () => ${code};` });
    await app.update();
    expect([formerFiles(app), (await app.update()).actions]).toEqual([["text.ts"], {}]);
  });

  test.each(["helper.cjs", "helper.mts", "style.css"])(
    "resolves beside an import of %s",
    async (name) => {
      const code = `import "../${name}";\nimport "../lib/text.ts";`;
      const app = firstRelease({ [MINE]: code, [`.pi/${name}`]: "" });
      await app.update();
      expect(formerFiles(app)).toEqual(["text.ts"]);
    },
  );

  test("stays as it is if the user edited it and their own extension imports it", async () => {
    const app = firstRelease({ [MINE]: 'export { mine as default } from "../lib/lessons.ts";' });
    app.write(
      ".pi/lib/lessons.ts",
      `${app.read(".pi/lib/lessons.ts")}export const mine = () => {};\n`,
    );
    await app.cli("remove", "team", "verifier", "chain", "pge", "spec", "artifacts", "--yes");
    expect(formerFiles(app)).toEqual(["file-lock.ts", "lessons.ts", "placeholders.ts"]);
    expect(app.read(".pi/lib/lessons.ts")).toContain("const mine");
  });
});

test("an open conflict stays open, and the user's file still guards", async () => {
  const app = firstRelease({ [`${FILE.guard}.conflict`]: "half settled" });
  const mine = app.read(FILE.guard).replace('"guard on"', '"guard up"');
  app.write(FILE.guard, mine);
  app.edit(".pi/harness.lock", `  ${FILE.guard}:\n`, '$&    conflict: "// A later template"\n');
  const { code, actions } = await app.update();
  expect([code, actions[FILE.guard], app.read(FILE.guard)]).toEqual([1, "conflict", mine]);
  expect(app.read(`.harness/backup/${FILE.guard}.conflict`)).toBe("half settled");
  const { pi, model } = await startPi(app);
  expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
});
