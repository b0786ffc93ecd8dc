// The part of an audit that starts Pi.
import { readPersonal } from "../../answers/personal.ts";
import { asRecord } from "../../input/record.ts";
import { some } from "../../input/words.ts";
import { versionWarnings } from "../../pi/version.ts";
import type { Catalog } from "../../render/modules.ts";
import { bundlePath } from "../../render/runtime.ts";
import type { Survey } from "../finding.ts";
import { moduleTrials, type Trial } from "../probe/collect.ts";
import { probeFacts } from "../probe/facts.ts";
import { modelsWanted } from "../probe/team-facts.ts";
import { type Copy, planCopy, SETTINGS } from "./copy.ts";
import { tryHandWritten } from "./hand-written.ts";
import { Ledger } from "./ledger.ts";
import { load, UnusablePi } from "./load.ts";
import { markUnstartable } from "./personas.ts";
import { planRouting, routingWarnings } from "./routing.ts";
import { run } from "./run.ts";
import { extensionsBearingOn, isAbout } from "./selection.ts";
import { withStages } from "./stages.ts";
import { noteTaken } from "./taken.ts";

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
  own: Trial[],
  catalog: Catalog,
  options: LiveOptions,
): Promise<string> {
  const ledger = new Ledger(survey);
  const { selected, progress } = options;
  const trusted = survey.trusted || options.approve;
  const isSelected = (file: string) => selected?.has(file) ?? true;
  const wanted = selected && extensionsBearingOn(selected, own, survey);
  const extensions = loadable(ledger, trusted, wanted);
  const copy = planCopy(ledger, extensions, trusted);
  const copied = extensions.filter((file) =>
    ledger.withImports(file).every((part) => copy.files.has(part)),
  );
  const loadedBy = (file: string) => survey.extensions.get(file)?.loadedBy;
  const groups = [
    copied.filter((file) => loadedBy(file) !== "flag"),
    copied.filter((file) => loadedBy(file) === "flag"),
  ];

  const parsed: unknown =
    ledger.get(SETTINGS)?.status === "built" ? JSON.parse(survey.texts.get(SETTINGS) || "{}") : {};
  const settings = asRecord(parsed);
  const models = modelsWanted(survey).map(({ model }) => model);
  const routing = planRouting(settings, models, readPersonal(survey.root).routing);
  const discovered = new Map(
    [...copy.files.keys()]
      .filter((file) => survey.extensions.has(file))
      .map((file) => [file, loadedBy(file) === "discovery"]),
  );

  return withStages(
    { ...options, copy, settings, routing, extensions: discovered },
    async (first, second) => {
      progress("Starting Pi");
      const isSmall = selected !== undefined && copied.length < 3 && selected.size < 10;
      const warmed = isSmall ? undefined : second.warm();
      const loaded = await load(groups, ledger, first);
      const [inspection] = loaded.inspections;
      if (!inspection) throw new UnusablePi("It could not be inspected.");
      noteTaken(ledger, loaded, copy);
      survey.warnings.push(
        ...versionWarnings(inspection.version),
        ...routingWarnings(routing, inspection),
      );

      if (!inspection.recording) {
        const message =
          "This Pi's commands could not be caught by the recorder, so no probe was run. Try Pi from npm.";
        survey.warnings.push({ code: "no-recorder", message });
        return inspection.version;
      }
      const facts = probeFacts(survey, loaded, inspection, routing);
      const trials = [
        ...moduleTrials(survey, catalog, facts),
        ...withStandIns(own, facts, copy),
      ].filter((trial) => !selected || isAbout(trial, selected, survey));
      const handWritten = tryHandWritten(loaded.extensions.filter(isSelected), ledger);
      await warmed;
      await run(trials, {
        ledger,
        stages: isSmall ? [first] : [first, second],
        loaded: loaded.extensions,
        always: loaded.extensions.filter((file) => loadedBy(file) !== "flag"),
        extras: handWritten.extras,
        progress,
      });
      handWritten.record();

      const hasAllTools =
        !survey.hasOtherCode &&
        survey.findings.every(
          ({ kind, path }) => kind !== "extension" || loaded.extensions.includes(path),
        );
      if (hasOurTeam(survey)) markUnstartable(ledger, routing, inspection, hasAllTools);
      return inspection.version;
    },
  );
}

const hasOurTeam = ({ extensions }: Survey): boolean =>
  [...extensions.values()].some(({ imports }) => imports.includes(bundlePath("team")));

/** The copy has none of the project's data, and to a guard, overwriting a file that is not there is only creating it. */
function withStandIns(own: Trial[], facts: ReturnType<typeof probeFacts>, copy: Copy): Trial[] {
  const standIns = [facts.guard, ...facts.handWrittenGuards]
    .flatMap((guard) => Object.entries(guard?.files ?? {}))
    .filter(([file]) => !copy.files.has(file));
  return own.map(({ probe, file }) => ({
    file,
    probe: { ...probe, files: { ...Object.fromEntries(standIns), ...probe.files } },
  }));
}

/** Extensions are code. Without trust, only one that is what this release writes is run. */
function loadable(ledger: Ledger, trusted: boolean, wanted?: Set<string>): string[] {
  const { survey } = ledger;
  const candidates = survey.findings
    .filter(
      ({ kind, status, path, blockedBy }) =>
        kind === "extension" &&
        (status === "built" ||
          status === "design" ||
          (status === "unknown" && survey.extensions.has(path))) &&
        !blockedBy,
    )
    .map((finding) => finding.path)
    .filter((file) => wanted?.has(file) ?? true);
  const refused = trusted ? [] : candidates.filter((file) => !ledger.isAsGenerated(file));
  for (const finding of refused.flatMap((file) => ledger.get(file) ?? [])) {
    if (finding.status === "built")
      finding.reason = "Read, not run: Pi does not trust this folder. Pass --approve to run it.";
  }
  if (refused.length > 0) {
    const message = `Not run, since they are edited, hand-written or another release's code, in a folder that Pi does not trust: ${some(refused)}. If you trust them, pass --approve.`;
    survey.warnings.push({ code: "not-approved", message });
  }
  return candidates.filter((file) => !refused.includes(file));
}
