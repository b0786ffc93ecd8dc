// Hand-written extensions that start a child Pi, and what that child goes without.

import { groupBy } from "../../shared/group-by.ts";
import type { AuditWarning } from "../finding.ts";
import type { Launchers } from "../inventory/launchers.ts";
import type { Harness } from "../read/harness.ts";
import { isBuiltOn, type Program, passedByFlag, passesFlag, says, uses } from "../read/program.ts";

const CONVENTIONS = ".pi/APPEND_SYSTEM.md";

export function unguardedChildren({ programs, records, launchers }: Harness): AuditWarning[] {
  const isHandWrittenGuard = ({ entry, mayBlock }: Program) => mayBlock && !records.lock.has(entry);
  const guard = programs.find(({ role }) => role?.name === "guard");
  return programs.flatMap((program): AuditWarning[] => {
    const why = isBuiltOn(program, "team")
      ? ourGap(guard ?? programs.find(isHandWrittenGuard))
      : guard && runsWith(program, guard, launchers) && handWrittenGap(program, guard);
    if (!why) return [];
    const message = `${program.entry} starts child agents ${why}`;
    return [{ code: "unguarded-children", message, path: program.entry }];
  });
}

/** Where scripts pass both by flags, the parent itself has the guard only if one line passes the two. */
function runsWith(parent: Program, guard: Program, { picks }: Launchers): boolean {
  const linesOf = ({ entry }: Program) =>
    picks.filter(({ path }) => path === entry).map(({ script, line }) => `${script}:${line}`);
  const [own, guards] = [linesOf(parent), linesOf(guard)];
  const areApart =
    own.length > 0 && guards.length > 0 && !own.some((line) => guards.includes(line));
  return guard.loadedBy !== "flag" || parent.loadedBy !== "flag" || !areApart;
}

const ourGap = (guard?: Program) =>
  guard ? undefined : "and no guard watches them. Add one: `npx create-harness add guard`.";

function handWrittenGap(program: Program, guard: Program): string | undefined {
  const passes = (flag: string) => passesFlag(program, flag);
  const name = guard.entry.replace(/(\/index)?\.\w+$/, "").replace(/.*\//, "");
  const passesGuard = passedByFlag(program).some((target) => !target || target.includes(name));
  if (!startsPi(program) || passesGuard || passes("--no-tools")) return undefined;
  const fix = `Pass them -e ${guard.entry}.`;
  const flag = ["--no-extensions", "-ne", "--no-approve", "-na"].find(passes);
  if (flag) return `with ${flag}, so they run without the guard. ${fix}`;
  return guard.loadedBy === "flag"
    ? `without the guard, which only a flag loads. ${fix}`
    : undefined;
}

const startsPi = (program: Program): boolean =>
  uses(program, /^(spawn|exec)(File)?(Sync)?$/) &&
  says(program, /^pi( |$)|^--(mode|no-session|no-extensions)$/);

/** The script that builds the child's command line. Several extensions may share it. */
const starterOf = ({ sources, entry }: Program): string =>
  sources.find(({ commandLines }) =>
    commandLines.some((line) => /--mode|--no-session|(^| )-p( |$)/.test(line)),
  )?.file ?? entry;

export function childMistakes({ programs, files }: Harness): AuditWarning[] {
  const parents = programs.filter((program) => !program.module && startsPi(program));
  return [...groupBy(parents, starterOf)].flatMap(([path, [first]]) =>
    (first ? mistakesOf(first, files.isFile(CONVENTIONS)) : []).map(
      (what): AuditWarning => ({
        code: "child-start",
        message: `${path} starts child agents ${what}`,
        path,
      }),
    ),
  );
}

function mistakesOf(program: Program, hasConventions: boolean): string[] {
  const hides =
    hasConventions &&
    passesFlag(program, "--append-system-prompt") &&
    !says(program, /APPEND_SYSTEM/) &&
    `with --append-system-prompt, which takes the place of ${CONVENTIONS}. Pass that file too, with a second flag.`;
  const isBlind =
    passesFlag(program, "--mode json") &&
    !uses(program, /^(stopReason|errorMessage)$/) &&
    "in JSON mode, where Pi exits 0 after a model's error, and never looks at stopReason. So a failed child counts as done. Check the last message's stopReason.";
  const isDeaf =
    program.tools.length > 0 &&
    !program.sources.some(
      ({ lookedUp, names }) =>
        lookedUp.has("aborted") || lookedUp.has("kill") || names.has("signal"),
    ) &&
    "from a tool that ignores its signal, so Escape does not stop them. Pass the signal to spawn.";
  return [hides, isBlind, isDeaf].flatMap((what) => what || []);
}
