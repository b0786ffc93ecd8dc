import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { UserError } from "../../shared/errors.ts";
import { remember } from "../../shared/input/remember.ts";
import { suggest } from "../../shared/input/suggest.ts";
import { readText, withLf } from "../../shared/input/text.ts";
import { parseYaml } from "../../shared/input/yaml.ts";
import { inPackage } from "../../shared/package.ts";
import { LIB_FOLDER } from "../../shared/paths.ts";
import { type Manifest, manifestSchema, PRESETS, type Preset } from "./manifest.ts";
import { parsedManifests } from "./parsed.ts";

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

/** All that can be rendered: the modules in order, and the text of any file in their folders. */
export interface Catalog {
  modules: Module[];
  /** The files in the `lib/` folders of a team's modules. */
  libraries: Library[];
  read(file: string): string;
  /** A team's folder of modules, from the project's root, if one is among them. */
  from?: string;
}

/** Loads folders laid out like `templates/`. A later folder's module replaces an earlier one of the same name. */
export function loadCatalog(roots: string[] = [inPackage("templates")]): Catalog {
  const read = remember((file) => withLf(readText(file)));
  const modules = new Map<string, Module>();
  const libraries: Library[] = [];
  for (const folder of roots.flatMap((root) =>
    readdirSync(root).map((name) => path.join(root, name)),
  )) {
    const name = path.basename(folder);
    const manifest = path.join(folder, "module.yaml");
    if (existsSync(manifest))
      modules.set(name, { ...parseManifest(read(manifest), manifest), name, folder });
    const libFolder = path.join(folder, "lib");
    for (const file of existsSync(libFolder)
      ? readdirSync(libFolder, { recursive: true, encoding: "utf8" })
      : []) {
      const target = LIB_FOLDER + file.replaceAll(path.sep, "/");
      libraries.push({ path: target, source: path.join(libFolder, file), owner: name });
    }
  }
  const ordered = [...modules.values()].sort(
    (a, b) => a.order - b.order || (a.name < b.name ? -1 : 1),
  );
  return { modules: ordered, libraries, read };
}

function parseManifest(text: string, file: string): Manifest {
  return (parsedManifests.get(text) as Module | undefined) ?? parseYaml(text, file, manifestSchema);
}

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
