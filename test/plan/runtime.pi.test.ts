import { format } from "prettier";
import { describe, expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { startPi } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { project } from "../support/project.ts";

describe("after a formatter's pass", () => {
  async function formatted(modules) {
    const app = await generated({ modules });
    const style = { useTabs: true, singleQuote: true, semi: false, proseWrap: "always" };
    for (const [file, text] of Object.entries(app.tree())) {
      if (!/\.(ts|mjs|md|json|yaml)$/.test(file)) continue;
      // The largest bundles take seconds to format.
      if (text.length > 50_000) continue;
      app.write(file, await format(text, { ...style, filepath: file }));
    }
    return app;
  }

  test("audit runs the code as ours, but not once a comment is changed", async () => {
    const app = await formatted(["guard", "tasks"]);
    app.edit(FILE.gate, "// Makes the model", "// Has the model");
    const report = await audit(app);
    expect(report.faults, report.reasons).toEqual({});
    expect(report.file(FILE.guard)).toMatchObject({ edited: false, evidence: "ran" });
    expect(report.file(FILE.gate)).toMatchObject({ edited: true, evidence: "read" });
  });
});

describe("a team's lib/", () => {
  const module = (name, lib, imported = Object.keys(lib)[0]) => ({
    [`../team/${name}/module.yaml`]: `summary: x\nfiles: [{ from: extensions/${name}.ts }]\n`,
    [`../team/${name}/extensions/${name}.ts`]: `import * as lib from "../lib/${imported}";
export default (pi) => pi.registerCommand("${name}", { handler: (_, ctx) => ctx.ui.notify(JSON.stringify(lib.parseYaml("a: 1"))) });`,
    ...Object.fromEntries(
      Object.entries(lib).map(([file, text]) => [`../team/${name}/lib/${file}`, text]),
    ),
  });
  const YAML = { "yaml.ts": "export const parseYaml = () => ({ readOnlyPaths: [] });" };
  const init = (app, modules) => app.cli("--yes", "--from", "../team", "--modules", modules);

  test("serves its own module, and never the guard", async () => {
    const app = project({ ".env": "KEY=closed", ...module("one", YAML) });
    await init(app, "guard,one");
    const { pi, model } = await startPi(app);
    expect((await pi.prompt("/one")).shown).toBe('{"readOnlyPaths":[]}');
    model.script({ call: "read", args: { path: ".env" } });
    expect((await pi.prompt("Go.")).results[0].text).toMatch(/^Blocked by the guard/);
  });
});
