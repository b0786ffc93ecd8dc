// What Pi loads: extensions, skills, prompts, themes and context files, found by reading.
// test/pi/resources.pi.test.ts holds it against Pi's own loader.
import path from "node:path";
import { type Files, foldersAbove } from "../shared/input/files.ts";
import { asList, asRecord, strings } from "../shared/narrow.ts";
import { CONTEXT_FILES } from "../shared/paths.ts";
import { expandHome } from "./locate.ts";
import { type Found, resourcesAt, resourcesFoundIn, skillsSharedIn } from "./resource-folders.ts";
import { isFilter, isPattern, whatTurnsOff } from "./resource-patterns.ts";

/** Each is a folder of `.pi/` and a key of settings. */
export const RESOURCE_TYPES = ["extensions", "skills", "prompts", "themes"] as const;
export type ResourceType = (typeof RESOURCE_TYPES)[number];

export interface Resource extends Found {
  type: ResourceType;
  source: "settings" | "discovery" | "package";
  /** The entry of settings that turns it off. */
  turnedOffBy?: string;
}

export const isLoaded = ({ hiddenBy, turnedOffBy }: Resource): boolean => !hiddenBy && !turnedOffBy;

/** A project's. Of two with one name, Pi takes the earlier. */
export function projectResources(files: Files): Resource[] {
  const folders = [files.root, ...foldersAbove(files.root)];
  const top = folders.findIndex((folder) => files.shape(path.join(folder, ".git")));
  const shared = (top < 0 ? folders : folders.slice(0, top + 1))
    .map((folder) => path.join(folder, ".agents"))
    .filter((folder) => folder !== expandHome("~/.agents"));
  return resourcesOf(files, ".pi", shared);
}

/** Those of the user's own Pi folder. They come after the project's. */
export const userResources = (files: Files, agentFolder: string): Resource[] =>
  resourcesOf(files, placeIn(files, agentFolder), [expandHome("~/.agents")]);

const placeIn = (files: Files, file: string): string => files.relative(file) || ".";

/** Where a path in the settings of the folder `config` leads. */
export const placeOfEntry = (files: Files, config: string, entry: string): string =>
  placeIn(files, expandHome(entry.trim(), files.at(config)));

/** `shared` are the `.agents` folders, whose skills other agents read too. */
function resourcesOf(files: Files, config: string, shared: string[]): Resource[] {
  const settings = files.json(path.posix.join(config, "settings.json"));
  const all = RESOURCE_TYPES.flatMap((type) => {
    const entries = strings(settings[type]);
    const filters = entries.filter(isFilter);
    const from = (source: Resource["source"], found: Found[], patterns: string[], base = config) =>
      found.map((one) => ({
        ...one,
        type,
        source,
        turnedOffBy: whatTurnsOff(files.at(one.path), patterns, files.at(base)),
      }));
    const named = entries
      .filter((entry) => !isPattern(entry))
      .flatMap((entry) => resourcesAt(files, type, placeOfEntry(files, config, entry)));
    const inShared = (type === "skills" ? shared : []).flatMap((base) =>
      from("discovery", skillsSharedIn(files, placeIn(files, `${base}/skills`)), filters, base),
    );
    const packaged = asList(settings.packages).flatMap((one) =>
      inPackage(files, config, one, type),
    );
    const others = [
      ...from("settings", named, entries.filter(isPattern)),
      ...from("discovery", resourcesFoundIn(files, type, folderOf(files, config, type)), filters),
      ...inShared,
    ];
    // What a package says of a path holds, though a package's files come last.
    const inPackages = new Set(packaged.map((one) => one.path));
    return [...others.filter((one) => !inPackages.has(one.path)), ...packaged];
  });
  return onceEach(files, all);
}

function folderOf(files: Files, config: string, type: ResourceType): string {
  const own = path.posix.join(config, type);
  // Pi renames commands/ to prompts/ when it starts.
  return type === "prompts" && !files.shape(own) ? path.posix.join(config, "commands") : own;
}

/** A file that two ways lead to counts by the first on which Pi sees it. */
function onceEach(files: Files, all: Resource[]): Resource[] {
  const chosen = new Map<string, Resource>();
  for (const resource of all.toSorted((a, b) => Number(!!a.hiddenBy) - Number(!!b.hiddenBy))) {
    const key = `${resource.type} ${files.real(resource.path)}`;
    if (!chosen.has(key)) chosen.set(key, resource);
  }
  return [...chosen.values()];
}

/** The `source` of an entry of `packages`. */
export const packageSource = (entry: unknown): string => String(asRecord(entry).source ?? entry);

export const isLocalPackage = (source: string): boolean => !/^[a-z]{2,}:|^git@/.test(source);

/** Only a package on this disk is looked into. */
function inPackage(files: Files, config: string, entry: unknown, type: ResourceType): Resource[] {
  const source = packageSource(entry);
  const { autoload, [type]: filter } = asRecord(entry);
  if (!isLocalPackage(source) || autoload === false) return [];
  const root = placeOfEntry(files, config, source);
  const inside = (file: string) => path.posix.join(root, file);
  const manifest = asRecord(files.json(inside("package.json")).pi);
  const hasManifest = RESOURCE_TYPES.some((key) => key in manifest);
  if (!hasManifest && !RESOURCE_TYPES.some((key) => files.shape(inside(key)))) {
    const lone = [root, inside("index.ts"), inside("index.js")].find((file) => files.isFile(file));
    return type === "extensions" && lone ? [{ type, source: "package", path: lone }] : [];
  }
  const byManifest = type in manifest || (hasManifest && typeof entry === "string");
  const listed = byManifest ? strings(manifest[type]) : [type];
  const turnsOff = ({ path: file }: Found, patterns: string[]) =>
    whatTurnsOff(files.at(file), patterns, files.at(root));
  const takesNone = Array.isArray(filter) && filter.length === 0;
  return listed
    .filter((place) => !isFilter(place))
    .flatMap((place) => files.glob(inside(place)))
    .flatMap((place) => resourcesAt(files, type, place))
    .filter((one) => !one.hiddenBy && !turnsOff(one, listed.filter(isFilter)))
    .map((one) => {
      const turnedOffBy = takesNone ? source : turnsOff(one, strings(filter));
      return { ...one, type, source: "package", turnedOffBy };
    });
}

/** The context files that go into every request: at most one from each folder, the user's first. */
export function contextFiles(files: Files, agentFolder: string): string[] {
  const folders = [agentFolder, ...foldersAbove(files.root).reverse(), files.root];
  const found = folders.flatMap(
    (folder) =>
      CONTEXT_FILES.map((name) => files.relative(path.join(folder, name))).find((file) =>
        files.isFile(file),
      ) ?? [],
  );
  return [...new Set(found)];
}
