// Hand-written extensions that start a child Pi, and what that child goes without.
import type { AuditWarning } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { isBuiltOn, type Program, passedByFlag, passesFlag, says, uses } from "../read/program.ts";

const CONVENTIONS = ".pi/APPEND_SYSTEM.md";

export function unguardedChildren({ programs, records }: Harness): AuditWarning[] {
  const isHandWrittenGuard = ({ entry, mayBlock }: Program) => mayBlock && !records.lock.has(entry);
  const guard = programs.find(({ role }) => role?.name === "guard");
  return programs.flatMap((program): AuditWarning[] => {
    const why = isBuiltOn(program, "team")
      ? ourGap(guard ?? programs.find(isHandWrittenGuard))
      : guard && handWrittenGap(program, guard);
    if (!why) return [];
    const message = `${program.entry} starts child agents ${why}`;
    return [{ code: "unguarded-children", message, path: program.entry }];
  });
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

export function childMistakes({ programs, files }: Harness): AuditWarning[] {
  const hasConventions = files.isFile(CONVENTIONS);
  return programs
    .filter((program) => !program.module && startsPi(program))
    .flatMap((program) => {
      const hides =
        hasConventions &&
        passesFlag(program, "--append-system-prompt") &&
        !says(program, /APPEND_SYSTEM/) &&
        `with --append-system-prompt, which takes the place of ${CONVENTIONS}. Pass that file too, with a second flag.`;
      const isBlind =
        passesFlag(program, "--mode json") &&
        !uses(program, /^(stopReason|errorMessage)$/) &&
        "in JSON mode, where Pi exits 0 after a model's error, and never looks at stopReason. So a failed child counts as done. Check the last message's stopReason.";
      return [hides, isBlind].flatMap((what): AuditWarning[] =>
        what
          ? [
              {
                code: "child-start",
                message: `${program.entry} starts child agents ${what}`,
                path: program.entry,
              },
            ]
          : [],
      );
    });
}
