// A fix is safe if an audit of the files as they would be lacks its finding, and has no new one.

import { writeTarget } from "../../generate/apply/inside.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { attempt } from "../../shared/disk.ts";
import type { AuditWarning, Finding, Survey } from "../finding.ts";
import { survey } from "../survey.ts";
import { type Edits, editsOf, noEdits, writtenIn } from "./edits.ts";

/** Each costs a reading of the harness. */
const MOST_TRIED_ALONE = 40;

export type Problem = Finding | AuditWarning;

export const problemsOf = ({ findings, warnings }: Survey): Problem[] => [
  ...findings.filter(({ status }) => status !== "built"),
  ...warnings,
];

export interface SafeFixes {
  fixed: Problem[];
  edits: Edits;
  /** What an audit would find afterwards. */
  after: Survey;
}

/** Of the problems that come with a fix, those whose fixes are safe together. */
export async function safeFixes(
  found: Survey,
  catalog: Catalog,
  wanted: Problem[],
): Promise<SafeFixes> {
  const { root } = found;

  async function tryOut(fixed: Problem[]): Promise<SafeFixes | undefined> {
    const fixes = fixed.flatMap(({ fix }) => fix ?? []);
    const edits = attempt(() => editsOf(fixes, root, catalog));
    if (!edits) return undefined;
    const staysInside = [
      ...writtenIn(edits).map((file) => attempt(() => writeTarget(root, file))),
      ...[...edits.links.keys()].map((link) => attempt(() => writeTarget(root, link, true))),
    ];
    if (!staysInside.every(Boolean)) return undefined;
    const after = await survey(root, catalog, {
      overlay: edits.overlay,
      pi: found.pi,
      git: found.git,
    });
    const allowed = problemsOf(found).filter((problem) => !fixed.includes(problem));
    // A fix that makes a file readable may reveal faults that were already in it. Those are not the fix's fault.
    const opened = fixed.filter(({ code }) => code === "syntax" || code === "absolute-link");
    const isRevealed = ({ path, code }: Problem) =>
      opened.some((one) => one.path === path && one.code !== code && code !== "syntax");
    const left = problemsOf(after).filter((problem) => !isRevealed(problem));
    return isAmong(left, allowed) ? { fixed, edits, after } : undefined;
  }

  const candidates = wanted.filter(({ fix }) => fix);
  let safe: SafeFixes = {
    fixed: [],
    edits: noEdits(),
    after: found,
  };
  const all = candidates.length > 0 ? await tryOut(candidates) : safe;
  if (all) return all;
  // The parts of the runtime import each other, so they come back together.
  const runtime = candidates.filter(({ code }) => code === "missing-runtime");
  const others = candidates
    .filter((problem) => !runtime.includes(problem))
    .map((problem) => [problem]);
  for (const group of [runtime, ...others.slice(0, MOST_TRIED_ALONE)])
    if (group.length > 0) safe = (await tryOut([...safe.fixed, ...group])) ?? safe;
  return safe;
}

function isAmong(problems: Problem[], allowed: Problem[]): boolean {
  // A message has the line in it, which a fix may shift.
  const keyOf = ({ code, path }: Problem) => `${code} ${path}`;
  const left = allowed.map(keyOf);
  return problems.every((problem) => {
    const index = left.indexOf(keyOf(problem));
    if (index >= 0) left.splice(index, 1);
    return index >= 0;
  });
}
