import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scriptedModel } from "../support/pi.ts";
import { generated } from "../support/pipeline.ts";
import { CLI, project } from "../support/project.ts";
import { SAMPLES } from "../support/samples.ts";
import { harnessFiles } from "../support/stash.ts";
import { conversation } from "../support/terminal.ts";

const LOCAL = ".pi/harness.local.yaml";
const start = (app, options) => conversation(app, [process.execPath, CLI], options);

async function withModels(app) {
  const model = await scriptedModel(app, { defaultModel: "big" });
  const { providers } = JSON.parse(
    model.modelsJson({ "acme/big": 200_000, "acme/small": 100_000, "ollama/tiny": 32_768 }),
  );
  providers.acme.models[0].cost.output = 50;
  delete providers.ollama.models[0].cost;
  app.write(`${app.agent}/models.json`, JSON.stringify({ providers }));
}

test("Enter for all but learn gives the files, with one lead, routed to the models that the user's Pi has", async () => {
  const app = project(SAMPLES.python);
  await withModels(app);
  const { answer, see } = start(app, { rows: 100 });
  for (const question of [
    "Project name",
    "A convention",
    "Strong model",
    "Cheap model",
    "Local model",
    "Guarded paths",
    "Modules",
    "The goal",
    "The project's theme",
    "Checks to run",
  ]) {
    await answer(question);
  }
  await see("It stops at $2");
  await answer("Have your Pi's model", ["Right"]);
  expect(await see("Write these files?")).toMatch(/tilldone\.ts +create/);
  expect(app.exists(".pi")).toBe(false);
  await answer("Write these files?");
  await answer("Guard folders that have no harness");

  const screen = await see("[exit 0]");
  expect(app.exists(`${app.agent}/extensions`)).toBe(false);
  for (const words of [
    "Now protected:",
    "project's root",
    "Trust the folder",
    "/reload",
    "/tilldone off",
  ])
    expect(screen).toContain(words);
  expect(harnessFiles(app.tree())).toHaveLength(16);
  expect(parse(app.read(LOCAL))).toEqual({ routing: { strong: "acme/big", cheap: "acme/small" } });
  expect(app.read(".pi/harness.yaml") + app.read(".pi/settings.json")).not.toContain("acme");
  expect(parse(app.read(".pi/harness.yaml"))).toMatchObject({
    tasks: { gate: "changes" },
    theme: { apply: false },
    done: { checks: expect.arrayContaining(["test"]) },
  });
  expect(screen).not.toContain("create-harness learn");
  expect(fs.readdirSync(app.env.TMPDIR).filter((name) => name.startsWith("harness-"))).toEqual([]);
});

test("each answer lands under its key, and a bad one is corrected in place", async () => {
  const app = project({ "PLAN.md": "my plan\n" });
  await withModels(app);
  const { answer, see } = start(app, { rows: 100 });
  await answer("Project name", "tree");
  await see("/tree is taken by Pi");
  await answer("Project name", "s");
  await answer("The command that runs the tests");
  await answer("A convention", "Use `httpx`: always");
  await answer("Another convention");
  await answer("Strong model", ["Down", "Down"]);
  await see("committed and holds for everyone");
  await answer("Strong model", ["Down"]);
  await answer("Cheap model");
  await answer("Local model", ["Down"]);
  await answer("Its context ceiling", "99999");
  await see("Give a number from 1000 to 32767");
  await answer("Its context ceiling", ["BSpace"]);
  await answer("Guarded paths", ["Down"]);
  await answer("Never delete", "a.db, b.{db,wal}");
  await answer("Only add to");
  await answer("Never change");
  await answer("Never even read", "keys/");
  await answer("Modules");
  await answer("The goal", "Ship");
  await answer("The project's theme", ["Down"]);
  await answer("PLAN.md: it was already here", ["Left"]);
  await answer("Write these files?");
  await answer("Guard folders that have no harness", ["Down"]);
  await see("[exit 0]");
  expect(app.exists(`${app.agent}/extensions/personal-guard.ts`)).toBe(true);

  expect(parse(app.read(".pi/harness.yaml"))).toEqual({
    version: 1,
    name: "trees",
    modules: expect.arrayContaining(["plan"]),
    conventions: ["Use `httpx`: always"],
    routing: { local: { model: "ollama/tiny", contextCeiling: 9999, contextWindow: 32_768 } },
    guard: { noDelete: ["a.db", "b.{db,wal}"], noAccess: ["keys/"] },
    tasks: { gate: "changes" },
    plan: { goal: "Ship" },
  });
  expect(Object.keys(JSON.parse(app.read(".pi/settings.json")))).toEqual([
    "$schema",
    "theme",
    "compaction",
    "harness",
  ]);
  expect(app.exists(LOCAL)).toBe(false);
  expect(app.read("PLAN.md")).toContain("Ship");
  expect(app.read(".harness/backup/PLAN.md")).toBe("my plan\n");
});

test("changing the models of a team's harness saves only what differs, and only for this user", async () => {
  const routing = { strong: ["other/huge", "acme/big"], cheap: "other/mini" };
  const app = await generated({ modules: ["routing"], routing }, { [LOCAL]: "# Mine\n" });
  const committed = app.read(".pi/harness.yaml");
  const { answer, see } = start(app, { rows: 100, env: { HARNESS_PI: "/nonexistent/pi" } });
  await answer("What next?", ["Up"]);
  await answer("Answers to change", ["Down", "Space"]);
  await answer("Whom are the models for?");
  await answer("Strong model");
  await answer("Cheap model", "-2");
  await see("only with the team module");
  await answer("Write these files?");
  await see("[exit 0]");
  expect(app.read(".pi/harness.yaml")).toBe(committed);
  expect(app.read(LOCAL)).toContain("# Mine");
  expect(parse(app.read(LOCAL))).toEqual({ routing: { cheap: "other/mini-2" } });
});

test("Ctrl-C at the first question or the last writes nothing and exits 130", async () => {
  const app = project();
  const early = start(app);
  await early.see("Project name");
  early.press("C-c");
  await early.see("[exit 130]");

  const late = start(app, { env: { HARNESS_PI: "/nonexistent/pi" } });
  for (const question of [
    "Project name",
    "The command",
    "A convention",
    "Strong model",
    "Guarded paths",
  ])
    await late.answer(question);
  await late.answer("Modules", ["Down"]);
  await late.see("Write these files?");
  late.press("C-c");
  expect(await late.see("[exit 130]")).toContain("Nothing was written.");
  expect(fs.readdirSync(app.root)).toEqual([]);
  expect(fs.readdirSync(app.env.TMPDIR).filter((name) => name.startsWith("harness-"))).toEqual([]);
});
