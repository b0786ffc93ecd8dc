import picomatch from "picomatch";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { type Registration, readSettings, registrations } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import type { InstalledPi } from "../../pi/package.ts";
import {
  isLoaded,
  isLocalPackage,
  packageSource,
  placeOfEntry,
  type Resource,
  userResources,
} from "../../pi/resources.ts";
import { PERSONAL } from "../../runtime/project/agent-folder.ts";
import { type Files, isOutside } from "../../shared/input/files.ts";
import { isScript } from "../../shared/input/script.ts";
import { asList } from "../../shared/narrow.ts";
import type { History } from "../history.ts";
import { type Inventory, takeInventory } from "../inventory/inventory.ts";
import { findLaunchers } from "../inventory/launchers.ts";
import { readRecords } from "../inventory/records.ts";
import { strayEvidence } from "../inventory/strays.ts";
import { isBuiltOn, type Known, namesFolderOf, type Program, readProgram } from "./program.ts";
import { type Source, sourceReader } from "./sources.ts";

/** Whom audit asks. */
export interface Witnesses {
  git: History;
  pi?: InstalledPi;
}

/** All that is known of a harness before any file is judged. */
export interface Harness extends Inventory, Known, Witnesses {
  /** The extensions that Pi loads. */
  programs: Program[];
  /** Their scripts. */
  sources: Source[];
  /** Those that it would load, were they not lost or stray. */
  absentees: Program[];
  isIgnored(file: string): boolean;
  /** What the user's own Pi folder adds. */
  global: {
    folder: string;
    settings: Record<string, unknown>;
    registrations: Registration[];
    resources: Resource[];
  };
  /** The Pi packages in either settings file, whose code audit does not read. */
  packages: string[];
  /** There are such packages, or global extensions. */
  hasOtherCode: boolean;
}

export async function openHarness(
  files: Files,
  catalog: Catalog,
  witnesses: Witnesses,
): Promise<Harness> {
  // Git searches while the answers are rendered.
  const searching = findLaunchers(files, witnesses.git);
  const records = readRecords(files, catalog);
  const inventory = takeInventory(files, await searching);
  const known = { files, records, catalog, sourceOf: sourceReader(files, records, catalog) };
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
    .filter(([, { judgement }]) => !judgement)
    .map(([file, { loadedBy = "discovery" }]) => readProgram(file, loadedBy, known));
  const sources = programs.flatMap((program) => program.sources);
  const running = new Set(sources.map(({ file }) => file));
  const absentees = [
    ...[...records.lock.keys()].filter((file) => file.startsWith(".pi/extensions/")),
    ...extensions.map(([file]) => file),
    ...inventory.leftovers.filter((file) => isScript(file) && strayEvidence(files, file)),
  ]
    .filter((file) => !running.has(file))
    .map((file) => readProgram(file, "discovery", known));

  const global = {
    folder: agentFolder(),
    settings: readSettings(agentFolder()),
    registrations: registrations(agentFolder()),
    resources: userResources(files, agentFolder()).filter(isLoaded),
  };
  const isRead = (source: string) =>
    isLocalPackage(source) && !isOutside(placeOfEntry(files, ".pi", source));
  const packages = [
    ...asList(inventory.settings.packages)
      .map(packageSource)
      .filter((source) => !isRead(source)),
    ...asList(global.settings.packages).map(packageSource),
  ];
  const isOthers = ({ type, path }: Resource) =>
    type === "extensions" && isOutside(path) && !path.endsWith(PERSONAL.extension);
  const hasOtherCode =
    packages.length > 0 || [...global.resources, ...inventory.resources].some(isOthers);
  return {
    ...inventory,
    ...known,
    ...witnesses,
    programs,
    sources,
    absentees,
    isIgnored,
    global,
    packages,
    hasOtherCode,
  };
}

/** The extension that a rules file or a plan is for. */
export function readerOf(file: string, { programs, absentees }: Harness): Program | undefined {
  const all = [...programs, ...absentees];
  return (
    all.find(({ role }) => role?.file === file) ?? all.find(({ reads }) => reads.includes(file))
  );
}

export const hasOurTeam = ({ programs, records }: Harness): boolean =>
  [...records.lock.values()].some(({ module }) => module === "team") ||
  programs.some((program) => isBuiltOn(program, "team"));

/** The extensions that name this file, or its folder. */
export const readersOf = (file: string, { programs }: Harness): Program[] =>
  programs.filter((program) => program.reads.includes(file) || namesFolderOf(program, file));
