import { expect, test } from "vitest";
import { audit, FILE } from "./audit.ts";
import type { Project } from "./project.ts";
import { stash } from "./stash.ts";

export interface Sabotage {
  file: string;
  how: string;
  change(app: Project, file: string): void;
  status?: string;
  /** Files that depend on it, and so must say that it blocked them. */
  blocks?: string[];
  /** Where it was moved to. */
  stray?: string;
  /** Reading cannot find it. */
  onlyLive?: boolean;
}

export const edit = (from: string | RegExp, to: string) => (app: Project, file: string) =>
  app.edit(file, from, to);
export const overwrite = (text: string) => (app: Project, file: string) => app.write(file, text);
export const deleted = {
  how: "deleted",
  status: "missing",
  change: (app: Project, file: string) => app.remove(file),
};
export const movedTo = (stray: string) => ({
  how: `moved to ${stray}`,
  status: "missing",
  stray,
  change(app: Project, file: string) {
    app.write(stray, app.read(file));
    app.remove(file);
  },
});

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

const claim = ({ file, how, status = "broken" }: Sabotage) => `${file}, ${how}, is ${status}`;

async function expectBlame(sabotages: Sabotage[], mode: "static" | "live") {
  const app = await stash();
  const faults = {};
  for (const { file, change, status = "broken", stray } of sabotages) {
    change(app, file);
    faults[file] = status;
    if (stray) faults[stray] = "stray";
  }
  const report = await audit(app, mode === "live" ? "--approve" : "--static");
  expect(report.faults, report.reasons).toEqual(faults);
  for (const { file, blocks = [] } of sabotages)
    for (const dependent of blocks) expect(report.file(dependent).blockedBy, dependent).toBe(file);
  const onlyDesign = sabotages.every(({ status }) => status === "design");
  expect([report.mode, report.code]).toEqual([mode, onlyDesign ? 0 : 1]);
}

/**
 * A change to a good harness must make audit name that file and no other. A static audit sees each change alone.
 * A live one takes seconds, so it sees several that have no probe in common.
 */
export function testSabotages(sabotages: Sabotage[]) {
  for (const sabotage of sabotages.filter(({ onlyLive }) => !onlyLive))
    test(`by reading, ${claim(sabotage)}`, () => expectBlame([sabotage], "static"));

  for (const group of inGroups(sabotages))
    test(`in Pi, ${group.map(claim).join("; ")}`, () => {
      return expectBlame(group, "live");
    });
}
