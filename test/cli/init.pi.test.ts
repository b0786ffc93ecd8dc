import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { presetModules } from "../../src/generate/modules/catalog.ts";
import { startPi } from "../support/pi.ts";
import { catalog, project } from "../support/project.ts";
import { SAMPLES } from "../support/samples.ts";
import { harnessFiles, STASH_FILES, stash } from "../support/stash.ts";

/** Starts Pi on the project, sends one prompt, and fails on any complaint. */
async function load(app) {
  const { pi, model } = await startPi(app);
  await pi.prompt("hello");
  expect(pi.stderr).toBe("");
  expect(
    pi.events.filter((event) => event.type === "extension_error" || event.notifyType === "error"),
  ).toEqual([]);
  const commands = (await pi.send("get_commands")).commands.map((command) => command.name);
  return { request: model.requests[0], commands };
}

test("the stash answers give exactly the 18 files, and Pi loads them with no node_modules", async () => {
  const app = await stash();
  expect(harnessFiles(app.tree()).sort()).toEqual(STASH_FILES);
  expect(Object.keys(app.tree()).filter((file) => file.includes("node_modules"))).toEqual([]);
  const { request, commands } = await load(app);
  expect(commands).toEqual(
    expect.arrayContaining([
      "stash",
      "tilldone",
      "lead",
      "verify",
      "chain",
      "triage-fetch",
      "skill:add-feed-source",
    ]),
  );
  expect(request.tools).toEqual(expect.arrayContaining(["resync_feed", "tilldone", "dispatch"]));
  expect(request.model).toBe("acme/big");
});

test.each(Object.keys(SAMPLES))(
  "--yes in the %s project gives 15 files and one for each lead, which load, and hold no placeholder",
  async (kind) => {
    const app = project(SAMPLES[kind]);
    expect(await app.cli("--yes")).toMatchObject({ code: 0, stderr: "" });
    const leads = { empty: 0, python: 1, node: 1, go: 0, rust: 0 };
    expect(harnessFiles(app.tree())).toHaveLength(15 + leads[kind]);
    const { request, commands } = await load(app);
    expect(commands).toEqual(expect.arrayContaining(["review", "skill:add-feature"]));
    expect(request.system).toContain("# Project: ");
    expect(harnessFiles(app.tree()).filter((file) => app.read(file).includes("TODO"))).toEqual([]);
    expect(app.exists(".pi/agents/build-chain.yaml")).toBe(true);
  },
);

test.each(presetModules(catalog, "full"))(
  "the module %s loads alone, with what it needs",
  async (name) => {
    const app = project();
    expect((await app.cli("--yes", "--modules", name)).code).toBe(0);
    const module = catalog.modules.find((known) => known.name === name);
    expect(parse(app.read(".pi/harness.yaml")).modules).toEqual(
      expect.arrayContaining([name, ...module.needs]),
    );
    expect((await load(app)).commands).toEqual(expect.arrayContaining(module.commands));
  },
);

test("--yes never starts Pi and leaves routing unset", async () => {
  const app = project({ "../pi": '#!/bin/sh\ntouch "$HOME/started"\n' });
  fs.chmodSync(app.at("../pi"), 0o755);
  await app.cli("--yes", "--pi", app.at("../pi"));
  expect(app.exists("../home/started")).toBe(false);
  const settings = JSON.parse(app.read(".pi/settings.json"));
  expect([settings.defaultModel, settings.harness]).toEqual([undefined, {}]);
});
