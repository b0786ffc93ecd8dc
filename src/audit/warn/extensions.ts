import type { AuditWarning } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { isBuiltOn, type Program, passedByFlag, says, uses } from "../read/program.ts";

export function clashes({ programs, global }: Harness): AuditWarning[] {
  const loaded = programs.filter(({ loadedBy }) => loadedBy !== "flag");
  const warnings = global.registrations.flatMap(({ kind, name, file }): AuditWarning[] => {
    const entry = loaded.find((program) => program[`${kind}s`].includes(name))?.entry;
    if (!entry) return [];
    const effect =
      kind === "tool"
        ? `a tool named ${name}, and Pi will not start with both`
        : `/${name}. Pi numbers them, and sends the plain name to the model`;
    const message = `${entry} and ${file} both have ${effect}. Rename or remove one.`;
    return [{ code: `${kind}-clash`, path: entry, message }];
  });

  const holders = new Map<string, string>();
  for (const { entry, sources, tools } of loaded) {
    const [own] = sources;
    for (const name of new Set(own?.isOpaque ? tools : own?.tools)) {
      const message = `${holders.get(name)} and ${entry} both have a tool named ${name}, and Pi will not start with both. Rename or remove one.`;
      if (holders.has(name)) warnings.push({ code: "tool-clash", message, path: entry });
      holders.set(name, entry);
    }
  }
  return warnings;
}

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
  const startsPi =
    uses(program, /^(spawn|exec)(File)?(Sync)?$/) &&
    says(program, /^pi( |$)|^--(mode|no-session|no-extensions)$/);
  const lines = program.sources.flatMap(({ commandLines }) => commandLines);
  const passes = (flag: string) => lines.some((line) => ` ${line} `.includes(` ${flag} `));
  const name = guard.entry.replace(/(\/index)?\.\w+$/, "").replace(/.*\//, "");
  const passesGuard = passedByFlag(program).some((target) => !target || target.includes(name));
  if (!startsPi || passesGuard || passes("--no-tools")) return undefined;
  const fix = `Pass them -e ${guard.entry}.`;
  const flag = ["--no-extensions", "-ne", "--no-approve", "-na"].find(passes);
  if (flag) return `with ${flag}, so they run without the guard. ${fix}`;
  return guard.loadedBy === "flag"
    ? `without the guard, which only a flag loads. ${fix}`
    : undefined;
}
