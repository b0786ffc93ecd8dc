// Run: plays the probes, then decides which file each failure belongs to.
import type { PlannedProbe } from "../probe/collect.ts";
import { play } from "./play.ts";
import type { Results } from "./results.ts";
import type { ScratchPi } from "./scratch-pi.ts";

export interface RunSetup {
  results: Results;
  pis: ScratchPi[];
  /** The extensions that Pi ran with, and of those the ones that it loads at every start. */
  loaded: string[];
  always: string[];
  /** Other work for whichever Pi is free, once the probes are taken. */
  extras: ((pi: ScratchPi) => Promise<void>)[];
  progress(text: string): void;
}

const involved = ({ probe }: PlannedProbe): string[] => [...probe.covers, ...probe.needs];

/** About one for each child Pi, which is where the time goes. */
const weight = ({ probe }: PlannedProbe): number =>
  probe.steps.flatMap((step) => step.model).filter((reply) => reply.say).length;

export async function run(probes: PlannedProbe[], setup: RunSetup): Promise<void> {
  const { results, pis, loaded, always, extras } = setup;
  const extensionsOf = (planned: PlannedProbe) => [
    ...new Set([
      ...(planned.probe.alone ? [] : always),
      ...involved(planned).filter((file) => loaded.includes(file)),
    ]),
  ];
  const isLoadable = (planned: PlannedProbe) =>
    involved(planned).every(
      (file) => results.get(file)?.kind !== "extension" || loaded.includes(file),
    );

  const queue = probes
    .filter((planned) => !results.blocker(involved(planned)) && isLoadable(planned))
    .sort((a, b) => weight(b) - weight(a));
  const total = queue.length;
  const failures = new Map<PlannedProbe, string | undefined>();
  const work = async (pi: ScratchPi) => {
    for (let planned = queue.shift(); planned; planned = queue.shift()) {
      setup.progress(`Probe ${total - queue.length} of ${total}: ${planned.probe.name}`);
      failures.set(planned, await play(planned.probe, extensionsOf(planned), pi));
    }
    for (let extra = extras.shift(); extra; extra = extras.shift()) await extra(pi);
  };
  await Promise.all(pis.map(work));

  /** An unedited file is known to work. Of several edited ones, it is the one whose template makes the probe pass. */
  async function culpritOf(planned: PlannedProbe): Promise<string | undefined> {
    const files = planned.file
      ? planned.probe.covers
      : involved(planned).flatMap((file) => results.withImports(file));
    const suspects = [...new Set(files)].filter((file) => !results.isFresh(file));
    const [pi] = pis;
    for (const suspect of suspects.length > 1 ? suspects : []) {
      const fresh = results.survey.fresh.get(suspect);
      if (fresh === undefined || !pi) continue;
      pi.stopPi();
      const mended = { ...planned.probe, files: { [suspect]: fresh, ...planned.probe.files } };
      const failure = await play(mended, extensionsOf(planned), pi);
      pi.stopPi();
      if (!failure) return suspect;
    }
    return suspects[0] ?? planned.probe.covers[0] ?? planned.file;
  }

  // What relies on the least is judged first, so that the rest is blocked by its failure and not blamed for it.
  const rank = (planned: PlannedProbe) => (planned.file ? 1000 : 0) + involved(planned).length;
  for (const planned of probes.toSorted((a, b) => rank(a) - rank(b))) {
    const { probe, file } = planned;
    const subjects = [...probe.covers, ...(file ? [file] : [])];
    const failure = failures.get(planned);
    if (failures.has(planned) && !failure) {
      for (const covered of probe.covers) results.seen(covered, "ran", probe.name);
      if (file) results.seen(file, "ran", `Passed: ${probe.name}`);
      continue;
    }
    const blocker = results.blocker(involved(planned));
    const culprit = blocker ?? (failure && (await culpritOf(planned)));
    if (!culprit) continue;
    if (!blocker) {
      const reason = `The probe "${probe.name.replace(/\.$/, "")}" fails: ${failure}.`;
      const source = file ?? planned.teamFile;
      const next = source
        ? `Fix it, or correct ${source}.`
        : results.advice(culprit, "Fix it so that it does what the probe's name says.");
      results.blame(culprit, { code: "probe-failed", evidence: "ran", reason, next });
      if (file) results.seen(file, "ran", `It failed: see ${culprit}.`);
    }
    results.block(file && !blocker ? [] : subjects, culprit);
  }
}
