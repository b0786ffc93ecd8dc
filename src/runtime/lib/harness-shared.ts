// Helpers for any extension.

export { once } from "../../shared/once.ts";
export { bullets, textOf } from "../../shared/text.ts";
export { completions, reportingErrors, tell } from "../shared/command.ts";
export { setLimits } from "../shared/limits.ts";
export { projectRoot } from "../shared/lineage.ts";
export { personalGate } from "../shared/personal-settings.ts";
export { warnOfOldPi } from "../shared/pi-version.ts";
export { hasContent, withoutPlaceholders } from "../shared/placeholders.ts";
export { personalCeiling, startOnStrong } from "../shared/roles.ts";
export { watchChanges } from "../shared/seen-changes.ts";
export { setSection, storedEntries, wasApproved } from "../shared/session-entries.ts";
export { refuseBlank, reply } from "../shared/tools.ts";
