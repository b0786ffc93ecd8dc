// Run: plays the probes, then decides which file each failure belongs to.
import type { Trial } from "../probe/collect.ts";
import { play } from "../probe/play.ts";
import type { Ledger } from "./ledger.ts";
import type { Stage } from "./stage.ts";

export interface RunSetup {
  ledger: Ledger;
  stages: Stage[];
  /** The extensions that Pi ran with, and of those the ones that it loads at every start. */
  loaded: string[];
  always: string[];
  /** Other work for whichever Pi is free, once the probes are taken. */
  extras: ((stage: Stage) => Promise<void>)[];
  progress(text: string): void;
}

export const involved = ({ probe }: Trial): string[] => [...probe.covers, ...probe.needs];

/** About one for each child Pi, which is where the time goes. */
const weight = ({ probe }: Trial): number =>
  probe.steps.flatMap((step) => step.model).filter((reply) => reply.say).length;

export async function run(trials: Trial[], setup: RunSetup): Promise<void> {
  const { ledger, stages, loaded, always, extras } = setup;
  const extensionsOf = (trial: Trial) => [
    ...new Set([
      ...(trial.probe.alone ? [] : always),
      ...involved(trial).filter((file) => loaded.includes(file)),
    ]),
  ];
  const isLoadable = (trial: Trial) =>
    involved(trial).every(
      (file) => ledger.get(file)?.kind !== "extension" || loaded.includes(file),
    );

  const queue = trials
    .filter((trial) => !ledger.blocker(involved(trial)) && isLoadable(trial))
    .sort((a, b) => weight(b) - weight(a));
  const total = queue.length;
  const failures = new Map<Trial, string | undefined>();
  const work = async (stage: Stage) => {
    for (let trial = queue.shift(); trial; trial = queue.shift()) {
      setup.progress(`Probe ${total - queue.length} of ${total}: ${trial.probe.name}`);
      failures.set(trial, await play(trial.probe, extensionsOf(trial), stage));
    }
    for (let extra = extras.shift(); extra; extra = extras.shift()) await extra(stage);
  };
  await Promise.all(stages.map(work));

  /** An unedited file is known to work. Of several edited ones, it is the one whose template makes the probe pass. */
  async function culpritOf(trial: Trial): Promise<string | undefined> {
    const files = trial.file
      ? trial.probe.covers
      : involved(trial).flatMap((file) => ledger.withImports(file));
    const suspects = [...new Set(files)].filter((file) => !ledger.isFresh(file));
    const [stage] = stages;
    for (const suspect of suspects.length > 1 ? suspects : []) {
      const fresh = ledger.survey.fresh.get(suspect);
      if (fresh === undefined || !stage) continue;
      stage.stopPi();
      const mended = { ...trial.probe, files: { [suspect]: fresh, ...trial.probe.files } };
      const failure = await play(mended, extensionsOf(trial), stage);
      stage.stopPi();
      if (!failure) return suspect;
    }
    return suspects[0] ?? trial.probe.covers[0] ?? trial.file;
  }

  // What relies on the least is judged first, so that the rest is blocked by its failure and not blamed for it.
  const rank = (trial: Trial) => (trial.file ? 1000 : 0) + involved(trial).length;
  for (const trial of trials.toSorted((a, b) => rank(a) - rank(b))) {
    const { probe, file } = trial;
    const subjects = [...probe.covers, ...(file ? [file] : [])];
    const failure = failures.get(trial);
    if (failures.has(trial) && !failure) {
      for (const covered of probe.covers) ledger.seen(covered, "ran", probe.name);
      if (file) ledger.seen(file, "ran", `Passed: ${probe.name}`);
      continue;
    }
    const blocker = ledger.blocker(involved(trial));
    const culprit = blocker ?? (failure && (await culpritOf(trial)));
    if (!culprit) continue;
    if (!blocker) {
      const reason = `The probe "${probe.name.replace(/\.$/, "")}" fails: ${failure}.`;
      const next = file
        ? `Fix it, or correct ${file}.`
        : ledger.advice(culprit, "Fix it so that it does what the probe's name says.");
      ledger.blame(culprit, { code: "probe-failed", evidence: "ran", reason, next });
      if (file) ledger.seen(file, "ran", `It failed: see ${culprit}.`);
    }
    ledger.block(file && !blocker ? [] : subjects, culprit);
  }
}
