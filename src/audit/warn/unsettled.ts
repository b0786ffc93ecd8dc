import { JOURNAL } from "../../generate/apply/apply.ts";
import { hasOpenConflict } from "../../generate/plan/conflict.ts";
import { CONFLICT, LOCK, WRITING } from "../../shared/paths.ts";
import type { AuditWarning } from "../finding.ts";
import { asDisk } from "../inventory/records.ts";
import type { Harness } from "../read/harness.ts";

/** What an earlier run of ours left for its user to finish. */
export function unsettled({ files, records }: Harness): AuditWarning[] {
  const warnings: AuditWarning[] = [...records.lock]
    .filter(([file, entry]) => hasOpenConflict(file, entry, asDisk(files)))
    .map(([file]) => ({
      code: "conflict",
      path: file,
      message: files.shape(file + CONFLICT)
        ? `${file} is in conflict with an update. Take what you want from ${file}${CONFLICT}, then delete that file.`
        : `${file} is in conflict with an update that was run in another checkout. \`npx create-harness update\` shows it here.`,
    }));
  if (records.olderRelease) {
    const message = `Release ${records.olderRelease} wrote this harness, so audit cannot vouch for .pi/lib/, nor tell whether the answers were applied. Run \`npx create-harness update\`.`;
    warnings.push({ code: "older-release", message, path: LOCK });
  }
  if (files.shape(`${WRITING}/${JOURNAL}`)) {
    const message =
      "A run was cut off, so some files may be half updated. `npx create-harness update` undoes it and starts again.";
    warnings.push({ code: "unfinished-run", message });
  }
  return warnings;
}
