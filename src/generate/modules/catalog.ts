import path from "node:path";
import { UserError } from "../../shared/errors.ts";
import { suggest } from "../../shared/input/suggest.ts";
import { inPackage } from "../../shared/package.ts";
import { precompiled } from "../precompiled.ts";
import type { Manifest } from "./manifest.ts";
import { PRESETS, type Preset } from "./manifest-constants.ts";
import { filesOnDisk, type ModuleFiles } from "./module-files.ts";

export interface Module extends Manifest {
  name: string;
  folder: string;
}

export interface Library {
  /** Where it lands if it is imported. */
  path: string;
  source: string;
  /** The name of the folder that holds its `lib/`. */
  owner: string;
}

/** A team's modules, as one commit of their repository has them. */
export interface Pinned {
  from: string;
  commit: string;
  /** Their text, by the path from the repository's top. */
  files: Map<string, string>;
  /** The repository's other modules, whose files are not here. */
  others: string[];
}

/** All that can be rendered: the modules in order, and the files in their folders. */
export interface Catalog extends ModuleFiles {
  modules: Module[];
  /** The files in the `lib/` folders of a team's modules. */
  libraries: Library[];
  /** Where a team's modules are, if any are among them: a folder from the project's root, or a repository. */
  from?: string;
  pinned?: Pinned;
  /** Throws if one of a team's modules uses a value that is not among these. */
  checkModules?(modules: Module[], values: Record<string, unknown>): void;
}

/** Our own modules. */
export function loadCatalog(): Catalog {
  const modules = modulesIn(inPackage("templates"), precompiled().manifests);
  return { ...filesOnDisk(), modules: inOrder(modules), libraries: [] };
}

export const modulesIn = (root: string, manifests: Record<string, Manifest>): Module[] =>
  Object.entries(manifests).map(([name, manifest]) => ({
    ...manifest,
    name,
    folder: path.join(root, name),
  }));

export const inOrder = (modules: Module[]): Module[] =>
  modules.toSorted((a, b) => a.order - b.order || (a.name < b.name ? -1 : 1));

export function presetModules(catalog: Catalog, preset: Preset): string[] {
  const fits = (module: Module) => PRESETS.indexOf(module.preset) <= PRESETS.indexOf(preset);
  return catalog.modules.filter(fits).map((module) => module.name);
}

export function findModule(catalog: Catalog, name: string): Module {
  const module = catalog.modules.find((known) => known.name === name.trim().toLowerCase());
  if (module) return module;
  throw new UserError(`${name} is not a module. ${suggest(name, presetModules(catalog, "full"))}`);
}

/** The named modules (absent: the defaults) and all that they need, in the catalog's order. */
export function withNeeds(
  catalog: Catalog,
  wanted: string[] = presetModules(catalog, "default"),
): Module[] {
  const chosen = new Set(wanted.map((name) => findModule(catalog, name)));
  for (const module of chosen)
    for (const need of module.needs) chosen.add(findModule(catalog, need));
  return catalog.modules.filter((module) => chosen.has(module));
}

/** The names of the chosen modules (absent: the defaults) and the added ones, with all that they need. */
export function moduleNames(catalog: Catalog, chosen?: string[], added: string[] = []): string[] {
  const wanted = [...(chosen ?? presetModules(catalog, "default")), ...added];
  return withNeeds(catalog, wanted).map((module) => module.name);
}

/** Whether it comes with this package, as opposed to a team's folder. */
export const isShipped = ({ folder }: Module): boolean =>
  [folder, path.dirname(folder)].includes(inPackage("templates"));
