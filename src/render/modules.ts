import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { answerFields } from "../answers/schema.ts";
import { UserError } from "../errors.ts";
import { remember } from "../input/remember.ts";
import { suggest } from "../input/suggest.ts";
import { readText, withLf } from "../input/text.ts";
import { parseYaml } from "../input/yaml.ts";
import { inPackage } from "../package.ts";
import { isProjectPath, LIB_FOLDER } from "../paths.ts";
import { parsedManifests } from "./compile.ts";

export const PRESETS = ["minimal", "default", "full"] as const;
export type Preset = (typeof PRESETS)[number];

const names = z.array(z.string()).default([]);

const fileSchema = z.strictObject({
  from: z
    .string()
    .refine(isProjectPath, "must be a path inside the module's folder.")
    .describe("A file in the module's folder. One that ends in .hbs is a Handlebars template."),
  to: z
    .string()
    .optional()
    .describe("Its path in the project, a template too. Absent: `from` under .pi/, less .hbs."),
  each: z
    .string()
    .optional()
    .describe("A list in the answers: one file for each entry, which is `item`."),
  once: z.boolean().default(false).describe("The file is the user's after the first write."),
  shared: z
    .boolean()
    .default(false)
    .describe("JSON that others write to as well: merged by key from the first write."),
});

export const manifestSchema = z.strictObject({
  summary: z.string().describe("One line, for the interview and `list`."),
  order: z.int().default(1000).describe("Its place in lists."),
  preset: z.enum(PRESETS).default("full").describe("The smallest preset that has it."),
  needs: names.describe("Modules that come with it."),
  questions: names.describe("The answers keys that the interview asks about for it."),
  commands: names.describe("Slash commands that it registers; no answer may take their names."),
  tools: names.describe("Tools that it registers; no answer may take their names."),
  defaults: answerFields
    .default({})
    .describe("Answers that hold where the user gave none. Lists of text add to theirs."),
  files: z
    .array(fileSchema)
    .default([])
    .describe("What it writes. Files of lib/ come along when something imports them."),
});

export interface Module extends z.output<typeof manifestSchema> {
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

function parseManifest(text: string, file: string): z.output<typeof manifestSchema> {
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
