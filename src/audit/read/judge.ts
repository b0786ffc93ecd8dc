// Gives each file its own verdict, then marks those that wait for another.
import { gitIgnores } from "../../detect/git-ignores.ts";
import { isSameButForFormatting } from "../../merge/formatting.ts";
import { LOCK } from "../../paths.ts";
import { neverCloned } from "../../plan/left-out.ts";
import { type LockEntry, sha256 } from "../../plan/lock.ts";
import { FORMER_PATHS, isBundle, LIB } from "../../render/runtime.ts";
import type { Finding, Kind } from "../finding.ts";
import type { Entry } from "../inventory/inventory.ts";
import { agentsOf, driverOf, readChain } from "./chain.ts";
import { readData, readOther } from "./data.ts";
import { type Harness, readerOf } from "./harness.ts";
import { readSettingsFile, readTheme } from "./json.ts";
import { readPersona } from "./persona.ts";
import { readConventions, readExpertise, readPlan, readPrompt, readSkill } from "./prose.ts";
import { readRules } from "./rules.ts";
import { readRuntime, releasedText } from "./runtime.ts";
import { readExtension, readLibrary } from "./script.ts";
import { broken, built, lineWith, unreadable, type Verdict } from "./verdict.ts";

const READERS: Record<Kind, (file: string, text: string, harness: Harness) => Verdict> = {
  extension: readExtension,
  library: readLibrary,
  rules: readRules,
  conventions: readConventions,
  settings: readSettingsFile,
  prompt: readPrompt,
  skill: readSkill,
  theme: readTheme,
  persona: readPersona,
  expertise: readExpertise,
  chain: readChain,
  plan: readPlan,
  probe: readData,
  other: readOther,
};

export function judge(harness: Harness): Finding[] {
  const { files, records, entries, isIgnored } = harness;
  const findings = new Map<string, Finding>();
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
      ...(entry.verdict ?? verdictOn(file, entry, harness)),
    });
  }
  markBlocked(findings, harness);
  return [...findings.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A clone goes without what git ignores. That is a fault only if Pi or the guard needs the file. */
function isLeftOutByGit(file: string, { kind }: Entry, { files, records }: Harness): boolean {
  if (files.shape(file) || kind === "library" || kind === "rules") return false;
  if (!records.lock.has(file) || records.lock.get(file)?.module === "guard") return false;
  return neverCloned(gitIgnores(files.root), [...records.lock.keys()], file);
}

function isEdited(file: string, { base, hashed }: LockEntry, harness: Harness): boolean {
  const text = harness.files.text(file);
  if (text === undefined) return true;
  if (hashed && sha256(text) === base) return false;
  const written = hashed ? releasedText(file, harness.records, harness.catalog) : base;
  return written === undefined || !isSameButForFormatting(file, written, text);
}

function verdictOn(file: string, { kind, quiet }: Entry, harness: Harness): Verdict {
  const { files } = harness;
  if (!files.shape(file)) return missing(file, harness);
  const isOpaque =
    kind === "other" && quiet && files.isFile(file) && !/\.(md|json|ya?ml)$/.test(file);
  if (isOpaque) return built("An extension names it.");
  const text = files.text(file);
  if (text === undefined) return unreadable(files, file);
  // Code and data with markers do not parse. Prose does, and would go to the model as it is.
  const isMarked =
    file.endsWith(".md") && /^<{7} [\s\S]*^>{7} /m.test(text.replace(/^```[\s\S]*?^```/gm, ""));
  if (isMarked)
    return broken("It holds conflict markers.", "Settle the conflict.", lineWith(text, "<<<<<<< "));
  return readRuntime(file, text, harness) ?? READERS[kind](file, text, harness);
}

function missing(file: string, { programs, records }: Harness): Verdict {
  const locked = records.lock.get(file);
  if (locked) {
    const command = locked.module === LIB || locked.hashed ? "update" : `add ${locked.module}`;
    const next = `Restore it from git, or with \`npx create-harness ${command}\`.`;
    return { status: "missing", reason: `${LOCK} has it, and it is not on disk.`, next };
  }
  const isOurs = isBundle(file) || FORMER_PATHS.has(file);
  const needer = programs.find(({ imports, needs, role }) =>
    [...imports, ...needs, role?.file].includes(file),
  );
  return {
    status: "missing",
    reason: `${needer?.entry} needs it, and it is not on disk.`,
    next: isOurs
      ? "Run `npx create-harness update`, which writes it."
      : "Write it, or restore it from git.",
  };
}

function markBlocked(findings: Map<string, Finding>, harness: Harness): void {
  const programs = new Map(harness.programs.map((program) => [program.entry, program]));
  const codeOf = (extension?: string) =>
    extension ? [extension, ...(programs.get(extension)?.imports ?? [])] : [];
  const dependencies = ({ path: file, kind }: Finding): (string | undefined)[] => {
    if (kind === "rules" || kind === "plan") return codeOf(readerOf(file, harness)?.entry);
    if (kind === "chain")
      return [
        ...codeOf(driverOf(file, harness)?.entry),
        ...agentsOf(harness.files.text(file) ?? "", harness).values(),
      ];
    const program = programs.get(file);
    return program ? [...program.imports, program.role?.file, ...program.needs] : [];
  };
  const isAtFault = (file = "") =>
    ["broken", "missing", "stray"].includes(findings.get(file)?.status ?? "");
  for (const finding of findings.values()) {
    if (finding.status === "built" || finding.status === "design")
      finding.blockedBy = dependencies(finding).find(isAtFault);
  }
}
