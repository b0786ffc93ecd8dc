// An extension together with all that it imports.

import path from "node:path";
import { type Catalog, isShipped, type Module } from "../../generate/modules/catalog.ts";
import { toolsOf } from "../../generate/modules/names.ts";
import { bundlePath, isBundle } from "../../generate/render/runtime.ts";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { agentFolder, expandHome } from "../../pi/locate.ts";
import { PI_PACKAGES } from "../../pi/names.ts";
import { CHILD_ONLY_TOOLS } from "../../runtime/team/personas.ts";
import { type Files, foldersAbove, isOutside } from "../../shared/input/files.ts";
import { strings } from "../../shared/narrow.ts";
import type { ExtensionFacts } from "../finding.ts";
import type { Records } from "../inventory/records.ts";
import { COMPUTED } from "./command-lines.ts";
import type { Source } from "./sources.ts";

export interface Program extends ExtensionFacts {
  entry: string;
  sources: Source[];
  /** It imports more of the project's own code than audit reads. */
  isCutShort: boolean;
  /** Data files that it cannot do without, and that are not there. */
  needs: string[];
  /** Folders under `.pi/` that it names, but for those that Pi itself looks in. */
  folders: string[];
}

/** Past this, an extension is pulling in the project's own code, whose size must not slow the audit. */
const MOST_OUTSIDE_PI = 40;
export const DATA = /\.(md|ya?ml|json|toml|txt)$/;
const RULES = /(rules|damage-control|guard|policy|permissions)[^/]*\.(ya?ml|json)$/i;
const PLAN = /(^|[/_-])plan\.md$/i;
export const BEFORE_MODEL = ["before_agent_start", "context", "context_with_system"];

/** Whether it has that entry point of the runtime do its work, whoever wrote it. */
export const isBuiltOn = (
  { imports }: ExtensionFacts,
  bundle: "guard-session" | "team" | "tools",
): boolean => imports.includes(bundlePath(bundle));

/** Whether the text of our guard's extension still has the line that turns notes on. */
export const sendsNotes = (text: string): boolean => /^[^/\n]*sendNotes\(/m.test(text);

export const uses = (program: Program, pattern: RegExp): boolean =>
  program.sources.some(({ names }) => [...names].some((name) => pattern.test(name)));

export const says = (program: Program, pattern: RegExp): boolean =>
  program.sources.some(({ strings, patterns }) =>
    [...strings, ...patterns].some((text) => pattern.test(text)),
  );

export const namesFolderOf = ({ folders }: Program, file: string): boolean =>
  folders.length > 0 && foldersAbove(file).some((folder) => folders.includes(folder));

/** What it passes to a program by `-e`. A path that only running it would tell is undefined. */
export function passedByFlag({ sources }: Program): (string | undefined)[] {
  return sources
    .flatMap(({ commandLines }) => commandLines)
    .flatMap((line) => [...line.matchAll(/(?:^| )(?:-e|--extension)(?:[ =](\S*)|$)/g)])
    .map(([, target]) => (target && !target.includes(COMPUTED) ? target : undefined));
}

export const passesFlag = ({ sources }: Program, flag: string): boolean =>
  sources.some(({ commandLines }) =>
    commandLines.some((line) => ` ${line} `.includes(` ${flag} `)),
  );

/** It reads YAML with a real parser, so what is not valid YAML stops it. */
export const parsesYaml = (program: Program): boolean =>
  uses(program, /^YAML$/) ||
  program.sources.some(({ imports }) =>
    imports.some(
      ({ specifier, names, risk }) =>
        risk !== "types" &&
        (/^(js-)?yaml$|^gray-matter$/.test(specifier) ||
          (PI_PACKAGES.includes(specifier) && names.includes("parseFrontmatter"))),
    ),
  );

/** What is known of a harness before its extensions are read. */
export interface Known {
  files: Files;
  catalog: Catalog;
  records: Records;
  sourceOf(file: string): Source;
}

export function readProgram(entry: string, loadedBy: Program["loadedBy"], known: Known): Program {
  const { files, records, sourceOf } = known;
  const module = records.moduleOf(entry);
  const reached = new Set([entry]);
  let outside = 0;
  let selfContained = true;
  for (const file of reached) {
    const { links, importsMore } = sourceOf(file);
    if (importsMore) selfContained = false;
    for (const link of links) {
      if (link.to === "supplied" || (link.to === "file" && reached.has(link.file))) continue;
      if (link.to !== "file") selfContained = false;
      else if (link.file.startsWith(".pi/") || outside++ < MOST_OUTSIDE_PI) reached.add(link.file);
    }
  }
  const isCutShort = outside > MOST_OUTSIDE_PI;
  const sources = [...reached].map(sourceOf);
  const all = (pick: (source: Source) => string[]) => [...new Set(sources.flatMap(pick))];
  const named = [...placesNamed(files, sources), ...(module?.folders ?? [])];
  const declared = namesDeclared(module, known);
  const program: Program = {
    entry,
    module,
    loadedBy,
    sources,
    imports: [...reached].slice(1),
    selfContained: selfContained && !isCutShort,
    isCutShort,
    mayBlock: false,
    reads: named.filter((file) => !reached.has(file) && files.isFile(file)),
    folders: named.filter(
      (file) =>
        /^\.pi\/(?!(extensions|skills|prompts|themes|lib)$)/.test(file) &&
        files.shape(file) === "folder",
    ),
    events: all(({ events }) => events.map(({ name }) => name)),
    tools: all(({ tools }) => [...tools, ...declared.tools]),
    commands: all(({ commands }) => [...commands, ...declared.commands]),
    needs: [],
  };
  program.mayBlock = program.events.includes("tool_call") && uses(program, /^block$/);
  const absent = absentData(files, program);
  program.role = roleOf(files, program, absent);
  if (program.role) program.reads.push(program.role.file);
  const isWary =
    uses(program, /^(existsSync|exists|access|stat)/) ||
    sources.some(({ file }) => isBundle(file) || /\bcatch\b/.test(files.text(file) ?? ""));
  program.needs = isWary ? [] : absent.filter((file) => file.startsWith(".pi/"));
  return program;
}

/** What a module's extension registers under names that its code takes from data. */
function namesDeclared(module: Module | undefined, { records: { answers }, catalog }: Known) {
  const { name, tools = [], commands = [] } = module ?? {};
  if (name !== "tools" || !answers)
    return { tools: tools.filter((tool) => !CHILD_ONLY_TOOLS.includes(tool)), commands };
  const ofModules = catalog.modules.flatMap((one) => one.tools);
  const answered = toolsOf(answers, catalog).filter((tool) => !ofModules.includes(tool));
  return { tools: answered, commands: strings([answers.name]) };
}

const looksLikePath = (text: string) => text.length < 200 && /^[\w./@-]*\w\/?$/.test(text);

/** Where its strings could point: from the root, from a folder under `.pi/` that it names, or from the script. */
function placesNamed(files: Files, sources: Source[]): string[] {
  const under = (base: string, text: string) => path.posix.join(base, text).replace(/\/$/, "");
  const isPiFolder = (place: string) =>
    /^\.pi(\/|$)/.test(place) && files.shape(place) === "folder";
  const places = sources.flatMap(({ file, names, strings }) => {
    const paths = [...strings].filter(looksLikePath);
    const named = [
      ...paths.map((text) => under(".", text)),
      ...(names.has("CONFIG_DIR_NAME") ? [".pi"] : []),
    ];
    const knowsItsPlace = ["__dirname", "dirname", "url"].some((name) => names.has(name));
    const bases = [
      ...new Set(named.filter(isPiFolder)),
      ...(knowsItsPlace ? [path.posix.dirname(file)] : []),
    ];
    const fromRoot = named.filter((place) => /[./]/.test(place));
    return [...fromRoot, ...bases.flatMap((base) => paths.map((text) => under(base, text)))];
  });
  return [...new Set(places)].filter((place) => !isOutside(place));
}

/** The data files that it names and reads, does not write itself, and would find nowhere. */
function absentData(files: Files, program: Program): string[] {
  if (!uses(program, /^readFile/)) return [];
  const found = new Set(program.reads.map((file) => path.posix.parse(file).name));
  const isGlobal = (name: string) =>
    [agentFolder(), expandHome("~/.pi")].some((folder) => files.shape(path.join(folder, name)));
  return program.sources
    .filter(({ names }) => ![...names].some((name) => /^(write|append)File/.test(name)))
    .flatMap(({ file, strings }) =>
      [...strings]
        .filter(
          (text) => looksLikePath(text) && DATA.test(text) && /^\w/.test(path.posix.basename(text)),
        )
        .map((text) =>
          path.posix.join(text.startsWith("../") ? path.posix.dirname(file) : ".", text),
        ),
    )
    .filter((file) => !isOutside(file) && !file.startsWith(".pi/agent/"))
    .filter(
      (file) => !found.has(path.posix.parse(file).name) && !isGlobal(path.posix.basename(file)),
    )
    .sort((a, b) => b.length - a.length);
}

/** A module's extension has the role in its manifest, whatever an edit does to the signs that reading goes by. */
function roleOf(files: Files, program: Program, absent: string[]): Program["role"] {
  const { module, events, reads, tools } = program;
  if (module?.role || (module && isShipped(module))) return module.role;
  if (isBuiltOn(program, "guard-session")) return { name: "guard", file: RULES_FILE };
  const holdsRules = (file: string) =>
    /\.(ya?ml|json)$/.test(file) &&
    (RULES.test(file) ||
      /bashToolPatterns|(zeroAccess|readOnly|noDelete)Paths/.test(files.text(file) ?? ""));
  if (events.includes("tool_call")) {
    const lost = absent.find((file) => /rules\.(ya?ml|json)$/.test(file));
    const file = reads.find(holdsRules) ?? (lost && (lost.includes("/") ? lost : `.pi/${lost}`));
    if (file) return { name: "guard", file };
  }
  if (events.some((event) => BEFORE_MODEL.includes(event))) {
    // One with tools of its own has the model write the plan when there is work to plan.
    const file = [...reads, ...(tools.length > 0 ? [] : absent)].find((file) => PLAN.test(file));
    if (file) return { name: "injector", file };
  }
  return undefined;
}
