import { groupBy } from "../../shared/group-by.ts";
import type { AuditWarning } from "../finding.ts";
import type { Harness } from "../read/harness.ts";

function clash(kind: "tool" | "command", name: string, path: string, other: string): AuditWarning {
  const effect =
    kind === "tool"
      ? `a tool named ${name}, and Pi will not start with both`
      : `/${name}. Pi numbers them, and sends the plain name to the model`;
  const message = `${path} and ${other} both have ${effect}. Rename or remove one.`;
  return { code: `${kind}-clash`, path, message };
}

export function clashes({ programs, global }: Harness): AuditWarning[] {
  const loaded = programs.filter(({ loadedBy }) => loadedBy !== "flag");
  const warnings = global.registrations.flatMap(({ kind, name, file }): AuditWarning[] => {
    const entry = loaded.find((program) => program[`${kind}s`].includes(name))?.entry;
    return entry ? [clash(kind, name, entry, file)] : [];
  });

  const holders = new Map<string, string>();
  for (const program of loaded) {
    const { entry, sources } = program;
    const [own] = sources;
    for (const kind of ["tool", "command"] as const)
      for (const name of new Set((own?.isOpaque ? program : own)?.[`${kind}s`])) {
        const holder = holders.get(`${kind} ${name}`);
        if (holder) warnings.push(clash(kind, name, entry, holder));
        holders.set(`${kind} ${name}`, entry);
      }
  }
  return warnings;
}

/** Scripts that pick among extensions with `-e`, though Pi finds them all by itself. */
export function alwaysLoaded({ files, launchers, programs }: Harness): AuditWarning[] {
  const found = programs
    .filter(({ loadedBy }) => loadedBy === "discovery")
    .map(({ entry }) => entry);
  const picks = groupBy(
    launchers.picks.filter(({ path }) => found.includes(path)),
    ({ script }) => script,
  );
  return [...picks].flatMap(([script, all]): AuditWarning[] => {
    const sets = [...groupBy(all, ({ line }) => line).values()].map((one) =>
      one.map(({ path }) => path).join(),
    );
    if (
      new Set(sets).size < 2 ||
      /(?<![\w-])(-ne|--no-extensions)\b/.test(files.text(script) ?? "")
    )
      return [];
    const message = `${script} picks extensions with -e, but Pi loads all of .pi/extensions/ in every session. Add --no-extensions there, or move them out of that folder.`;
    return [{ code: "always-loaded", message, path: script, line: all[0]?.line }];
  });
}
