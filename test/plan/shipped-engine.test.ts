import { expect, test } from "vitest";
import { harness } from "../support/project.ts";

// An agent that is not Pi: it has other tools, and keeps its own files elsewhere.
const OTHER_HOST = `
import { engine } from "./.pi/lib/harness-guard.mjs";
const host = {
  tools: new Map([["Shell", "bash"], ["Save", "replace"]]),
  filesMeant: (_tool, given, place) => [place.cwd + "/" + given],
  protectedPaths: ["./.other/"],
  editablePaths: [],
  protectedName: ".other/",
  globsMeant: (glob) => [glob],
  dataFolder: "../data",
  hasHarness: () => false,
};
const rules = engine.parseRules('{ "noDeletePaths": ["app.db"] }', JSON.parse);
const judge = (toolName, input) => engine.judgeCall({ toolName, input }, rules, engine.placeFor(host, ".")).decision;
console.log([
  judge("Shell", { command: "cd . && rm *.db" }),
  judge("Shell", { command: "rm .other/config" }),
  judge("Save", { path: ".other/config" }),
  judge("Save", { path: ".pi/settings.json" }),
].join(" "));`;

test("the shipped engine runs in plain Node, with the tools and protected paths of its host", async () => {
  const app = harness(
    { modules: ["guard"] },
    { "hook.mjs": OTHER_HOST, "app.db": "rows", ".other/config": "" },
  );
  // The entry point is plain JavaScript, but only Node 22.18 and later load a file that ends in .ts.
  app.write(".pi/lib/harness-guard.mjs", app.read(".pi/lib/harness-guard.ts"));
  const { stdout, stderr } = await app.run(process.execPath, ["hook.mjs"]);
  expect(stdout, stderr).toBe("block block ask allow\n");
});
