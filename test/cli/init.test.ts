import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/project.ts";
import { SAMPLES } from "../support/samples.ts";
import { stash } from "../support/stash.ts";

test("the same answers give the same bytes, also when read back from the written file", async () => {
  const first = await stash();
  const second = project({}, "other place ü");
  await second.cli("--answers", first.at(".pi/harness.yaml"));
  expect(second.tree(".pi")).toEqual(first.tree(".pi"));
  expect(second.read("PLAN.md")).toBe(first.read("PLAN.md"));
});

test("the lock holds the runtime only as a hash", async () => {
  const { files } = parse((await stash()).read(".pi/harness.lock"));
  expect(files[".pi/lib/harness-guard.ts"]).toEqual({
    module: "lib",
    sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
  });
});

test("--dry-run writes nothing and lists what a real run then writes", async () => {
  const app = project();
  const dry = JSON.parse((await app.cli("new folder", "--yes", "--dry-run", "--json")).stdout);
  expect(fs.readdirSync(app.root)).toEqual([]);
  const real = JSON.parse((await app.cli("new folder", "--yes", "--json")).stdout);
  expect(real).toEqual({ ...dry, dryRun: false });
  expect(real.files.map((file) => file.path).sort()).toEqual(Object.keys(app.tree("new folder")));
});

test("--preset minimal writes conventions, routing and the guard", async () => {
  const { stdout } = await project().cli("--yes", "--json", "--preset", "minimal");
  expect(JSON.parse(stdout).modules).toEqual(["conventions", "routing", "guard"]);
});

test.each([
  [[], "no terminal"],
  [["--json"], "Add --yes"],
  [["--yes", "--modules", "gaurd"], "Did you mean guard?"],
  [["--yes", "--preset", "huge"], "minimal, default, full"],
  [["--answers", "nowhere.yaml"], "nowhere.yaml  does not exist"],
  [["inti", "--yes"], "Did you mean init?"],
  [["--yse"], "Did you mean --yes?"],
])("%j exits 2 and writes nothing", async (args, message) => {
  const app = project();
  const { code, stderr } = await app.cli(...args);
  expect([code, fs.readdirSync(app.root)]).toEqual([2, []]);
  expect(stderr).toContain(message);
});

describe("files that are already there", () => {
  const mine = { "PLAN.md": "my plan\n", ".pi/APPEND_SYSTEM.md": "my rules\n" };
  const answers = "version: 1\nrouting: { strong: acme/big, cheap: acme/small }\n";

  test("are kept under --yes, and the output says so", async () => {
    const app = project(mine);
    const { code, stdout } = await app.cli("--yes");
    expect(app.tree()).toMatchObject(mine);
    expect(stdout).toMatch(/PLAN.md +keep: it was already here/);
    expect(code).toBe(0);
  });

  test("are replaced under --force, with a copy that git ignores and no later run overwrites", async () => {
    const app = project(mine);
    await app.cli("--yes", "--force");
    app.write(".pi/APPEND_SYSTEM.md", "my second rules\n");
    await app.cli("--yes", "--force");
    expect(app.read(".pi/APPEND_SYSTEM.md")).toContain("# Project: app");
    expect(app.tree(".harness")).toEqual({
      ".gitignore": "*\n",
      "backup/PLAN.md": "my plan\n",
      "backup/.pi/APPEND_SYSTEM.md": "my rules\n",
      "backup/.pi/APPEND_SYSTEM.md.2": "my second rules\n",
    });
  });

  test("settings.json is merged by key, in its own layout, and the user's values win", async () => {
    const settings =
      '\uFEFF{\r\n\t"theme": "light",\r\n\t"packages": ["a",   "b"],\r\n\t"harness": {\r\n\t\t"local": "x/y"\r\n\t}\r\n}\r\n';
    const app = project({ ".pi/settings.json": settings, "a.yaml": answers });
    expect((await app.cli("--answers", "a.yaml")).stdout).toContain("kept your theme");
    const merged = app.read(".pi/settings.json");
    expect(merged).toMatch(/^\uFEFF\{\r\n\t"theme": "light",\r\n\t"packages": \["a", {3}"b"\],/);
    expect(merged).not.toMatch(/[^\r]\n/);
    expect(JSON.parse(merged.slice(1))).toMatchObject({
      defaultModel: "big",
      harness: { local: "x/y", cheap: "acme/small" },
    });
  });

  test("--force takes our settings over the user's, and keeps the rest of theirs", async () => {
    const app = project({ ".pi/settings.json": '{ "theme": "light", "quietStartup": true }' });
    app.write("a.yaml", "version: 1\n");
    await app.cli("--answers", "a.yaml", "--force");
    expect(JSON.parse(app.read(".pi/settings.json"))).toMatchObject({
      theme: "app-dark",
      quietStartup: true,
    });
    expect(app.read(".harness/backup/.pi/settings.json")).toContain("light");
  });

  test("a settings.json that Pi cannot read stops the run, with its line", async () => {
    const files = { ".pi/settings.json": '{\n  // mine\n  "theme": "light"\n}\n' };
    const app = project(files);
    const { code, stderr } = await app.cli("--yes");
    expect(stderr).toContain(".pi/settings.json:2  Not valid JSON");
    expect([code, app.tree()]).toEqual([2, files]);
  });

  test("a file where a folder must go stops the run before anything is written", async () => {
    const app = project({ ".pi/themes": "a file" });
    const { code, stderr } = await app.cli("--yes");
    expect(stderr).toContain(".pi/themes/app-dark.json  cannot be read");
    expect([code, app.tree()]).toEqual([2, { ".pi/themes": "a file" }]);
  });
});

test("it warns of a hidden global prompt, and of a tool name that would stop Pi", async () => {
  const tool = (name) =>
    `export default (pi) => pi.registerTool({\n label: "x",\n name: "${name}", parameters: {} });`;
  const app = project({
    "../home/.pi/agent/APPEND_SYSTEM.md": "global",
    "../home/.pi/agent/extensions/todo/index.ts": tool("tilldone"),
    "../home/.pi/agent/extensions/other.ts": tool("unrelated"),
    "../home/.pi/agent/settings.json": '{ "packages": ["npm:@acme/agents@1"] }',
    "../home/.pi/agent/npm/node_modules/@acme/agents/extensions/main.ts": tool("dispatch"),
  });
  const { warnings } = JSON.parse((await app.cli("--yes", "--json")).stdout);
  expect(warnings).toEqual([
    {
      code: "tool-clash",
      message: expect.stringContaining("todo/index.ts also has a tool named tilldone"),
    },
    {
      code: "tool-clash",
      message: expect.stringContaining("main.ts also has a tool named dispatch"),
    },
  ]);
  app.remove(".pi");
  const unguarded = await app.cli("--yes", "--json", "--modules", "conventions");
  expect(JSON.parse(unguarded.stdout).warnings).toEqual([
    { code: "hides-global-prompt", message: expect.stringContaining("agent/APPEND_SYSTEM.md") },
  ]);
  expect(JSON.parse((await project().cli("--yes", "--json")).stdout).warnings).toEqual([]);
});

// `--yes` renders from what it has detected, and `update` from the answers as it parses them.
test.each(Object.keys(SAMPLES))(
  "after --yes in the %s sample, update has nothing to do",
  async (name) => {
    const app = project(SAMPLES[name], "Ünï: #1 [app]");
    await app.cli("--yes");
    const written = app.tree();
    expect([(await app.cli("update", "--yes")).code, app.tree()]).toEqual([0, written]);
  },
);
