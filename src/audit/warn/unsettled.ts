import { JOURNAL } from "../../apply/apply.ts";
import { CONFLICT, WRITING } from "../../paths.ts";
import type { Warning } from "../../report/warning.ts";
import type { Harness } from "../read/harness.ts";

/** What an earlier run of ours left for its user to finish. */
export function unsettled({ files, records }: Harness): Warning[] {
  const warnings = [...records.lock]
    .filter(([file, { conflict }]) => conflict !== undefined && files.shape(file + CONFLICT))
    .map(([file]) => ({
      code: "conflict",
      message: `${file} is in conflict with an update. Take what you want from ${file}${CONFLICT}, then delete that file.`,
    }));
  if (files.shape(`${WRITING}/${JOURNAL}`)) {
    const message =
      "A run was cut off, so some files may be half updated. `npx create-harness update` undoes it and starts again.";
    warnings.push({ code: "unfinished-run", message });
  }
  return warnings;
}
