// Run: plays the probes, on whichever Pi is free.

import type { PlannedProbe } from "../probe/collect.ts";
import { blame, involved } from "./blame.ts";
import { play } from "./play.ts";
import type { Results } from "./results.ts";
import type { ScratchPi } from "./scratch-pi.ts";

export interface RunSetup {
  results: Results;
  pis: [ScratchPi, ...ScratchPi[]];
  /** The extensions that Pi ran with. */
  loaded: string[];
  /** Extra jobs for a free Pi, after the probes have been handed out. A job that fails is ignored. */
  extras: ((pi: ScratchPi) => Promise<void>)[];
  progress(text: string): void;
}

/** About one for each child Pi, which is where the time goes. */
const weight = ({ probe }: PlannedProbe): number =>
  probe.steps.flatMap((step) => step.model).filter((reply) => reply.say).length;

export async function run(probes: PlannedProbe[], setup: RunSetup): Promise<void> {
  const { results, pis, loaded, extras } = setup;
  const always = loaded.filter((file) => results.survey.extensions.get(file)?.loadedBy !== "flag");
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
    for (let extra = extras.shift(); extra; extra = extras.shift())
      await extra(pi).catch(() => pi.stopPi());
  };
  await Promise.all(pis.map(work));

  await blame(probes, failures, results, async (planned, files) => {
    const [pi] = pis;
    pi.stopPi();
    const probe = { ...planned.probe, files: { ...files, ...planned.probe.files } };
    return play(probe, extensionsOf(planned), pi).finally(() => pi.stopPi());
  });
}
