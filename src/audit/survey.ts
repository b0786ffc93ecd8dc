// The static half of audit: what is there, what reading shows, and what would defeat it.
// Nothing is written, and nothing is run but git.

import { exposedEnvFiles } from "../generate/detect/exposed-env.ts";
import { ProjectFiles } from "../generate/detect/project-files.ts";
import type { Catalog } from "../generate/modules/catalog.ts";
import { piTrusts } from "../pi/trust.ts";
import { Files, type Overlay } from "../shared/input/files.ts";
import type { AuditWarning, ExtensionFacts, Finding, Survey } from "./finding.ts";
import { History, unanswered } from "./history.ts";
import { doubtAbsences } from "./read/doubt.ts";
import { type Harness, openHarness, type Witnesses } from "./read/harness.ts";
import { judge } from "./read/judge.ts";
import { addLeftovers, addNeeded } from "./read/leftovers.ts";
import { proseReadBy, tokenCostOf } from "./read/token-cost.ts";
import { withoutSecrets } from "./redact.ts";
import { staleReferences } from "./stale/stale.ts";
import { authorPaths } from "./warn/author-paths.ts";
import { childMistakes, unguardedChildren } from "./warn/children.ts";
import { alwaysLoaded, clashes } from "./warn/extensions.ts";
import { foreignHabits } from "./warn/foreign.ts";
import { leftOutByGit, secretWarnings } from "./warn/git.ts";
import { idleRules } from "./warn/guarded.ts";
import { deadLinks } from "./warn/links.ts";
import { deadPaths } from "./warn/paths.ts";
import { personalWarnings } from "./warn/personal.ts";
import { deadSettings } from "./warn/settings.ts";
import { unsettled } from "./warn/unsettled.ts";

type Check = (harness: Harness, findings: Finding[]) => AuditWarning[] | Promise<AuditWarning[]>;

/** Each by the name that it has if git leaves it without an answer. */
const CHECKS: Record<string, Check> = {
  "the agent folder": agentFolderInProject,
  paths: deadPaths,
  "earlier runs": unsettled,
  "names that clash": clashes,
  "scripts that start Pi": alwaysLoaded,
  "children's guards": unguardedChildren,
  "child agents": childMistakes,
  "other agents' habits": foreignHabits,
  references: pathsThatAreGone,
  "paths of one machine": authorPaths,
  "the settings": deadSettings,
  "what git leaves out": leftOutByGit,
  secrets: secretWarnings,
  ".env files": ({ files, isIgnored }) =>
    exposedEnvFiles(new ProjectFiles(files.root)).filter(({ path }) => !isIgnored(path)),
  "personal settings": personalWarnings,
};

const UNTRUSTED: AuditWarning = {
  code: "untrusted",
  message:
    "Pi does not trust this folder, so `pi -p` silently skips .pi/. Only a personal guard still enforces the rules. Start pi here and choose Trust, or run `pi --approve`.",
};

interface SurveyOptions extends Partial<Witnesses> {
  /** With one, it tells what an audit would find if those files were written. */
  overlay?: Overlay;
}

export async function survey(
  root: string,
  catalog: Catalog,
  { overlay, pi, git = new History(root) }: SurveyOptions = {},
): Promise<Survey> {
  const harness = await openHarness(new Files(root, overlay), catalog, { pi, git });
  addNeeded(harness);
  addLeftovers(harness);
  const findings = judge(harness);
  await doubtAbsences(findings, harness);
  const trusted = piTrusts(root);
  const checked = Object.entries(CHECKS).map(async ([name, check]) => {
    try {
      return await check(harness, findings);
    } catch (error) {
      return unanswered(`The check of ${name}`, error);
    }
  });
  const warnings = [
    ...(trusted || findings.length === 0 ? [] : [UNTRUSTED]),
    ...harness.warnings,
    ...(await Promise.all(checked)).flat(),
  ];

  const wanted = [
    ...findings.map(({ path }) => path),
    ...harness.programs.flatMap((program) => [...program.imports, ...proseReadBy(program)]),
  ];
  const texts = new Map<string, string>();
  for (const file of wanted) {
    const text = harness.files.text(file);
    if (text !== undefined) texts.set(file, text);
  }
  for (const finding of findings.filter(({ status }) => status !== "built")) {
    const source = [texts.get(finding.path) ?? ""];
    for (const fault of [finding, ...(finding.also ?? [])]) {
      fault.reason = withoutSecrets(fault.reason, source);
      fault.next &&= withoutSecrets(fault.next, source);
    }
    if (finding.reason.includes("[secret]")) finding.fix = undefined;
  }
  return {
    root: harness.files.root,
    pi,
    git,
    olderRelease: harness.records.olderRelease,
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

/** A rule or a link whose path git shows was renamed or deleted is told of once. */
async function pathsThatAreGone(harness: Harness, findings: Finding[]): Promise<AuditWarning[]> {
  const stale = await staleReferences(harness, findings);
  const isExplained = (file: string, line?: number) =>
    stale.some((warning) => warning.path === file && warning.line === line);
  return [
    ...stale,
    ...(await deadLinks(harness, findings, isExplained)),
    ...idleRules(harness, findings, isExplained),
  ];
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
