import picomatch from "picomatch";
import { type Registration, readSettings, registrations } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import type { Catalog } from "../../render/modules.ts";
import { Files } from "../inventory/files.ts";
import { type Inventory, takeInventory } from "../inventory/inventory.ts";
import { type Records, readRecords } from "../inventory/records.ts";
import { strayEvidence } from "../inventory/strays.ts";
import { isOurTeam, onlyBorrowsFromGuard, type Program, readProgram } from "./program.ts";
import { type Source, sourceReader } from "./sources.ts";

/** All that is known of a harness before any file is judged. */
export interface Harness extends Inventory {
  files: Files;
  catalog: Catalog;
  records: Records;
  /** The extensions that Pi loads. */
  programs: Program[];
  /** Those that it would load, were they not lost or stray. */
  absentees: Program[];
  sourceOf(file: string): Source;
  isIgnored(file: string): boolean;
  /** What the user's own Pi folder adds. */
  global: { folder: string; settings: Record<string, unknown>; registrations: Registration[] };
  /** The Pi packages in either settings file, whose code audit does not read. */
  packages: string[];
}

export function openHarness(root: string, catalog: Catalog): Harness {
  const files = new Files(root);
  const records = readRecords(files, catalog);
  const inventory = takeInventory(files);
  const sourceOf = sourceReader(files, records, catalog);
  const globs = (records.answers?.audit?.ignore ?? [])
    .map((glob) => glob.replace(/\/$/, ""))
    .filter(Boolean);
  const withContents = (list: string[]) => list.flatMap((glob) => [glob, `${glob}/**`]);
  // Left in the list, a `!` exception would match all else.
  const exceptions = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const ignored = globs.filter((glob) => !glob.startsWith("!"));
  const isIgnored = picomatch(withContents(ignored), {
    dot: true,
    ignore: withContents(exceptions.filter(Boolean)),
  });

  const extensions = [...inventory.entries].filter(([, { kind }]) => kind === "extension");
  const programs = extensions
    .filter(([, { verdict }]) => !verdict)
    .map(([file, { loadedBy = "discovery" }]) => readProgram(files, file, loadedBy, sourceOf));
  const running = new Set(programs.flatMap(({ entry, imports }) => [entry, ...imports]));
  const absentees = [
    ...[...records.lock.keys()].filter((file) => file.startsWith(".pi/extensions/")),
    ...extensions.map(([file]) => file),
    ...inventory.leftovers.filter(
      (file) => /\.[cm]?[jt]sx?$/.test(file) && strayEvidence(files, file),
    ),
  ]
    .filter((file) => !running.has(file))
    .map((file) => readProgram(files, file, "discovery", sourceOf));

  const global = {
    folder: agentFolder(),
    settings: readSettings(agentFolder()),
    registrations: registrations(agentFolder()),
  };
  const packages = [inventory.settings.packages, global.settings.packages]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .map((entry) => String(Object(entry).source ?? entry));
  return {
    ...inventory,
    files,
    catalog,
    records,
    programs,
    absentees,
    sourceOf,
    isIgnored,
    global,
    packages,
  };
}

/** The extension that a rules file or a plan is for. */
export function readerOf(file: string, { programs, absentees }: Harness): Program | undefined {
  const readers = [...programs, ...absentees].filter(
    (program) =>
      program.reads.includes(file) && !isOurTeam(program) && !onlyBorrowsFromGuard(program),
  );
  return readers.find(({ role }) => role?.file === file) ?? readers[0];
}
