import { describe, expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { project } from "../support/project.ts";

const GATE = ".pi/extensions/tilldone.ts";
const LOCK = ".pi/harness.lock";

describe("a conflict", () => {
  async function conflicted() {
    const app = await generated({ modules: ["tasks", "conventions"] });
    app.edit(GATE, '"no task"', '"my words"');
    app.write(GATE, `${app.read(GATE)}// my note\n`);
    app.release("tilldone.ts.hbs", (text) =>
      text.replace('"no task"', '"new words"').replace("There are no tasks.", "None."),
    );
    return { app, mine: app.read(GATE) };
  }

  test("leaves the user's file working in Pi, with the marked-up merge beside it, until that is deleted", async () => {
    const { app, mine } = await conflicted();
    expect((await app.update()).actions[GATE]).toBe("conflict");
    expect(app.read(GATE)).toBe(mine);
    expect(app.read(`${GATE}.conflict`)).toMatch(
      /<<<<<<< yours\n.*my words[\s\S]*new words.*\n>>>>>>> template/,
    );
    const { pi } = await startPi(app);
    expect((await pi.prompt("/tilldone on")).shown).toContain("my words");

    app.write(`${GATE}.conflict`, "half settled");
    const open = app.tree();
    expect((await app.update()).actions).toEqual({ [GATE]: "conflict" });
    expect(app.tree()).toEqual(open);

    app.remove(`${GATE}.conflict`);
    expect((await app.update()).actions).toEqual({ [LOCK]: "update" });
    expect(app.read(GATE)).toBe(mine);
  });

  test("holds back a team's library that the user's file still relies on", async () => {
    const app = project({
      "../team/hi/module.yaml": "summary: x\nfiles: [{ from: extensions/hi.ts }]\n",
      "../team/hi/lib/words.ts": 'export const hello = "hello";\n',
      "../team/hi/extensions/hi.ts": `import { hello } from "../lib/words.ts";
export default (pi) => pi.registerCommand("hi", { handler: (_, ctx) => ctx.ui.notify(hello) });`,
    });
    await app.cli("--yes", "--from", "../team", "--modules", "hi");
    app.edit(".pi/extensions/hi.ts", "notify(hello)", 'notify(hello + " you")');
    for (const file of ["lib/words.ts", "extensions/hi.ts"])
      app.edit(`../team/hi/${file}`, /(?<!")hello/g, "greeting");
    expect((await app.cli("update", "--yes")).stdout).toMatch(
      /hi.ts +conflict[\s\S]*words.ts +wait/,
    );
    expect((await (await startPi(app)).pi.prompt("/hi")).shown).toBe("hello you");
    await app.cli("update", "--yes", "--force");
    expect(app.read(".pi/lib/words.ts")).toContain("const greeting");
  });
});
