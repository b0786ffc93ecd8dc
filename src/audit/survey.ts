// The static half of audit: what is there, what reading shows, and what would defeat it. Nothing is run or written.
import { piTrusts } from "../pi/trust.ts";
import type { Catalog } from "../render/modules.ts";
import type { Warning } from "../report/warning.ts";
import type { ExtensionFacts, Finding, Survey } from "./finding.ts";
import { addLeftovers, addNeeded } from "./inventory/leftovers.ts";
import { type Harness, openHarness } from "./read/harness.ts";
import { judge } from "./read/judge.ts";
import { rentOf } from "./read/rent.ts";
import { withoutSecrets } from "./redact.ts";
import { clashes, unguardedChildren } from "./warn/extensions.ts";
import { gitWarnings } from "./warn/git.ts";
import { idleRules } from "./warn/guarded.ts";
import { personalWarnings } from "./warn/personal.ts";
import { deadSettings } from "./warn/settings.ts";
import { unsettled } from "./warn/unsettled.ts";

const WARNINGS = [
  unsettled,
  clashes,
  unguardedChildren,
  idleRules,
  deadSettings,
  gitWarnings,
  personalWarnings,
];

const UNTRUSTED: Warning = {
  code: "untrusted",
  message:
    "Pi does not trust this folder, so `pi -p` skips all of .pi/ without a word. Start pi here and choose Trust, or pass it --approve.",
};

export async function survey(root: string, catalog: Catalog): Promise<Survey> {
  const harness = openHarness(root, catalog);
  addNeeded(harness);
  addLeftovers(harness);
  const findings = judge(harness);
  const trusted = piTrusts(root);
  const warnings = [
    ...(trusted || findings.length === 0 ? [] : [UNTRUSTED]),
    ...harness.warnings,
    ...WARNINGS.flatMap((check) => check(harness, findings)),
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
  const shown = (message: string, sources: string[]) =>
    withoutSecrets(
      message,
      sources.map((file) => texts.get(file) ?? ""),
    );
  for (const finding of findings.filter(({ status }) => status !== "built")) {
    finding.reason = shown(finding.reason, [finding.path]);
    finding.next &&= shown(finding.next, [finding.path]);
  }
  return {
    root: harness.files.root,
    answers: harness.records.answers,
    findings,
    extensions: factsOf(harness, findings),
    texts,
    fresh: new Map([...harness.records.fresh].map(([file, { text }]) => [file, text])),
    trusted,
    warnings: warnings.map(({ code, message }) => ({ code, message: shown(message, []) })),
    rent: rentOf(findings, harness),
  };
}

function factsOf({ programs }: Harness, findings: Finding[]): Map<string, ExtensionFacts> {
  const listed = new Set(findings.map(({ path }) => path));
  const parsed = programs.filter(
    ({ entry, sources: [own] }) => listed.has(entry) && (!own?.skimmed || own.factory),
  );
  return new Map(
    parsed.map(
      ({ entry, loadedBy, imports, selfContained, reads, events, tools, commands, role }) => [
        entry,
        { loadedBy, imports, selfContained, reads, events, tools, commands, role },
      ],
    ),
  );
}
