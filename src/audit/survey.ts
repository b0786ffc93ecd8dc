// The static half of audit: what is there, what reading shows, and what would defeat it.
// Nothing is written, and nothing is run but git.

import { exposedEnvFiles } from "../generate/detect/exposed-env.ts";
import { ProjectFiles } from "../generate/detect/project-files.ts";
import type { Catalog } from "../generate/modules/catalog.ts";
import { piTrusts } from "../pi/trust.ts";
import { Files, type Overlay } from "../shared/input/files.ts";
import type { AuditWarning, ExtensionFacts, Finding, Survey } from "./finding.ts";
import { doubtAbsences } from "./read/doubt.ts";
import { type Harness, openHarness } from "./read/harness.ts";
import { judge } from "./read/judge.ts";
import { addLeftovers, addNeeded } from "./read/leftovers.ts";
import { tokenCostOf } from "./read/token-cost.ts";
import { withoutSecrets } from "./redact.ts";
import { staleReferences } from "./stale/stale.ts";
import { clashes, unguardedChildren } from "./warn/extensions.ts";
import { leftOutByGit, secretWarnings } from "./warn/git.ts";
import { idleRules } from "./warn/guarded.ts";
import { deadPaths } from "./warn/paths.ts";
import { personalWarnings } from "./warn/personal.ts";
import { deadSettings } from "./warn/settings.ts";
import { unsettled } from "./warn/unsettled.ts";

type Check = (harness: Harness, findings: Finding[]) => AuditWarning[] | Promise<AuditWarning[]>;

const CHECKS: Check[] = [
  agentFolderInProject,
  deadPaths,
  unsettled,
  clashes,
  unguardedChildren,
  pathsThatAreGone,
  deadSettings,
  leftOutByGit,
  secretWarnings,
  ({ files, isIgnored }) =>
    exposedEnvFiles(new ProjectFiles(files.root)).filter(({ path }) => !isIgnored(path)),
  personalWarnings,
];

const UNTRUSTED: AuditWarning = {
  code: "untrusted",
  message:
    "Pi does not trust this folder, so `pi -p` skips all of .pi/ without a word. Start pi here and choose Trust, or run `pi --approve`.",
};

/** With an overlay, it tells what an audit would find if those files were written. */
export async function survey(root: string, catalog: Catalog, overlay?: Overlay): Promise<Survey> {
  const harness = await openHarness(new Files(root, overlay), catalog);
  addNeeded(harness);
  addLeftovers(harness);
  const findings = judge(harness);
  await doubtAbsences(findings, harness);
  const trusted = piTrusts(root);
  const warnings = [
    ...(trusted || findings.length === 0 ? [] : [UNTRUSTED]),
    ...harness.warnings,
    ...(await Promise.all(CHECKS.map((check) => check(harness, findings)))).flat(),
  ];

  const wanted = [
    ...findings.map(({ path }) => path),
    ...harness.programs.flatMap(({ imports }) => imports),
  ];
  const texts = new Map<string, string>();
  for (const file of wanted) {
    const text = harness.files.text(file);
    if (text !== undefined) texts.set(file, text);
  }
  for (const finding of findings.filter(({ status }) => status !== "built")) {
    const source = [texts.get(finding.path) ?? ""];
    finding.reason = withoutSecrets(finding.reason, source);
    finding.next &&= withoutSecrets(finding.next, source);
  }
  return {
    root: harness.files.root,
    answers: harness.records.answers,
    findings,
    extensions: factsOf(harness, findings),
    texts,
    folders: new Map([...harness.units].map(([folder, file]) => [file, folder])),
    hasOtherCode: harness.hasOtherCode,
    fresh: new Map([...harness.records.fresh].map(([file, { text }]) => [file, text])),
    trusted,
    warnings: warnings.map(withoutSecret),
    tokenCost: tokenCostOf(findings, harness),
  };
}

/** A fix quotes what its warning does, so it goes too. */
function withoutSecret(warning: AuditWarning): AuditWarning {
  const message = withoutSecrets(warning.message, []);
  return { ...warning, message, fix: message.includes("[secret]") ? undefined : warning.fix };
}

/** A rule whose path git shows was renamed or deleted is told of once. */
async function pathsThatAreGone(harness: Harness, findings: Finding[]): Promise<AuditWarning[]> {
  const stale = await staleReferences(harness, findings);
  const isExplained = (file: string, line?: number) =>
    stale.some((warning) => warning.path === file && warning.line === line);
  return [...stale, ...idleRules(harness, findings, isExplained)];
}

function agentFolderInProject({ files }: Harness): AuditWarning[] {
  if (files.shape(".pi/agent") !== "folder") return [];
  const message =
    ".pi/agent/ was not audited. Pi reads it only as a user's own folder: linked to ~/.pi/agent, or named by PI_CODING_AGENT_DIR.";
  return [{ code: "agent-folder", message, path: ".pi/agent/" }];
}

function factsOf({ programs }: Harness, findings: Finding[]): Map<string, ExtensionFacts> {
  const listed = new Set(findings.map(({ path }) => path));
  const parsed = programs.filter(
    ({ entry, sources: [own] }) => listed.has(entry) && (!own?.isOpaque || own.factory),
  );
  return new Map(parsed.map((program) => [program.entry, program]));
}
