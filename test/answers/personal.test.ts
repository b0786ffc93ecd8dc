import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseAnswers } from "../../src/generate/modules/check-answers.ts";
import { templateValues } from "../../src/generate/modules/values.ts";
import { readSettings } from "../../src/runtime/shared/settings-format.ts";
import { yamlValue } from "../../src/shared/input/yaml-value.ts";
import { generated } from "../support/pipeline.ts";
import { catalog, project } from "../support/project.ts";
import { look } from "../support/survey.ts";

const LOCAL = ".pi/harness.local.yaml";

const read = (text) => readSettings(text, "mine.yaml", yamlValue);
const answersOf = (text) => parseAnswers(`version: 1\n${text}`, "a.yaml", catalog);

test.each([
  ["on", "on"],
  ["true", "on"],
  ["OFF", "off"],
  ["False", "off"],
  ["Changes", "changes"],
])("gate: %s is %s, in the answers and in personal settings", (written, gate) => {
  const text = `tasks: { gate: ${written} }`;
  expect([answersOf(text).tasks.gate, read(text).gate]).toEqual([gate, gate]);
});

test.each([
  ["# tasks, gate\ntasks:\n  gate: never", "mine.yaml:3  tasks.gate must be on, changes or off."],
  ["routing:\n  strong: a/cheap\n  cheap: []", "mine.yaml:3  routing.cheap must be provider/id"],
  ["routing:\n  chep: a/b", "mine.yaml:2  routing.chep is not a key here. Use strong, cheap"],
  ["\nguard: {}", "mine.yaml:2  guard is not a key here. Use routing, tasks"],
  ["routing: a/b", "mine.yaml:1  routing must be key: value lines."],
  ["routing:\n  local:\n    model: a/b\n    contextCeiling: 8k", "mine.yaml:4  routing.local.cont"],
  ["routing:\n\tcheap: a/b", "mine.yaml:2  Tabs"],
])("the mistake in %j has its place", (text, mistake) => {
  expect(read(text).mistakes).toEqual([expect.stringContaining(mistake)]);
});

test.each(["", "# nothing yet\n", "version: 1\nrouting:\ntasks:\n  gate:\n"])(
  "%j sets nothing",
  (text) => expect(read(text)).toEqual({ routing: {}, mistakes: [] }),
);

test("each role may be a list, which replaces a team module's and shares a ceiling", async () => {
  expect(answersOf("routing: { local: [a/x, a/y] }").routing).toEqual({
    local: { model: ["a/x", "a/y"] },
  });
  expect(() => answersOf("routing: { cheap: [a/x, y] }")).toThrow(/cheap\[1\] must be provider/);
  const ofTeam = { ...catalog.modules[0], defaults: { routing: { cheap: ["team/x"] } } };
  const values = templateValues(answersOf("routing: { cheap: [a/x] }"), [ofTeam]);
  expect(values.routing.cheap).toEqual(["a/x"]);

  const local = { model: ["a/x", "a/y"], contextCeiling: 4000, contextWindow: 9000 };
  const app = await generated({ modules: ["routing"], routing: { local } });
  const limits = { reserveTokens: 5000, keepRecentTokens: 1000 };
  expect(JSON.parse(app.read(".pi/settings.json"))).toMatchObject({
    compaction: { modelOverrides: { "a/x": limits, "a/y": limits } },
    harness: { local: "a/x", fallbacks: { local: ["a/y"] } },
  });
  expect((await look(app)).codes).toEqual([]);
});

test("a plain --yes writes the gate `changes`, and given or stored answers get none", async () => {
  const gateAfter = async (app, ...args) => {
    expect((await app.cli(...args, "--modules", "tasks")).code).toBe(0);
    return parse(app.read(".pi/harness.yaml")).tasks?.gate;
  };
  expect(await gateAfter(project(), "--yes")).toBe("changes");
  const app = project({ "a.yaml": "version: 1\n" });
  expect(await gateAfter(app, "--answers", "a.yaml")).toBeUndefined();
  expect(await gateAfter(app, "--yes")).toBeUndefined();
});

test("git ignores the personal file: at once, after an older harness's update, and with no module left", async () => {
  const app = await generated({ modules: ["routing"] }, { [LOCAL]: "tasks: { gate: off }\n" });
  await app.git("init", "-q");
  const isIgnored = async () => (await app.run("git", ["check-ignore", LOCAL])).code === 0;
  expect(await isIgnored()).toBe(true);

  app.remove(".pi/.gitignore");
  expect((await look(app)).said("personal-settings")).toContain("git does not ignore it");
  await app.update();
  expect([await isIgnored(), (await look(app)).codes]).toEqual([true, []]);

  await app.answer({ modules: [] });
  expect([await isIgnored(), app.read(LOCAL)]).toEqual([true, "tasks: { gate: off }\n"]);
});

test("saving models keeps the rest of the file, its comments and its line ends", async () => {
  const mine =
    "# Mine\r\nRouting:\r\n  cheap: a/x # fast\r\n  local: a/l\r\ntasks:\r\n  gate: off\r\n";
  const app = await generated({ modules: ["team"] }, { [LOCAL]: mine });
  const { actions } = await app.update({ personal: { cheap: "a/y", local: undefined } });
  expect(actions).toEqual({ [LOCAL]: "update" });
  expect(app.read(LOCAL)).toBe(mine.replace("a/x", "a/y").replace("  local: a/l\r\n", ""));

  app.write(LOCAL, "# Only a comment\n");
  await app.update({ personal: { cheap: "a/y" } });
  expect(app.read(LOCAL)).toMatch(/^# Only a comment\n+routing:\n {2}cheap: a\/y\n$/);

  app.write(LOCAL, "tasks:\n\tgate: off\n");
  await expect(app.update({ personal: { cheap: "a/y" } })).rejects.toThrow(`${LOCAL}:2:1`);
});

test("audit warns of mistakes in both personal files, and calls only a misnamed one stray", async () => {
  const app = await generated({ modules: ["routing"] }, { [LOCAL]: "tasks:\n  gate: no way\n" });
  app.write(`${app.agent}/harness.yaml`, "routing: [");
  app.write(".pi/harness.local.yml", "");
  const { faults, said } = await look(app);
  expect(faults).toEqual({ ".pi/harness.local.yml": "stray" });
  expect(said("personal-settings")).toContain(`${LOCAL}:2  tasks.gate must be`);
  expect(said("personal-settings")).toContain(`${app.agent}/harness.yaml:1`);
});
