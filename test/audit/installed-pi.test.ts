// Audit goes by the Pi that the user has. These Pis are only read, so each is a manifest and a schema.
import fs from "node:fs";
import { expect, test } from "vitest";
import { pinnedSchema } from "../../src/pi/package.ts";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { extension } from "../support/survey.ts";

const SETTINGS = ".pi/settings.json";
const CODE = ".pi/extensions/a.ts";

function withPi(files, version, change) {
  const app = project(files);
  app.write(
    "../pi/package.json",
    JSON.stringify({ name: "@earendil-works/pi-coding-agent", version }),
  );
  app.write("../pi/dist/bundle/cli.js", "");
  app.env.HARNESS_PI = app.at("../pi/dist/bundle/cli.js");
  const schema = pinnedSchema("settings");
  change?.(schema.properties);
  if (change) app.write("../pi/schemas/settings.schema.json", JSON.stringify(schema));
  return app;
}

test("a newer Pi's schema says which settings and values there are", async () => {
  const settings = {
    themes2: true,
    steeringMode: "eager",
    followUpMode: "eager",
    defaultModle: "a",
  };
  const app = withPi({ [SETTINGS]: JSON.stringify(settings) }, "9.0.0", (keys) => {
    keys.themes2 = { type: "boolean" };
    keys.steeringMode = { type: "string" };
  });
  const report = await audit(app, "--static");
  expect(report.file(SETTINGS)).toMatchObject({
    status: "broken",
    reason: expect.stringMatching(/^followUpMode/),
  });
  expect(report.file(SETTINGS).also).toBeUndefined();
  expect(report.warnings.slice(1).map(({ message, fix }) => [message.split(" ")[1], fix])).toEqual([
    ["defaultModle", undefined],
  ]);
});

test("a name that a newer Pi may have is never broken, and never fixed", async () => {
  const files = {
    [SETTINGS]: '{ "defaultModels": "a", "steeringMode": "eager" }',
    [CODE]: extension('pi.on("turn_paused", () => 1); pi.on("input", (_, ctx) => ctx.ui.flash());'),
  };
  const app = withPi(files, "9.0.0");
  const report = await audit(app, "--static", "--strict");
  expect([report.code, report.faults]).toEqual([0, { [SETTINGS]: "unknown", [CODE]: "unknown" }]);
  expect((await app.cli("audit", "--static")).stdout).toMatch(
    /turn_paused[\s\S]*yours\s+is\s+9\.0\.0/,
  );
  expect((await app.cli("audit", "--fix", "--yes")).stdout).toContain("Nothing to fix");
  expect((await audit(withPi(files, "1.11.0"), "--static")).faults).toEqual({
    [SETTINGS]: "broken",
    [CODE]: "broken",
  });
});

test("a setting that only an older Pi lacks is told of, and kept", async () => {
  const app = withPi(
    { [SETTINGS]: '{ "quietStartup": true }' },
    "1.6.0",
    (keys) => delete keys.quietStartup,
  );
  const [, warning] = (await audit(app, "--static")).warnings;
  expect([warning.message, warning.fix]).toEqual([
    expect.stringContaining("in your Pi 1.6.0"),
    undefined,
  ]);
});

test("a launcher is asked which Pi it starts only when a finding depends on that", async () => {
  const app = project({ [CODE]: extension('pi.on("turn_end", () => 1);') });
  app.write("../bin/pi", `#!/bin/sh\necho >> '${app.at("../asked")}'\necho 9.0.0\n`);
  fs.chmodSync(app.at("../bin/pi"), 0o755);
  app.env.HARNESS_PI = app.at("../bin/pi");
  expect([(await audit(app, "--static")).faults, app.exists("../asked")]).toEqual([{}, false]);
  app.edit(CODE, "turn_end", "turn_paused");
  expect((await audit(app, "--static")).faults).toEqual({ [CODE]: "unknown" });
});
