import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { PI, scriptedModel } from "../support/pi.ts";
import { harness, tempFolder } from "../support/project.ts";
import { bash, dispatch, resultsIn } from "./team/support.ts";

/** Pi reads its version from the package.json in PI_PACKAGE_DIR, so the real Pi can be made to look old. */
function packageOf(version) {
  const real = inPackage("node_modules/@earendil-works/pi-coding-agent");
  const folder = tempFolder();
  fs.symlinkSync(path.join(real, "dist"), path.join(folder, "dist"));
  const manifest = JSON.parse(fs.readFileSync(path.join(real, "package.json"), "utf8"));
  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ ...manifest, version }));
  return folder;
}

test("an old Pi is told once which one is needed, starts no child, and is still guarded", async () => {
  const app = harness(
    { modules: ["guard", "team"], guard: { noDelete: ["app.db"] } },
    { "app.db": "rows" },
  );
  const model = await scriptedModel(app);
  app.env.PI_PACKAGE_DIR = packageOf("1.5.2");
  model.script(bash("rm app.db"), dispatch("task"));
  const { stderr } = await app.run(PI, ["-p", "go"]);

  const line = "This harness needs Pi 1.6.0 or newer, and this is 1.5.2. Run `pi update`.";
  expect(stderr).toBe(`${line}\n`);
  expect(resultsIn(model.requests.at(-1))).toEqual([
    expect.stringMatching(/^Blocked by the guard/),
    line,
  ]);
  expect(model.requests).toHaveLength(3);
});
