// Takes a harness of an earlier release to this release's runtime: all of it in one run, or none of it.
// Release 0.1 had its runtime as source files in `.pi/lib/`, and 0.2 had bundles that this release lacks.
import { UserError } from "../../shared/errors.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import { LIB_FOLDER } from "../../shared/paths.ts";
import type { Change } from "../plan/change.ts";
import { isSame } from "../plan/edited.ts";
import type { PlanInput } from "../plan/input.ts";
import type { Lock } from "../plan/lock.ts";
import { isBundle, LIB } from "../render/runtime.ts";
import { FORMER_LIMITS, hasOtherLimits, withLimitsMoved } from "./limits.ts";

/** The lock has these by their text, as it has the files of a team's `lib/`. */
const RELEASE_0_1 = new Set(
  `agents chains changed-files child-process child-setup child-watch command evidence file-lock git
  handoff in-child job lessons limits lineage once pager personas pge-child pge-loop pge-request
  placeholder-arguments placeholders project-tools read-git recover run-record run-store runner
  secrets session-search shell slots team tests text verdict veto yaml
  artifacts/archive artifacts/best-of artifacts/fence artifacts/worktrees
  guard/activity guard/arguments guard/builtins guard/calls guard/code guard/deadline guard/disk
  guard/files guard/find guard/git guard/glob guard/index guard/judge guard/net guard/other
  guard/paths guard/powershell guard/programs guard/rules guard/runners guard/search guard/shell
  guard/texts guard/tools guard/words
  spec/adr spec/agents spec/commands spec/debt spec/distill spec/draft spec/evaluate spec/gate
  spec/memory spec/review spec/session spec/store spec/trajectory`
    .split(/\s+/)
    .map((name) => `${LIB_FOLDER}${name}.ts`),
);

export const wasInRelease01 = (file: string): boolean => RELEASE_0_1.has(file);

/** The files of an earlier runtime among `locked`, which is what the lock has in `.pi/lib/`. */
export const formerRuntime = (locked: Lock): string[] =>
  [...locked].flatMap(([file, { hashed }]) =>
    wasInRelease01(file) || (hashed && !isBundle(file)) ? file : [],
  );

/** Moves changed limits to where they are set now. Any other edit of the former runtime cannot move, and stops the run. */
export function withEditsMoved(changes: Change[], former: string[], input: PlanInput): Change[] {
  const moved = former.includes(FORMER_LIMITS) ? withLimitsMoved(changes, input) : undefined;
  const lost: string[] = [];
  for (const file of former.filter((one) => !(moved && one === FORMER_LIMITS))) {
    const line = firstEditedLine(file, input);
    if (line)
      lost.push(`${file}:${line}  is edited, and this release replaces that file with a bundle.`);
  }
  if (lost.length === 0) return moved ?? changes;
  const wayOn =
    "Move your change into an extension of your own, or limits to the top of extensions/dispatch.ts. Then run `update --force`, which keeps a copy.";
  throw new UserError([...lost, wayOn].join("\n"));
}

/** A file that is empty or does not parse is damaged, and has no effect to keep. */
function firstEditedLine(path: string, input: PlanInput): number | undefined {
  const { base = "", hashed } = input.lock.get(path) ?? {};
  const text = input.disk.read(path)?.text ?? "";
  const isGivenUp = input.choose?.({ path, module: LIB });
  if (hashed || isGivenUp || text.trim() === "") return undefined;
  // A team's module may have written other limits, and the lock then has those.
  if (isSame(path, base, text))
    return path === FORMER_LIMITS && hasOtherLimits(input) ? 1 : undefined;
  if (syntaxError(path, text)) return undefined;
  const before = base.split("\n");
  return text.split("\n").findIndex((line, index) => line !== before[index]) + 1 || 1;
}
