// Lists the files whose kind follows from their path. The rest are classified after the code has been read.

import { agentFolder } from "../../pi/locate.ts";
import { type Found, resourcesAt } from "../../pi/resource-folders.ts";
import {
  contextFiles,
  projectResources,
  type Resource,
  type ResourceType,
} from "../../pi/resources.ts";
import { CHAIN_FILE } from "../../runtime/team/chains.ts";
import { type Files, isOutside } from "../../shared/input/files.ts";
import type { Kind } from "../codes.ts";
import type { AuditWarning, ExtensionFacts } from "../finding.ts";
import { type Judgement, stray } from "../judgement.ts";
import type { Launchers } from "./launchers.ts";
import { walk } from "./walk.ts";

export const SETTINGS = ".pi/settings.json";

export const KIND_OF_TYPE: Record<ResourceType, Kind> = {
  extensions: "extension",
  skills: "skill",
  prompts: "prompt",
  themes: "theme",
};

export interface Entry {
  kind: Kind;
  loadedBy?: ExtensionFacts["loadedBy"];
  quiet?: boolean;
  /** Set if the path alone decides the result, whatever the file contains. */
  judgement?: Judgement;
}

export interface Inventory {
  entries: Map<string, Entry>;
  /** What Pi finds for this project, outside it too. */
  resources: Resource[];
  /** Folders of skills and extensions, each of which is one line, and the file that stands for each. */
  units: Map<string, string>;
  /** Files under `.pi/` whose kind does not follow from their path. */
  leftovers: string[];
  launchers: Launchers;
  settings: Record<string, unknown>;
  warnings: AuditWarning[];
}

const PLACES: [RegExp, Kind][] = [
  [/^\.pi\/(APPEND_)?SYSTEM\.md$/, "conventions"],
  [/^\.pi\/settings\.json$/, "settings"],
  [/^\.pi\/mcp\.json$/, "other"],
  [/^\.pi\/damage-control-rules\.yaml$/, "rules"],
  [/^\.pi\/probes\/[^/]+\.ya?ml$/, "probe"],
  [/^\.pi\/agents\/(.*\/)?expertise\/(?!README).+\.(md|ya?ml)$/, "expertise"],
  [/^\.pi\/agents\/(?!(.*\/)?README\.md$).+\.[mM][dD]$/, "persona"],
];

/** What the path alone makes a file. */
export function kindByPlace(file: string): Kind | undefined {
  if (
    /^\.pi\/(agents|chains)\//.test(file) &&
    CHAIN_FILE.test(file.replace(/^.*expertise\/.*/, ""))
  )
    return "chain";
  return PLACES.find(([place]) => place.test(file))?.[1];
}

export function takeInventory(files: Files, launchers: Launchers): Inventory {
  const settings = files.json(SETTINGS);
  const inventory: Inventory = {
    entries: new Map(),
    resources: projectResources(files),
    units: new Map(),
    leftovers: [],
    launchers,
    settings,
    warnings: launchers.gap ? [launchers.gap] : [],
  };
  for (const resource of inventory.resources) addResource(inventory, resource);
  const loaded = new Set(
    [...inventory.entries].flatMap(([file, { judgement }]) => (judgement ? [] : files.real(file))),
  );
  for (const { type, path: place } of launchers.loads) {
    const isNew = (found: Found) => !found.hiddenBy && !loaded.has(files.real(found.path));
    for (const found of resourcesAt(files, type, place).filter(isNew))
      add(inventory, found, { kind: KIND_OF_TYPE[type], loadedBy: "flag" });
  }

  const sessions =
    typeof settings.sessionDir === "string" ? [files.relative(settings.sessionDir)] : [];
  const { found, complete } = walk(files, new Set([...inventory.units.keys(), ...sessions]));
  const listed = new Set(
    [...inventory.entries.keys(), ...contextFiles(files, agentFolder())].map((file) =>
      files.real(file),
    ),
  );
  for (const file of found.filter((file) => !inventory.entries.has(file))) {
    const kind = kindByPlace(file);
    if (kind) inventory.entries.set(file, { kind });
    else if (!listed.has(files.real(file))) inventory.leftovers.push(file);
  }
  if (!complete) {
    const message =
      ".pi/ holds too many files to look at them all. Move what is not part of the harness elsewhere.";
    inventory.warnings.push({ code: "too-many-files", message });
  }
  return inventory;
}

function add({ entries, units }: Inventory, { path: file, folder }: Found, entry: Entry): void {
  if (isOutside(file)) return;
  if (!entries.has(file) || entries.get(file)?.judgement) entries.set(file, entry);
  if (folder && folder !== "." && folder !== ".pi") units.set(folder, file);
}

function addResource(inventory: Inventory, resource: Resource): void {
  const { type, path: file, source, hiddenBy, turnedOffBy } = resource;
  // Loading only part of a package is deliberate, so its other parts are not faults.
  if (source === "package" && turnedOffBy && !file.startsWith(".pi/")) return;
  let judgement: Judgement | undefined;
  if (turnedOffBy) {
    const reason = `"${turnedOffBy}" in ${SETTINGS} turns it off.`;
    judgement = stray("turned-off", reason, "If Pi is to load it, change that entry.");
  }
  if (hiddenBy) {
    const next = "Take its pattern out of that file.";
    judgement = stray("turned-off", `${hiddenBy} hides it from Pi.`, next);
    const message = `${hiddenBy} hides ${file} from Pi. ${next}`;
    if (type === "skills") inventory.warnings.push({ code: "skill-hidden", message, path: file });
  }
  const loadedBy = source === "discovery" ? source : "settings";
  add(inventory, resource, { kind: KIND_OF_TYPE[type], loadedBy, judgement });
}
