// The part of an audit that starts Pi.
import { readPersonal } from "../../answers/personal.ts";
import { isRecord } from "../../input/record.ts";
import { versionWarnings } from "../../pi/version.ts";
import type { Catalog } from "../../render/modules.ts";
import type { Survey } from "../finding.ts";
import { moduleTrials, type Trial } from "../probe/collect.ts";
import { probeFacts } from "../probe/facts.ts";
import { personasOf } from "../probe/team-facts.ts";
import { planCopy, SETTINGS } from "./copy.ts";
import { Ledger } from "./ledger.ts";
import { load, UnusablePi } from "./load.ts";
import { planRouting, routingWarnings } from "./routing.ts";
import { run } from "./run.ts";
import { withStages } from "./stages.ts";
import { noteTaken } from "./taken.ts";

export interface LiveOptions {
  command: string[];
  approve: boolean;
  timeoutSeconds: number;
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
  const trusted = survey.trusted || options.approve;
  const extensions = loadable(ledger, trusted);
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
    ledger.get(SETTINGS)?.status === "built" ? JSON.parse(survey.texts.get(SETTINGS) ?? "{}") : {};
  const settings = isRecord(parsed) ? parsed : {};
  const routing = planRouting(
    settings,
    personasOf(survey).flatMap(({ value }) => value.model ?? []),
    readPersonal(survey.root).routing,
  );
  const discovered = new Map(
    [...copy.files.keys()]
      .filter((file) => survey.extensions.has(file))
      .map((file) => [file, loadedBy(file) === "discovery"]),
  );

  return withStages(
    { ...options, copy, settings, routing, extensions: discovered },
    async (first, second) => {
      options.progress("Starting Pi");
      // While the first stage compiles from the top, the second compiles the largest of the extensions that they share.
      const size = (file: string) =>
        ledger
          .withImports(file)
          .reduce((sum, part) => sum + (copy.files.get(part)?.length ?? 0), 0);
      const warmed = second.warm(copy.linked.toSorted((a, b) => size(b) - size(a)).slice(0, 1));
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
      // The copy has none of the project's data, and to a guard, overwriting a file that is not there is only creating it.
      const standIns = [facts.guard, ...facts.handWrittenGuards]
        .flatMap((guard) => Object.entries(guard?.files ?? {}))
        .filter(([file]) => !copy.files.has(file));
      const withStandIns = ({ probe, file }: Trial): Trial => ({
        file,
        probe: { ...probe, files: { ...Object.fromEntries(standIns), ...probe.files } },
      });
      const trials = [...moduleTrials(survey, catalog, facts), ...own.map(withStandIns)];
      const always = loaded.extensions.filter((file) => loadedBy(file) !== "flag");
      await warmed;
      await run(trials, {
        ledger,
        stages: [first, second],
        loaded: loaded.extensions,
        always,
        progress: options.progress,
      });
      return inspection.version;
    },
  );
}

/** Extensions are code. Without trust, only one that is what this release writes is run. */
function loadable(ledger: Ledger, trusted: boolean): string[] {
  const { survey } = ledger;
  const candidates = survey.findings
    .filter(
      ({ kind, status, blockedBy }) =>
        kind === "extension" && ["built", "design"].includes(status) && !blockedBy,
    )
    .map((finding) => finding.path);
  const refused = trusted ? [] : candidates.filter((file) => !ledger.isAsGenerated(file));
  for (const finding of refused.flatMap((file) => ledger.get(file) ?? [])) {
    if (finding.status === "built")
      finding.reason = "Read, not run: Pi does not trust this folder. Pass --approve to run it.";
  }
  if (refused.length > 0) {
    const message = `Not run, since they are edited, hand-written or another release's code, in a folder that Pi does not trust: ${refused.join(", ")}. If you trust them, pass --approve.`;
    survey.warnings.push({ code: "not-approved", message });
  }
  return candidates.filter((file) => !refused.includes(file));
}
