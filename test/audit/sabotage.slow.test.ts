// Each change alone: what reading finds, and whom the results of the probes blame. sabotage.pi.test.ts plays the probes.
import { expect, test } from "vitest";
import { fails, toReport } from "../../src/audit/audit.ts";
import { isWorking } from "../../src/audit/finding.ts";
import { blame, involved } from "../../src/audit/live/blame.ts";
import { probeFacts } from "../../src/audit/live/facts.ts";
import { Results } from "../../src/audit/live/results.ts";
import { moduleProbes } from "../../src/audit/probe/collect.ts";
import { PI_TOOLS } from "../../src/pi/names.ts";
import { FILE } from "../support/audit.ts";
import { catalog } from "../support/project.ts";
import { claim, SABOTAGES, sabotage } from "../support/sabotage.ts";
import { generated, look } from "../support/survey.ts";

/** What Pi says of the stash harness. */
const INSPECTION = {
  model: "acme/big",
  commands: [
    { name: "triage-fetch", source: "prompt", path: FILE.prompt },
    { name: "skill:add-feed-source", source: "skill", path: FILE.skill },
  ],
  tools: [
    ...PI_TOOLS.map((name) => ({ name, path: "" })),
    { name: "dispatch", path: FILE.dispatch },
    { name: "tilldone", path: FILE.gate },
    ...["stash_view", "resync_feed"].map((name) => ({ name, path: FILE.tools })),
  ],
};
const ROUTING = { wanted: "acme/big", roles: { strong: "acme/big", cheap: "acme/small" } };

/** The worst that a fault can do: each probe that has to do with the file fails, unless it is played with the file mended. */
async function failProbesOf(file, survey) {
  const results = new Results(survey);
  const extensions = [...survey.extensions.keys()].filter((one) => isWorking(results.get(one)));
  const facts = probeFacts(survey, { extensions }, INSPECTION, ROUTING);
  const probes = moduleProbes(survey, catalog, facts);
  const play = (planned, mended = {}) =>
    !(file in mended) && involved(planned).some((one) => results.withImports(one).includes(file))
      ? "it did nothing"
      : undefined;
  const failures = new Map(probes.map((planned) => [planned, play(planned)]));
  await blame(probes, failures, results, async (planned, mended) => play(planned, mended));
  return toReport(survey, "1.11.0");
}

const faultsOf = ({ files }) =>
  Object.fromEntries(
    files.flatMap(({ path, status }) => (status === "built" ? [] : [[path, status]])),
  );

for (const one of SABOTAGES)
  test(claim(one), async () => {
    const { file, blocks = [], onlyLive, status } = one;
    const app = generated();
    const faults = sabotage(app, [one]);
    const survey = await look(app);
    const expectBlame = (report) => {
      expect(faultsOf(report)).toEqual(faults);
      for (const dependent of blocks)
        expect(survey.file(dependent).blockedBy, dependent).toBe(file);
      expect(fails(report)).toBe(status !== "design");
    };
    if (!onlyLive) expectBlame(toReport(survey, null));
    expectBlame(await failProbesOf(file, survey));
  });

test("of several edited files in a probe that fails, the one whose template makes it pass is blamed", async () => {
  const app = generated();
  app.write(FILE.dispatch, `${app.read(FILE.dispatch)}export const mine = 1;\n`);
  app.edit(FILE.chain, "The audit:", "What was found:");
  for (const file of [FILE.verifier, FILE.extraction, FILE.storage, FILE.interface])
    app.write(file, `${app.read(file)}Be brief.\n`);
  expect(faultsOf(await failProbesOf(FILE.dispatch, await look(app)))).toEqual({
    [FILE.dispatch]: "broken",
  });
});
