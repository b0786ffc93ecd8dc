// Under `--only`: which extensions Pi must load, and which probes bear on the selected files.
import { isShipped, type Module } from "../../generate/modules/catalog.ts";
import type { Kind } from "../codes.ts";
import type { Survey } from "../finding.ts";
import type { PlannedProbe } from "../probe/collect.ts";

/** A child agent may use any extension's tool, and runs under all of them. */
const RUN_BY_CHILDREN: Kind[] = ["persona", "expertise", "chain"];

/** The probes of our modules need no other extension, unless they start children. A team's may need any. */
const needsAll = (module?: Module): boolean =>
  !!module && (!isShipped(module) || [module.name, ...module.needs].includes("team"));

/** Undefined if it takes the whole harness. */
export function extensionsBearingOn(
  selected: Set<string>,
  own: PlannedProbe[],
  survey: Survey,
): Set<string> | undefined {
  const bearing = own
    .filter((planned) => isAbout(planned, selected, survey))
    .map(({ probe }) => probe);
  const files = new Set([
    ...selected,
    ...bearing.flatMap(({ covers, needs }) => [...covers, ...needs]),
  ]);
  const extensions = [...survey.extensions].flatMap(([entry, { imports, role }]) =>
    [entry, ...imports, role?.file].some((file) => file && files.has(file)) ? entry : [],
  );
  const takesAll =
    bearing.some(({ alone }) => !alone) ||
    extensions.some((file) => needsAll(survey.extensions.get(file)?.module)) ||
    survey.findings.some(({ path, kind }) => files.has(path) && RUN_BY_CHILDREN.includes(kind));
  return takesAll ? undefined : new Set(extensions);
}

export function isAbout(
  { probe, file }: PlannedProbe,
  selected: Set<string>,
  { extensions }: Survey,
): boolean {
  const covered = probe.covers.flatMap((one) => [one, ...(extensions.get(one)?.imports ?? [])]);
  return [...covered, file].some((one) => one && selected.has(one));
}
