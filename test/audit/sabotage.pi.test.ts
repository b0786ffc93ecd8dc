// A live audit takes seconds, so it sees several changes that have no probe in common. sabotage.slow.test.ts sees each alone.
import { expect, test } from "vitest";
import { audit, FILE } from "../support/audit.ts";
import { claim, SABOTAGES, type Sabotage, sabotage } from "../support/sabotage.ts";
import { stash } from "../support/stash.ts";

const LEADS = [FILE.extraction, FILE.storage, FILE.interface];

/** The files that meet in a probe, so that a change to one could hide what a change to another does. */
const PROBED_TOGETHER = [
  [FILE.injector, FILE.plan],
  [FILE.dispatch, FILE.settings, FILE.verifier, FILE.chain],
  [FILE.dispatch, FILE.settings, FILE.conventions, FILE.guard, FILE.rules, ...LEADS],
];

function mayShareAudit(one: Sabotage, other: Sabotage) {
  // Any extension may import a part of the runtime.
  if ([one, other].some(({ file }) => file.startsWith(".pi/lib/"))) return false;
  const [ones, others] = [one, other].map(({ file, blocks = [] }) => [file, ...blocks]);
  const meet = (a: string, b: string) =>
    a === b || PROBED_TOGETHER.some((files) => files.includes(a) && files.includes(b));
  return !ones.some((a) => others.some((b) => meet(a, b)));
}

/** As few groups as the rule above allows, and each as small as can be. */
function inGroups(sabotages: Sabotage[]) {
  const rivals = (one: Sabotage) => sabotages.filter((other) => !mayShareAudit(one, other)).length;
  const groups: Sabotage[][] = [];
  for (const sabotage of sabotages.toSorted((a, b) => rivals(b) - rivals(a))) {
    const [smallest] = groups
      .filter((group) => group.every((other) => mayShareAudit(sabotage, other)))
      .sort((a, b) => a.length - b.length);
    if (smallest) smallest.push(sabotage);
    else groups.push([sabotage]);
  }
  return groups;
}

async function expectBlame(group: Sabotage[], ...flags: string[]) {
  const app = await stash();
  const faults = sabotage(app, group);
  const report = await audit(app, "--approve", ...flags);
  expect(report.faults, report.reasons).toEqual(faults);
  for (const { file, blocks = [] } of group)
    for (const dependent of blocks) expect(report.file(dependent).blockedBy, dependent).toBe(file);
  expect([report.mode, report.code]).toEqual(["live", 1]);
}

for (const group of inGroups(SABOTAGES.filter(({ onlyLive }) => onlyLive)))
  test(`by its own probes, ${group.map(claim).join("; ")}`, () =>
    expectBlame(group, "--only", ...group.flatMap(({ file, blocks = [] }) => [file, ...blocks])));

test("Pi adds no fault to many that reading finds", () => {
  const group: Sabotage[] = [];
  for (const one of SABOTAGES.filter(({ onlyLive }) => !onlyLive).reverse())
    if (group.every((other) => mayShareAudit(one, other))) group.push(one);
  expect(group.length).toBeGreaterThan(5);
  return expectBlame(group);
});
