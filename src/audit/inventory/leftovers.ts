// Sorts out the files that no place explains: by who imports or names them, then by evidence that they are stray.
import path from "node:path";
import { CONFLICT } from "../../paths.ts";
import { HOUSEKEEPING } from "../../plan/housekeeping.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import type { Kind } from "../finding.ts";
import type { Harness } from "../read/harness.ts";
import { namesFolderOf } from "../read/program.ts";
import { built, stray, unknown } from "../read/verdict.ts";
import { foldersAbove } from "./files.ts";
import { type Entry, kindByPlace } from "./inventory.ts";
import { RESOURCES, strings } from "./resources.ts";
import { strayEvidence } from "./strays.ts";

const NEEDS_NO_CHECK =
  /\/(\.(git\w+|ignore|fdignore|keep|DS_Store|npmrc|editorconfig)|(README|([\w-]+\.)?LICENSE|CHANGELOG)[^/]*|package(-lock)?\.json|(bun|yarn|pnpm)[.-][\w.]*lock[\w.]*|[tj]sconfig[\w.]*\.json|biome\.jsonc?|[^/]+\.(d|test|spec)\.[cm]?[jt]s)$/;
const MOST_UNKNOWN = 20;

const NO_ORIGIN = unknown(
  "Nothing that audit can see reads it.",
  "If a package or a script uses it, list it under audit.ignore in .pi/harness.yaml; if not, delete it.",
);

/** Adds what extensions import or need, and what the lock has. */
export function addNeeded(harness: Harness): void {
  const { entries, units, programs, records } = harness;
  for (const { imports, role, needs } of programs) {
    for (const file of imports.filter((file) => !entries.has(file) || entries.get(file)?.verdict)) {
      const isPart =
        !/^\.pi\/(?!lib\/)/.test(file) || foldersAbove(file).some((folder) => units.has(folder));
      entries.set(file, { kind: "library", quiet: isPart });
    }
    if (role) entries.set(role.file, { kind: role.name === "guard" ? "rules" : "plan" });
    for (const file of needs.filter((file) => !entries.has(file)))
      entries.set(file, { kind: "other" });
  }
  for (const file of records.lock.keys()) {
    if (!entries.has(file) && !isHidden(harness, file))
      entries.set(file, { kind: kindOfOurs(file), quiet: file.startsWith(".pi/lib/") });
  }
  for (const [file, verdict] of records.verdicts)
    entries.set(file, { kind: "other", quiet: true, verdict });
}

/** It is where we wrote it, and Pi still passes over it. */
const isHidden = ({ files }: Harness, file: string) =>
  file.startsWith(".pi/extensions/") && !!files.shape(file) && !!strayEvidence(files, file);

function kindOfOurs(file: string): Kind {
  if (file === "PLAN.md") return "plan";
  if (file.startsWith(".pi/lib/")) return "library";
  return (
    kindByPlace(file) ??
    Object.entries(RESOURCES).find(([folder]) => file.startsWith(`.pi/${folder}/`))?.[1] ??
    "other"
  );
}

export function addLeftovers(harness: Harness): void {
  const { files, entries, leftovers, records, isIgnored } = harness;
  const gone = [...entries.keys()].filter((file) => !files.shape(file));
  const atRoot = files
    .list(".")
    .filter(
      (file) =>
        /^(APPEND_)?SYSTEM\.md$/i.test(file) ||
        (files.isFile(file) && movedFrom(harness, file, gone)),
    );
  const isOpenConflict = (file: string) =>
    file.endsWith(CONFLICT) &&
    records.lock.get(file.slice(0, -CONFLICT.length))?.conflict !== undefined;

  const unexplained = new Map<string, string[]>();
  for (const file of [...atRoot, ...leftovers]) {
    if (entries.has(file) || isOpenConflict(file) || isIgnored(file)) continue;
    if (HOUSEKEEPING.includes(file) || file === LOCAL_SETTINGS) continue;
    const entry = moved(harness, file, gone) ?? explain(harness, file);
    if (entry) entries.set(file, entry);
    else {
      const group = file.split("/").slice(0, -1).slice(0, 2).join("/");
      if (!unexplained.get(group)?.push(file)) unexplained.set(group, [file]);
    }
  }
  for (const [folder, group] of unexplained) {
    const many = {
      ...NO_ORIGIN,
      reason: `Nothing that audit can see reads ${group.length} files in it.`,
    };
    if (group.length > MOST_UNKNOWN) entries.set(`${folder}/`, { kind: "other", verdict: many });
    else for (const file of group) entries.set(file, { kind: "other", verdict: NO_ORIGIN });
  }
}

/** The absent file that this one is: it has its text, or in `.pi/` its name, whatever the letter case or ending. */
function movedFrom({ files, records }: Harness, file: string, gone: string[]): string | undefined {
  const stem = (name: string) =>
    path.posix
      .basename(name)
      .toLowerCase()
      .replace(/(?<=.)\..*/, "");
  const sameName = gone.filter((old) => stem(old) === stem(file));
  const sameText = (old: string) =>
    records.lock.has(old) && records.lock.get(old)?.base === files.text(file);
  if (file.startsWith(".pi/")) return gone.find(sameText) ?? sameName[0];
  return sameName.find(
    (old) => sameText(old) || old.toLowerCase() === file.toLowerCase() || old === `.pi/${file}`,
  );
}

function moved(harness: Harness, file: string, gone: string[]): Entry | undefined {
  const old = movedFrom(harness, file, gone);
  if (!old) return undefined;
  const verdict = stray(`It seems to be ${old}, and nothing reads it here.`, `Move it to ${old}.`);
  return { kind: harness.entries.get(old)?.kind ?? "other", verdict };
}

function explain(
  { files, programs, launchers, settings, records }: Harness,
  file: string,
): Entry | undefined {
  if (records.lock.has(file)) return strayEvidence(files, file);
  if (NEEDS_NO_CHECK.test(file))
    return {
      kind: "other",
      quiet: true,
      verdict: file.endsWith("/package.json") ? undefined : built("It needs no check."),
    };
  if (programs.some((program) => program.reads.includes(file)))
    return { kind: "other", quiet: true };
  const script = launchers.mentioning(file);
  if (script)
    return {
      kind: "other",
      verdict: files.isFile(file) ? built(`${script} names it.`) : undefined,
    };

  const packages = strings(settings.packages).map((source) => path.posix.join(".pi", source, "/"));
  const isAgentFolder = launchers.mentioning("PI_CODING_AGENT_DIR") && /^\.pi\/[^/]+$/.test(file);
  if (isAgentFolder || packages.some((folder) => folder !== ".pi/" && file.startsWith(folder)))
    return undefined;
  if (programs.some((program) => namesFolderOf(program, file)))
    return { kind: "other", quiet: true };
  return (
    strayEvidence(files, file) ??
    (/^\.pi\/agents\/.*\.(ya?ml|json)$/.test(file) ? agentsData(files.text(file)) : undefined)
  );
}

const agentsData = (text = ""): Entry | undefined =>
  /^ *steps: *\n *- agent:/m.test(text) ? { kind: "chain" } : undefined;
