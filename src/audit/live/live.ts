// The part of an audit that starts Pi.

import { join } from "node:path";
import { readPersonal } from "../../generate/answers/personal.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { versionWarnings } from "../../pi/version.ts";
import { some } from "../../shared/input/some.ts";
import { parseRecord } from "../../shared/narrow.ts";
import { type Finding, isWorking, type Survey } from "../finding.ts";
import { SETTINGS } from "../inventory/inventory.ts";
import { moduleProbes, type PlannedProbe } from "../probe/collect.ts";
import { modelsWanted } from "../probe/team-facts.ts";
import { isBuiltOn } from "../read/program.ts";
import { tryAdditions } from "./additions.ts";
import { type Copy, planCopy } from "./copy.ts";
import { probeFacts } from "./facts.ts";
import { tryGuards } from "./guards.ts";
import { load, UnusablePi } from "./load.ts";
import { markUnstartable } from "./personas.ts";
import { Results } from "./results.ts";
import { planRouting, routingWarnings } from "./routing.ts";
import { run } from "./run.ts";
import { prepareShared } from "./scratch.ts";
import { withScratchFolder } from "./scratch-folder.ts";
import { ScratchPi } from "./scratch-pi.ts";
import { extensionsBearingOn, isAbout } from "./selection.ts";
import { addCostOfTools, noteTaken } from "./taken.ts";

export interface LiveOptions {
  command: string[];
  approve: boolean;
  timeoutSeconds: number;
  /** The files of `--only`. */
  selected?: Set<string>;
  progress(text: string): void;
}

/** Amends the survey with what Pi shows. Gives Pi's version. Throws UnusablePi. */
export async function auditLive(
  survey: Survey,
  own: PlannedProbe[],
  catalog: Catalog,
  options: LiveOptions,
): Promise<string> {
  const results = new Results(survey);
  const { selected, progress } = options;
  const trusted = survey.trusted || options.approve;
  const isSelected = (file: string) => selected?.has(file) ?? true;
  const wanted = selected && extensionsBearingOn(selected, own, survey);
  const extensions = loadable(results, trusted, wanted);
  const copy = planCopy(results, extensions, trusted);
  const copied = extensions.filter((file) =>
    results.withImports(file).every((part) => copy.files.has(part)),
  );
  const loadedBy = (file: string) => survey.extensions.get(file)?.loadedBy;
  const groups = [
    copied.filter((file) => loadedBy(file) !== "flag"),
    copied.filter((file) => loadedBy(file) === "flag"),
  ];

  const isSound = results.get(SETTINGS)?.status === "built";
  const settings = isSound ? parseRecord(survey.texts.get(SETTINGS) ?? "") : {};
  const models = modelsWanted(survey).map(({ model }) => model);
  const routing = planRouting(settings, models, readPersonal(survey.root).routing);
  const discovered = new Map(
    [...copy.files.keys()]
      .filter((file) => survey.extensions.has(file))
      .map((file) => [file, loadedBy(file) === "discovery"]),
  );
  const setup = { ...options, copy, settings, routing, extensions: discovered };

  return withScratchFolder(async (base, onEnd) => {
    prepareShared(base, copy);
    // Two, so that probes run side by side, unless they are too few to repay a start.
    const first = new ScratchPi(join(base, "first"), setup);
    const second = new ScratchPi(join(base, "second"), setup);
    for (const pi of [first, second]) {
      onEnd(() => pi.close());
      await pi.open();
    }
    progress("Starting Pi");
    const listed = survey.findings.filter(({ path, quiet }) => !quiet && isSelected(path));
    const isSmall = copied.length < 3 && listed.length < 10;
    const warmed = isSmall ? undefined : second.warm();
    const loaded = await load(groups, results, first);
    const [inspection] = loaded.inspections;
    if (!inspection) throw new UnusablePi("It could not be inspected.");
    noteTaken(results, loaded, copy);
    survey.warnings.push(...routingWarnings(routing, inspection));

    if (!inspection.recording) {
      const message =
        "This Pi's commands could not be caught by the recorder, so no probe was run. Try Pi from npm.";
      survey.warnings.push({ code: "no-recorder", message });
      return inspection.version;
    }
    const facts = probeFacts(survey, loaded, inspection, routing);
    const probes = [
      ...moduleProbes(survey, catalog, facts),
      ...withDummies(own, facts, copy),
    ].filter((planned) => !selected || isAbout(planned, selected, survey));
    const chosen = loaded.extensions.filter(isSelected);
    const theirs = chosen.filter((file) => results.get(file)?.module === "yours");
    const [guards, additions] = [tryGuards(chosen, theirs, results), tryAdditions(theirs, results)];
    await warmed;
    await run(probes, {
      results,
      pis: isSmall ? [first] : [first, second],
      loaded: loaded.extensions,
      extras: [...guards.extras, ...additions.extras],
      progress,
    });
    await guards.record(first).catch(() => first.stopPi());
    additions.record();
    addCostOfTools(results, inspection);

    const hasAllTools =
      !survey.hasOtherCode &&
      survey.findings.every(
        ({ kind, path }) => kind !== "extension" || loaded.extensions.includes(path),
      );
    const hasOurTeam = [...survey.extensions.values()].some((one) => isBuiltOn(one, "team"));
    if (hasOurTeam) markUnstartable(results, routing, inspection, hasAllTools);
    const hasFailures = survey.findings.some(
      ({ status, evidence }) => status === "broken" && evidence !== "read",
    );
    survey.warnings.push(...versionWarnings(inspection.version, hasFailures));
    return inspection.version;
  });
}

/** The copy has none of the project's data, and to a guard, overwriting a file that is not there is only creating it. */
function withDummies(
  own: PlannedProbe[],
  facts: ReturnType<typeof probeFacts>,
  copy: Copy,
): PlannedProbe[] {
  const dummies = [facts.guard, ...facts.handWrittenGuards]
    .flatMap((guard) => Object.entries(guard?.files ?? {}))
    .filter(([file]) => !copy.files.has(file));
  return own.map(({ probe, file }) => ({
    file,
    probe: { ...probe, files: { ...Object.fromEntries(dummies), ...probe.files } },
  }));
}

/** Extensions are code. Without trust, only one that is what this release writes is run. */
function loadable(results: Results, trusted: boolean, wanted?: Set<string>): string[] {
  const { survey } = results;
  const canLoad = (one: Finding) =>
    isWorking(one) || (one.status === "unknown" && survey.extensions.has(one.path));
  const candidates = survey.findings
    .filter((one) => one.kind === "extension" && canLoad(one) && !one.blockedBy)
    .map((finding) => finding.path)
    .filter((file) => wanted?.has(file) ?? true);
  const refused = trusted ? [] : candidates.filter((file) => !results.isAsGenerated(file));
  for (const finding of refused.flatMap((file) => results.get(file) ?? [])) {
    if (finding.status === "built")
      finding.reason = "Read, not run: Pi does not trust this folder. Pass --approve to run it.";
  }
  if (refused.length > 0) {
    const message = `Not run, since they are edited, hand-written or another release's code, in a folder that Pi does not trust: ${some(refused)}. If you trust them, pass --approve.`;
    survey.warnings.push({ code: "not-approved", message });
  }
  return candidates.filter((file) => !refused.includes(file));
}
