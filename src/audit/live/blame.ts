// Decides which file each failure of a probe belongs to.

import { broken } from "../judgement.ts";
import type { PlannedProbe } from "../probe/collect.ts";
import type { Results } from "./results.ts";

export const involved = ({ probe }: PlannedProbe): string[] => [...probe.covers, ...probe.needs];

/** `failures` has each probe that was played, and why it failed if it did. `replay` plays one with other files. */
export async function blame(
  probes: PlannedProbe[],
  failures: Map<PlannedProbe, string | undefined>,
  results: Results,
  replay: (planned: PlannedProbe, files: Record<string, string>) => Promise<string | undefined>,
): Promise<void> {
  /** An unedited file is known to work. Of several edited ones, it is the one whose template makes the probe pass. */
  async function culpritOf(planned: PlannedProbe): Promise<string | undefined> {
    const files = planned.file
      ? planned.probe.covers
      : involved(planned).flatMap((file) => results.withImports(file));
    const suspects = [...new Set(files)].filter((file) => !results.isFresh(file));
    for (const suspect of suspects.length > 1 ? suspects : []) {
      const fresh = results.survey.fresh.get(suspect);
      if (fresh !== undefined && !(await replay(planned, { [suspect]: fresh }))) return suspect;
    }
    return suspects[0] ?? planned.probe.covers[0] ?? planned.file;
  }

  // Probes with the fewest dependencies go first, so that files which depend on a broken one are marked blocked, and not broken.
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
      results.blame(culprit, "ran", broken("probe-failed", reason, next));
      if (file) results.seen(file, "ran", `It failed: see ${culprit}.`);
    }
    results.block(file && !blocker ? [] : subjects, culprit);
  }
}
