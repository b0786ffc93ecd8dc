// An extension together with all that it imports.
import path from "node:path";
import { bundlePath, isBundle } from "../../generate/render/runtime.ts";
import { agentFolder, expandHome } from "../../pi/locate.ts";
import { PI_PACKAGES } from "../../pi/names.ts";
import { type Files, foldersAbove, isOutside } from "../../shared/input/files.ts";
import type { ExtensionFacts } from "../finding.ts";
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
const DATA = /\.(md|ya?ml|json|toml|txt)$/;
const RULES = /(rules|damage-control|guard|policy|permissions)[^/]*\.(ya?ml|json)$/i;
const PLAN = /(^|[/_-])plan\.md$/i;
const BEFORE_MODEL = ["before_agent_start", "context", "context_with_system"];

/** Whether it imports this entry point of our runtime. */
export const runsOurs = ({ imports }: Program, part: string): boolean =>
  imports.includes(bundlePath(part));

/** Our dispatch. It reads the guard's rules too, but only to keep closed files from its children. */
export const isOurTeam = (program: Program): boolean =>
  program.imports.includes(".pi/lib/harness-children.ts");

/** It uses the guard's code and never its rules: our task gate to sort calls, our checks to mask secrets. */
export function onlyBorrowsFromGuard({ sources }: Program): boolean {
  const own = sources.filter(({ file }) => !isBundle(file));
  const has = (name: string) => own.some(({ names }) => names.has(name));
  const borrows = has("activityOf") || has("checkWhenDone");
  return borrows && !["rulesReader", "parseRules", "GuardSession"].some(has);
}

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

export function readProgram(
  files: Files,
  entry: string,
  loadedBy: Program["loadedBy"],
  sourceOf: (file: string) => Source,
): Program {
  const reached = new Set([entry]);
  let outside = 0;
  let selfContained = true;
  let isCutShort = false;
  for (const file of reached) {
    const { links, importsMore } = sourceOf(file);
    if (importsMore) selfContained = false;
    for (const link of links) {
      if (link.to === "supplied" || (link.to === "file" && reached.has(link.file))) continue;
      if (link.to === "file" && (link.file.startsWith(".pi/") || outside++ < MOST_OUTSIDE_PI))
        reached.add(link.file);
      else selfContained = false;
      if (link.to === "file" && !reached.has(link.file)) isCutShort = true;
    }
  }
  const sources = [...reached].map(sourceOf);
  const all = (pick: (source: Source) => string[]) => [...new Set(sources.flatMap(pick))];
  const named = placesNamed(files, sources);
  const program: Program = {
    entry,
    loadedBy,
    sources,
    imports: [...reached].slice(1),
    selfContained,
    isCutShort,
    mayBlock: false,
    reads: named.filter((file) => !reached.has(file) && files.isFile(file)),
    folders: named.filter(
      (file) =>
        /^\.pi\/(?!(extensions|skills|prompts|themes|lib)$)/.test(file) &&
        files.shape(file) === "folder",
    ),
    events: all(({ events }) => events.map(({ name }) => name)),
    tools: all(({ tools }) => tools),
    commands: all(({ commands }) => commands),
    needs: [],
  };
  program.mayBlock = program.events.includes("tool_call") && uses(program, /^block$/);
  const absent = absentData(files, program);
  if (!isOurTeam(program) && !onlyBorrowsFromGuard(program))
    program.role = roleOf(files, program, absent);
  const isWary =
    uses(program, /^(existsSync|exists|access|stat)/) ||
    sources.some(({ file }) => isBundle(file) || /\bcatch\b/.test(files.text(file) ?? ""));
  program.needs = isWary ? [] : absent.filter((file) => file.startsWith(".pi/"));
  return program;
}

const looksLikePath = (text: string) => text.length < 200 && /^[\w./@-]*\w\/?$/.test(text);

/** Where its strings could point: from the root, from a folder under `.pi/` that it names, or from the script. */
function placesNamed(files: Files, sources: Source[]): string[] {
  const pathsIn = ({ strings }: Source) => [...strings].filter(looksLikePath);
  const under = (base: string, text: string) => path.posix.join(base, text).replace(/\/$/, "");
  const isPiFolder = (place: string) =>
    /^\.pi(\/|$)/.test(place) && files.shape(place) === "folder";
  const places = sources.flatMap((source) => {
    const { file, names } = source;
    const paths = pathsIn(source);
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

function roleOf(
  files: Files,
  { events, reads, tools }: Program,
  absent: string[],
): Program["role"] {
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
