// Gives each file its own judgement, then marks those that wait for another.

import { isAsLocked } from "../../generate/plan/edited.ts";
import { neverCloned } from "../../generate/plan/left-out.ts";
import type { LockEntry } from "../../generate/plan/lock.ts";
import { gitIgnores } from "../../generate/project/git-ignores.ts";
import { isBundle, LIB, runtimeFile } from "../../generate/render/runtime.ts";
import { LOCK } from "../../shared/paths.ts";
import type { Kind } from "../codes.ts";
import { type Finding, isWorking } from "../finding.ts";
import type { Fix } from "../fix/fix.ts";
import type { Entry } from "../inventory/inventory.ts";
import { broken, built, type Judgement, lineWith, missing, unreadable } from "../judgement.ts";
import { agentsOf, driverOf, readChain, readTeams } from "./chain.ts";
import { badLink } from "./checkout.ts";
import { readData, readOther } from "./data.ts";
import { type Harness, readerOf } from "./harness.ts";
import { awaited, missingInstalls } from "./installs.ts";
import { readSettingsFile, readTheme } from "./json.ts";
import { readPersona } from "./persona.ts";
import type { Program } from "./program.ts";
import { readPlan, readPrompt, readProse, readSkill } from "./prose.ts";
import { readRules } from "./rules.ts";
import { lostRuntime, readRuntime } from "./runtime.ts";
import { readExtension, readLibrary } from "./script.ts";
import { markShadowed } from "./shadowed.ts";

const READERS: Record<Kind, (file: string, text: string, harness: Harness) => Judgement> = {
  extension: readExtension,
  library: readLibrary,
  rules: readRules,
  conventions: readProse("Write the project's rules in it."),
  settings: readSettingsFile,
  prompt: readPrompt,
  skill: readSkill,
  theme: readTheme,
  persona: readPersona,
  expertise: readProse("Write what this lead should know."),
  chain: readChain,
  plan: readPlan,
  probe: readData,
  other: (file, text, harness) => readTeams(file, text, harness) ?? readOther(file, text),
};

export function judge(harness: Harness): Finding[] {
  const { files, records, entries, isIgnored } = harness;
  const findings = new Map<string, Finding>();
  const blockers = harness.programs.filter(({ mayBlock }) => mayBlock).map(({ entry }) => entry);
  for (const [file, entry] of entries) {
    if (isIgnored(file) || isLeftOutByGit(file, entry, harness)) continue;
    const locked = records.lock.get(file);
    findings.set(file, {
      path: file,
      module: locked?.module ?? records.fresh.get(file)?.module ?? "yours",
      kind: entry.kind,
      evidence: "read",
      edited: !!locked && !!files.shape(file) && isEdited(file, locked, harness),
      quiet: entry.quiet,
      mayBlock: (!locked && blockers.includes(file)) || undefined,
      byFlag: entry.loadedBy === "flag" || undefined,
      ...(entry.judgement ?? judgementOn(file, entry, harness)),
    });
  }
  for (const [place, judgement] of missingInstalls(harness)) {
    const about = { module: "yours", kind: "other", evidence: "read", edited: false } as const;
    if (!isIgnored(place)) findings.set(place, { path: place, ...about, ...judgement });
  }
  markShadowed(findings, harness);
  markBlocked(findings, harness);
  return [...findings.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A clone goes without what git ignores. That is a fault only if Pi or the guard needs the file. */
function isLeftOutByGit(file: string, { kind }: Entry, { files, records }: Harness): boolean {
  if (files.shape(file) || kind === "library" || kind === "rules") return false;
  if (!records.lock.has(file) || records.lock.get(file)?.module === "guard") return false;
  return neverCloned(gitIgnores(files.root), [...records.lock.keys()], file);
}

function isEdited(file: string, locked: LockEntry, { files, catalog }: Harness): boolean {
  const text = files.text(file);
  return text === undefined || !isAsLocked(file, locked, text, runtimeFile(file, catalog)?.text);
}

function judgementOn(file: string, { kind, quiet }: Entry, harness: Harness): Judgement {
  const { files } = harness;
  if (!files.shape(file)) return absence(file, harness);
  const linked = badLink(files, file);
  if (linked) return linked;
  const isOpaque =
    kind === "other" && quiet && files.isFile(file) && !/\.(md|json|ya?ml)$/.test(file);
  if (isOpaque) return built("An extension names it.");
  const text = files.text(file);
  if (text === undefined) return unreadable(files, file);
  // Code and data with markers do not parse. Prose does, and would go to the model as it is.
  const isMarked =
    file.endsWith(".md") && /^<{7} [\s\S]*^>{7} /m.test(text.replace(/^```[\s\S]*?^```/gm, ""));
  if (isMarked)
    return broken(
      "conflict-markers",
      "It holds conflict markers.",
      "Settle the conflict.",
      lineWith(text, "<<<<<<< "),
    );
  return readRuntime(file, text, harness) ?? READERS[kind](file, text, harness);
}

function absence(file: string, harness: Harness): Judgement {
  const locked = harness.records.lock.get(file);
  const isRuntime = isBundle(file);
  const code = isRuntime ? "missing-runtime" : "missing-file";
  const fix: Fix | undefined =
    lostRuntime(file, harness.records.lock, harness.catalog) !== undefined
      ? { action: "write-runtime", path: file, summary: `Write ${file}.` }
      : undefined;
  if (locked) {
    const command = locked.module === LIB ? "update" : `add ${locked.module}`;
    const off =
      locked.module === LIB
        ? ""
        : ` If you meant to turn it off, run \`npx create-harness remove ${locked.module}\`.`;
    const next = `Restore it from git, or with \`npx create-harness ${command}\`.${off}`;
    return { ...missing(code, `${LOCK} has it, and it is not on disk.`, next), fix };
  }
  const needer = harness.programs.find(({ imports, needs, role }) =>
    [...imports, ...needs, role?.file].includes(file),
  );
  const next = isRuntime
    ? "Run `npx create-harness update`, which writes it."
    : "Write it, or restore it from git.";
  return { ...missing(code, `${needer?.entry} needs it, and it is not on disk.`, next), fix };
}

function markBlocked(findings: Map<string, Finding>, harness: Harness): void {
  const programs = new Map(harness.programs.map((program) => [program.entry, program]));
  const neededBy = (program?: Program) => [
    ...(program?.imports ?? []),
    ...(program?.sources ?? []).flatMap(awaited).map(({ place }) => place),
  ];
  const codeOf = (extension?: string) =>
    extension ? [extension, ...neededBy(programs.get(extension))] : [];
  const dependencies = ({ path: file, kind }: Finding): (string | undefined)[] => {
    if (kind === "rules" || kind === "plan") return codeOf(readerOf(file, harness)?.entry);
    if (kind === "chain")
      return [
        ...codeOf(driverOf(file, harness)?.entry),
        ...agentsOf(harness.files.text(file) ?? "", harness).values(),
      ];
    if (kind === "library") return awaited(harness.sourceOf(file)).map(({ place }) => place);
    const program = programs.get(file);
    return program ? [...neededBy(program), program.role?.file, ...program.needs] : [];
  };
  const isAtFault = (file = "") => {
    const finding = findings.get(file);
    return finding && finding.status !== "unknown" && !isWorking(finding);
  };
  for (const finding of [...findings.values()].filter(isWorking))
    finding.blockedBy = dependencies(finding).find(isAtFault);
}
