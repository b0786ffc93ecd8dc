// Reads a harness by what the user's own Pi accepts.
import type { Catalog } from "../generate/modules/catalog.ts";
import { packageBehind, packageOf } from "../pi/package.ts";
import type { FindingCode, WarningCode } from "./codes.ts";
import type { Survey } from "./finding.ts";
import { History } from "./history.ts";
import { survey } from "./survey.ts";

/** Another version of Pi may judge these otherwise. */
const BY_VERSION: (FindingCode | WarningCode | undefined)[] = [
  "dead-event",
  "ignored-result",
  "wrong-call",
  "unknown-member",
  "unknown-tool",
  "import-not-found",
  "load-failure",
  "invalid-value",
  "dead-setting",
];

/** A launcher hides which Pi it starts. It is asked only if a finding depends on that. */
export async function surveyFor(
  command: string[] | undefined,
  root: string,
  catalog: Catalog,
  timeoutSeconds?: number,
): Promise<Survey> {
  const git = new History(root, timeoutSeconds);
  const found = await survey(root, catalog, { git, pi: command && packageOf(command) });
  const problems = [
    ...found.findings.flatMap((one) => [one, ...(one.also ?? [])]),
    ...found.warnings,
  ];
  if (!command || found.pi || !problems.some(({ code }) => BY_VERSION.includes(code))) return found;
  const pi = await packageBehind(command);
  return pi ? survey(root, catalog, { git, pi }) : found;
}
