// From release 0.1, whose runtime was source files in .pi/lib/, and from 0.2, whose bundles exported everything.
import { describe, expect, test } from "vitest";
import { FILE } from "../support/audit.ts";
import { LIB } from "../support/bundles.ts";
import { startPi } from "../support/pi.ts";
import { FIRST_RELEASE, firstRelease } from "../support/release-0.1.ts";
import { secondRelease } from "../support/release-0.2.ts";

const LIMITS = ".pi/lib/limits.ts";
const MINE = ".pi/extensions/mine.ts";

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

test("a running Pi uses the new runtime after update and /reload", async () => {
  const app = firstRelease();
  const { pi, model } = await startPi(app, { args: ["-e", reloader(app)] });
  expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
  expect((await pi.prompt("/guard helmfile destroy")).shown).toMatch(/^allow: /);
  await app.update();
  await pi.prompt("/again");
  expect((await pi.prompt("/guard helmfile destroy")).shown).toMatch(/^ask: /);
  expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
});

/** /reload exists only in Pi's terminal interface. */
function reloader(app) {
  const code = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
  app.write("../again.ts", code);
  return app.at("../again.ts");
}

describe("changed limits", () => {
  test("hold for the children of every extension", async () => {
    const app = firstRelease();
    app.edit(LIMITS, "turns: 100,", "turns: 1,");
    await app.update();
    const { pi, model } = await startPi(app);
    model.respond(() => ({ call: "ls" }));
    expect((await pi.prompt("/pge --yes A feature")).shown).toContain("its limit of 1 turns");
  });
});

describe("a harness of release 0.2", () => {
  const USES_THE_MANUAL = `import { once, setSection } from "../lib/harness-shared.ts";
const team = once(() => import("../lib/harness-team.ts"));
export default (pi) => pi.registerCommand("mine", {
  handler: async (_, ctx) => ctx.ui.notify((await (await team()).dispatch(pi, ctx, "worker", "Look", {})).text + typeof setSection),
});`;

  test("with edits and an extension of its owner's updates, and works in Pi", async () => {
    const app = secondRelease({ [MINE]: USES_THE_MANUAL });
    app.edit(FILE.guard, "Do not try to reach the same end another way.", "Stop there.");
    app.edit(FILE.guard, 'pi.on("session_start"', '// Mine.\n  pi.on("session_start"');
    app.edit(FILE.rules, "  - ./.git/\n", "  - ./.git/\n  - mine.db\n");
    expect((await app.cli("update", "--yes")).code).toBe(0);
    expect([
      app.exists(".pi/lib/harness-undo.ts"),
      app.exists(LIB.engine),
      app.exists(".harness"),
    ]).toEqual([false, true, false]);

    const { pi, model } = await startPi(app);
    expect(await guardsAnswers(pi, model)).toEqual([
      expect.stringContaining("Stop there."),
      GUARDED[1],
    ]);
    expect((await pi.prompt("/guard rm mine.db")).shown).toMatch(/^block: /);
    model.script({ say: "Looked." });
    expect((await pi.prompt("/mine")).shown).toMatch(/Looked\..*function/s);
  });

  test("whose guard is in conflict still guards in Pi, on the new runtime", async () => {
    const app = secondRelease();
    app.edit(
      FILE.guard,
      "rulesSummary(session.rules(ctx))",
      "rulesSummary(session.rules(ctx)).toUpperCase()",
    );
    expect([(await app.cli("update", "--yes")).code, app.exists(LIB.engine)]).toEqual([1, true]);
    const { pi, model } = await startPi(app);
    expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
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
  // The rest waits, since the older guard could not read newer rules.
  expect([actions[FILE.rules], app.read(FILE.rules)]).toEqual(["wait", FIRST_RELEASE[FILE.rules]]);
  const { pi, model } = await startPi(app);
  expect(await guardsAnswers(pi, model)).toEqual(GUARDED);
});
