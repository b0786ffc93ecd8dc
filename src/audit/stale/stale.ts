// A built file turns into a promise when the project moves on.
import { repositoryTop } from "../../generate/project/repository.ts";
import type { AuditWarning, Finding } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { goneReferences } from "./gone.ts";
import { mentionsIn } from "./mentions.ts";

export async function staleReferences(
  harness: Harness,
  findings: Finding[],
): Promise<AuditWarning[]> {
  if (!repositoryTop(harness.files.root)) return [];
  // What the report lists has its own line.
  const reported = new Set(findings.map((finding) => finding.path));
  const mentions = mentionsIn(harness, findings).filter(
    ({ places }) => !places.some((place) => reported.has(place)),
  );
  return goneReferences({ ...harness, commits: ["HEAD"] }, mentions);
}
