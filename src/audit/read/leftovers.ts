// Sorts out the files that no place explains: by who imports or names them, then by evidence that they are stray.

import path from "node:path";
import { HOUSEKEEPING } from "../../generate/plan/housekeeping.ts";
import { contextFiles } from "../../pi/resources.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import { groupBy } from "../../shared/group-by.ts";
import { foldersAbove } from "../../shared/input/files.ts";
import { CONFLICT, CONTEXT_FILES, MODULES_LOCK } from "../../shared/paths.ts";
import type { Kind } from "../codes.ts";
import { type Entry, KIND_OF_TYPE, kindByPlace } from "../inventory/inventory.ts";
import { isMiscasedGuide, isSetAside, moving, strayEvidence } from "../inventory/strays.ts";
import { built, stray, unknown } from "../judgement.ts";
import { badLink } from "./checkout.ts";
import { type Harness, readersOf } from "./harness.ts";
import { filesAmong } from "./sources.ts";

const NEEDS_NO_CHECK =
  /\/(\.(git\w+|ignore|fdignore|keep|DS_Store|npmrc|editorconfig)|(README|([\w-]+\.)?LICENSE|CHANGELOG)[^/]*|package(-lock)?\.json|(bun|yarn|pnpm)[.-][\w.]*lock[\w.]*|[tj]sconfig[\w.]*\.json|biome\.jsonc?|[^/]+\.(d|test|spec)\.[cm]?[jt]s)$/;
const MOST_UNKNOWN = 20;

const NO_ORIGIN = unknown(
  "no-origin",
  "Nothing that audit can see reads it.",
  "If a package, a script or a person uses it, nothing is wrong. To leave it out, put `audit: { ignore: [<its path>] }` in .pi/harness.yaml.",
);

/** Adds what extensions import or need, and what the lock has. */
export function addNeeded(harness: Harness): void {
  const { files, entries, units, programs, records } = harness;
  const addNew = (file: string, entry: Entry) => entries.has(file) || entries.set(file, entry);
  for (const { imports, role, needs } of programs) {
    for (const file of imports) {
      if (entries.has(file) && !entries.get(file)?.judgement) continue;
      const isPart =
        !/^\.pi\/(?!lib\/)/.test(file) || foldersAbove(file).some((folder) => units.has(folder));
      entries.set(file, { kind: "library", quiet: isPart });
    }
    if (role) entries.set(role.file, { kind: role.name === "guard" ? "rules" : "plan" });
    for (const file of needs) addNew(file, { kind: "other" });
  }
  for (const file of typeFilesOf(harness))
    addNew(file, { kind: "library", quiet: true, judgement: built("It gives types.") });
  for (const [file, script] of harness.launchers.prompts) {
    if (files.isFile(file) && /^(\.pi\/|(APPEND_)?SYSTEM\.md$)/.test(file))
      addNew(file, { kind: "other", judgement: built(`${script} passes it to Pi.`) });
  }
  for (const file of records.lock.keys()) {
    if (!entries.has(file) && !isHidden(harness, file))
      entries.set(file, { kind: kindOfOurs(file, harness), quiet: file.startsWith(".pi/lib/") });
  }
  for (const file of CONTEXT_FILES) {
    const judgement = badLink(files, file);
    if (judgement?.status === "broken") addNew(file, { kind: "conventions", judgement });
  }
  for (const [file, judgement] of records.judgements)
    entries.set(file, { kind: "other", quiet: true, judgement });
}

/** The files of `.pi/` from which extensions take only types, and all that those import. */
function typeFilesOf({ sources, sourceOf }: Harness): string[] {
  const reached = new Set(sources.flatMap(({ typeFiles }) => typeFiles));
  for (const file of reached) {
    if (!file.startsWith(".pi/")) continue;
    const { typeFiles, links } = sourceOf(file);
    for (const next of [...typeFiles, ...filesAmong(links)]) reached.add(next);
  }
  return [...reached].filter((file) => file.startsWith(".pi/"));
}

/** It is where we wrote it, and Pi still passes over it. */
const isHidden = ({ files }: Harness, file: string) =>
  file.startsWith(".pi/extensions/") && !!files.shape(file) && !!strayEvidence(files, file);

function kindOfOurs(file: string, { catalog }: Harness): Kind {
  const role = catalog.modules.find((module) => module.role?.file === file)?.role;
  if (role) return role.name === "guard" ? "rules" : "plan";
  if (file.startsWith(".pi/lib/")) return "library";
  return (
    kindByPlace(file) ??
    Object.entries(KIND_OF_TYPE).find(([folder]) => file.startsWith(`.pi/${folder}/`))?.[1] ??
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
        /^(APPEND_SYSTEM|append_system|SYSTEM)\.md$/.test(file) ||
        isMiscasedGuide(files, file) ||
        (files.isFile(file) && movedFrom(harness, file, gone)),
    );
  const isOpenConflict = (file: string) =>
    file.endsWith(CONFLICT) &&
    records.lock.get(file.slice(0, -CONFLICT.length))?.conflict !== undefined;

  const inUse = [...entries].flatMap(([file, { judgement }]) =>
    judgement || !file.endsWith(".md") ? [] : file,
  );
  const guides =
    leftovers.length > 0 ? [...contextFiles(files, harness.global.folder), ...inUse] : [];
  const instructions = new Map(guides.map((file) => [file, files.text(file) ?? ""]));

  const unexplained: string[] = [];
  for (const file of [...atRoot, ...leftovers]) {
    if (entries.has(file) || isOpenConflict(file) || isIgnored(file)) continue;
    if ([...HOUSEKEEPING, LOCAL_SETTINGS, MODULES_LOCK].includes(file)) continue;
    const entry = moved(harness, file, gone) ?? explain(harness, file, instructions);
    if (entry) entries.set(file, entry);
    // Other agents keep files of their own in .agents/.
    else if (!file.startsWith(".agents/")) unexplained.push(file);
  }
  const folderOf = (file: string) => file.split("/").slice(0, -1).slice(0, 2).join("/");
  for (const [folder, group] of groupBy(unexplained, folderOf)) {
    const many = {
      ...NO_ORIGIN,
      reason: `Nothing that audit can see reads ${group.length} files in it.`,
    };
    if (group.length > MOST_UNKNOWN) entries.set(`${folder}/`, { kind: "other", judgement: many });
    else for (const file of group) entries.set(file, { kind: "other", judgement: NO_ORIGIN });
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
  const judgement = stray(
    "misplaced",
    `It seems to be ${old}, and nothing reads it here.`,
    `Move it to ${old}.`,
  );
  // An ending such as .off or .bak was given on purpose.
  const ending = (name: string) => path.posix.extname(name).toLowerCase().replace(".yml", ".yaml");
  const fix = ending(old) === ending(file) ? moving(harness.files, file, old) : undefined;
  return { kind: harness.entries.get(old)?.kind ?? "other", judgement: { ...judgement, fix } };
}

function explain(
  harness: Harness,
  file: string,
  instructions: Map<string, string>,
): Entry | undefined {
  const { files, records } = harness;
  if (records.lock.has(file)) return strayEvidence(files, file);
  if (NEEDS_NO_CHECK.test(file))
    return {
      kind: "other",
      quiet: true,
      judgement: file.endsWith("/package.json") ? undefined : built("It needs no check."),
    };
  if (isSetAside(file)) return { kind: "other", quiet: true, judgement: built("It is set aside.") };
  if (readersOf(file, harness).length > 0) return { kind: "other", quiet: true };
  const isChain =
    /^\.pi\/agents\/.*\.(ya?ml|json)$/.test(file) &&
    /^ *steps: *\n *- agent:/m.test(files.text(file) ?? "");
  return strayEvidence(files, file) ?? (isChain ? { kind: "chain" } : namedIn(instructions, file));
}

/** The model opens or runs what its instructions name. */
function namedIn(instructions: Map<string, string>, file: string): Entry | undefined {
  const [reader] =
    [...instructions].find(([, text]) => text.includes(file.replace(/^\.pi\/(?=.*\/)/, ""))) ?? [];
  return reader
    ? { kind: "other", quiet: true, judgement: built(`${reader} names it.`) }
    : undefined;
}
