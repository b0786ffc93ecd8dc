// Lists the files whose place says what they are. What is left over is sorted out once the code has been read.
import path from "node:path";
import picomatch from "picomatch";
import { expandHome } from "../../pi/locate.ts";
import type { Warning } from "../../report/warning.ts";
import { CHAIN_FILE } from "../../runtime/team/chains.ts";
import type { ExtensionFacts, Kind } from "../finding.ts";
import { stray, type Verdict } from "../read/verdict.ts";
import { type Files, isOutside } from "./files.ts";
import { hiderUnder, PI_IGNORE_FILES } from "./ignores.ts";
import { findLaunchers, type Launchers } from "./launchers.ts";
import { type Found, RESOURCES, type Resource, resourcesIn, strings } from "./resources.ts";
import { walk } from "./walk.ts";

export const SETTINGS = ".pi/settings.json";

export interface Entry {
  kind: Kind;
  loadedBy?: ExtensionFacts["loadedBy"];
  quiet?: boolean;
  /** Set where its place decides, whatever it holds. */
  verdict?: Verdict;
}

export interface Inventory {
  entries: Map<string, Entry>;
  /** Folders of skills and extensions, each of which is one line. */
  units: Set<string>;
  /** Under `.pi/`, and in no place that says what they are. */
  leftovers: string[];
  launchers: Launchers;
  settings: Record<string, unknown>;
  warnings: Warning[];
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

export function takeInventory(files: Files): Inventory {
  const settings = files.json(SETTINGS);
  const launchers = findLaunchers(files);
  const inventory: Inventory = {
    entries: new Map(),
    units: new Set(),
    leftovers: [],
    launchers,
    settings,
    warnings: [],
  };
  for (const resource of Object.keys(RESOURCES) as Resource[]) {
    addDiscovered(inventory, files, resource, `.pi/${resource}`);
    addFromSettings(inventory, files, resource);
  }
  addDiscovered(inventory, files, "skills", ".agents/skills");
  // Pi renames this folder to prompts when it starts.
  if (!files.shape(".pi/prompts")) addDiscovered(inventory, files, "prompts", ".pi/commands");
  for (const { path: target, script } of launchers.extensions)
    addNamed(inventory, files, "extensions", target, script);

  const sessions =
    typeof settings.sessionDir === "string" ? [files.relative(settings.sessionDir)] : [];
  const { found, complete } = walk(files, new Set([...inventory.units, ...sessions]));
  for (const file of found.filter((file) => !inventory.entries.has(file))) {
    const kind = kindByPlace(file);
    if (kind) inventory.entries.set(file, { kind });
    else inventory.leftovers.push(file);
  }
  if (!complete) {
    const message =
      ".pi/ holds too many files to look at them all. Move what is not part of the harness elsewhere.";
    inventory.warnings.push({ code: "too-many-files", message });
  }
  return inventory;
}

function add({ entries, units }: Inventory, { path: file, folder }: Found, entry: Entry): void {
  if (!entries.has(file) || entries.get(file)?.verdict) entries.set(file, entry);
  if (folder) units.add(folder);
}

function addDiscovered(inventory: Inventory, files: Files, resource: Resource, top: string): void {
  if (files.shape(top) === "dangling") add(inventory, { path: top }, { kind: RESOURCES[resource] });
  if (files.shape(top) !== "folder") return;
  const hiderOf = hiderUnder(files, top, PI_IGNORE_FILES);
  for (const found of resourcesIn(files, resource, top)) {
    const hider = hiderOf(found.path);
    if (hider && resource === "skills") {
      const message = `${hider} hides ${found.path} from Pi. Take its pattern out of that file.`;
      inventory.warnings.push({ code: "skill-hidden", message });
    }
    const verdict = hider
      ? stray(`${hider} hides it from Pi.`, "Take its pattern out of that file.")
      : turnedOff(inventory, resource, found.path);
    add(inventory, found, { kind: RESOURCES[resource], loadedBy: "discovery", verdict });
  }
}

/** In settings, `!glob` and `-path` turn a file off, and `+path` overrules a glob. */
function turnedOff({ settings }: Inventory, resource: Resource, file: string): Verdict | undefined {
  const places = [file, ...(file.endsWith("/SKILL.md") ? [path.posix.dirname(file)] : [])];
  const names = places.map((place) => path.posix.relative(".pi", place));
  const marked = (mark: string) =>
    strings(settings[resource]).filter((entry) => entry[0] === mark && entry.length > 1);
  const exact = (mark: string) =>
    marked(mark).find((entry) => names.includes(path.posix.normalize(entry.slice(1))));
  const byGlob = marked("!").find((entry) =>
    names.some((name) =>
      [name, path.posix.basename(name)].some((form) => picomatch.isMatch(form, entry.slice(1))),
    ),
  );
  const entry = exact("-") ?? (exact("+") ? undefined : byGlob);
  return entry
    ? stray(`"${entry}" in ${SETTINGS} turns it off.`, "Remove that entry, or the file.")
    : undefined;
}

function addFromSettings(inventory: Inventory, files: Files, resource: Resource): void {
  for (const entry of strings(inventory.settings[resource])) {
    if (/^[!+-]|[*?]|^builtin:/.test(entry)) continue;
    addNamed(
      inventory,
      files,
      resource,
      files.relative(expandHome(entry.trim(), files.at(".pi"))),
      SETTINGS,
    );
  }
}

function addNamed(
  inventory: Inventory,
  files: Files,
  resource: Resource,
  target: string,
  namer: string,
): void {
  const shape = files.shape(target);
  if (!shape) {
    const message = `${namer} names ${target}, which is not there. Correct the path, or remove it.`;
    if (!inventory.warnings.some((warning) => warning.message === message))
      inventory.warnings.push({ code: "dead-path", message });
  }
  if (!shape || !target || isOutside(target)) return;
  const folder = target.endsWith("/SKILL.md") ? path.posix.dirname(target) : undefined;
  for (const found of shape === "folder"
    ? resourcesIn(files, resource, target, true)
    : [{ path: target, folder }]) {
    const verdict = namer === SETTINGS ? turnedOff(inventory, resource, found.path) : undefined;
    add(inventory, found, {
      kind: RESOURCES[resource],
      loadedBy: namer === SETTINGS ? "settings" : "flag",
      verdict,
    });
  }
}
