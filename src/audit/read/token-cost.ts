// What each file adds to every request.

import path from "node:path";
import { isBundle } from "../../generate/render/runtime.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { rulesSummary } from "../../guard/rules/summary.ts";
import { expandHome } from "../../pi/locate.ts";
import { contextFiles, type Resource } from "../../pi/resources.ts";
import type { Note } from "../../runtime/notes/note.ts";
import { notesAtStart } from "../../runtime/notes/select.ts";
import { Sources } from "../../runtime/notes/sources.ts";
import { PERSONAL } from "../../runtime/project/agent-folder.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { withoutPlaceholders } from "../../runtime/shared/placeholders.ts";
import { slashed, within } from "../../shared/disk.ts";
import { isOutside } from "../../shared/input/files.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { type ExtensionFacts, type Finding, isWorking, type Size } from "../finding.ts";
import { parseData } from "./data.ts";
import type { Harness } from "./harness.ts";
import { hasOurTeam } from "./harness.ts";
import type { Program } from "./program.ts";
import { BEFORE_MODEL, isBuiltOn, sendsNotes } from "./program.ts";
import { keysOf, saysSomething } from "./prose.ts";
import { nameInPi, winnersOf } from "./shadowed.ts";

/** Pi's own estimate. */
const CHARACTERS_PER_TOKEN = 4;

export function sizeOf(text: string): Size {
  const words = text.match(/[\p{L}\p{N}]+/gu)?.length ?? 0;
  return { words, tokens: Math.ceil(text.trim().length / CHARACTERS_PER_TOKEN) };
}

export function tokenCostOf(findings: Finding[], harness: Harness): Map<string, Size> {
  const { files, global, resources } = harness;
  const present = (name: string) =>
    [`.pi/${name}`, files.relative(path.join(global.folder, name))].filter((file) =>
      files.isFile(file),
    );
  // Pi reads only the first of each. A guard sends the person's own APPEND_SYSTEM.md too.
  const hasGuard =
    !!files.text(".pi/extensions/damage-control.ts")?.includes("harness-guard-session") ||
    files.isFile(files.relative(path.join(global.folder, PERSONAL.extension)));
  const inPrompt = [
    ...present("SYSTEM.md").slice(0, 1),
    ...present("APPEND_SYSTEM.md").slice(0, hasGuard ? 2 : 1),
  ];
  const skills = [...resources, ...global.resources].filter(({ type }) => type === "skills");
  const taken = new Set(winnersOf(files, skills).values());
  const costs = new Map<string, Size>();
  const add = (file: string, size: Size) =>
    size.tokens > 0 && costs.set(shown(file, harness), size);
  for (const file of [...contextFiles(files, global.folder), ...inPrompt])
    add(file, whole(file, harness));
  for (const { file, text } of startNotes(harness)) add(files.relative(file), sizeOf(text));
  for (const skill of taken) add(skill.path, sizeOf(listing(skill, harness)));
  for (const plan of findings.filter(({ kind }) => kind === "plan"))
    add(plan.path, injected(plan, harness));
  for (const program of harness.programs.filter(addsToPrompt)) {
    if (program.loadedBy === "flag" || !program.events.some((name) => BEFORE_MODEL.includes(name)))
      continue;
    add(program.entry, sizeOf(wordsAddedBy(program)));
    for (const file of proseReadBy(program)) add(file, whole(file, harness));
  }
  for (const one of findings.filter(isWorking)) add(one.path, sizeOf(told(one, harness)));
  return costs;
}

function wordsAddedBy({ sources }: Program): string {
  const exported = new Map(sources.flatMap(({ constants = [] }) => [...constants]));
  return sources
    .flatMap(({ added }) => [
      ...(added?.texts ?? []),
      ...(added?.imported ?? []).map((name) => exported.get(name)),
    ])
    .join("\n");
}

/** What an extension that adds to the prompt is taken to add, until a live audit has measured it. */
export const proseReadBy = ({ reads }: ExtensionFacts): string[] =>
  reads.filter((file) =>
    /^\.pi\/(?!(agents|skills|prompts)\/|(APPEND_)?SYSTEM|README).*\.(md|txt)$|^(?!AGENTS|CLAUDE|README)[^/]+\.md$/.test(
      file,
    ),
  );

/** A plan's cost is counted on the plan, and that of our runtime's sections on the files that they are made of. */
export const addsToPrompt = ({ events, role, imports }: ExtensionFacts): boolean =>
  events.some((name) => [...BEFORE_MODEL, "input", "before_provider_request"].includes(name)) &&
  role?.name !== "injector" &&
  !imports.some(isBundle);

/** What our guard's extension sends with every request, beside the context file that Pi loads. */
function startNotes({ files, global }: Harness): Note[] {
  if (!sendsNotes(files.text(".pi/extensions/damage-control.ts") ?? "")) return [];
  const loaded = contextFiles(files, global.folder).map((file) => ({
    path: files.at(file),
    content: files.text(file) ?? "",
  }));
  const place = placeAt(files.root, files.root, process.env, yamlValue);
  const rules = parseRules(files.text(RULES_FILE) ?? "", yamlValue, { lenient: true });
  return notesAtStart(new Sources(place, rules), loaded).sent.notes;
}

/** A file of the user's own is named from their home folder. */
function shown(file: string, { files }: Harness): string {
  const home = expandHome("~");
  const isPersonal = isOutside(file) && within(files.at(file), home);
  return isPersonal ? `~/${slashed(path.relative(home, files.at(file)))}` : file;
}

/** Of a file that is too large to read, the start stands for the rest. */
function whole(file: string, { files }: Harness): Size {
  const text = files.text(file);
  if (text !== undefined) return sizeOf(text);
  if (files.whyUnread(file) === "forbidden") return sizeOf("");
  const start = files.head(file);
  const bytes = files.size(file);
  return {
    words: Math.round((sizeOf(start).words * bytes) / (Buffer.byteLength(start) || 1)),
    tokens: Math.ceil(bytes / CHARACTERS_PER_TOKEN),
  };
}

/** What Pi tells the model of a skill. */
function listing(skill: Resource, { files }: Harness): string {
  const { description, "disable-model-invocation": isHidden } = keysOf(files.head(skill.path));
  const fields = { name: nameInPi(files, skill), description, location: skill.path };
  const lines = Object.entries(fields).map(([tag, text]) => `    <${tag}>${text}</${tag}>\n`);
  return isHidden === true ? "" : `<skill>\n${lines.join("")}  </skill>`;
}

function injected({ path: file, blockedBy }: Finding, harness: Harness): Size {
  const injector = harness.programs.find(({ role }) => role?.file === file);
  if (!injector || blockedBy) return sizeOf("");
  const text = harness.files.text(file);
  if (text === undefined || injector.module?.name !== "plan") return whole(file, harness);
  return sizeOf(saysSomething(text) ? withoutPlaceholders(text) : "");
}

/** What our extensions tell the model of their rules and their agents. */
function told({ path: file, kind }: Finding, harness: Harness): string {
  const text = harness.files.texts.get(file) ?? "";
  if (kind === "rules") {
    const isTold = harness.programs.some(
      (program) => program.role?.file === file && isBuiltOn(program, "guard-session"),
    );
    return isTold ? rulesSummary(parseRules(text, () => parseData(file, text).value)) : "";
  }
  const isOffered =
    kind === "persona" && path.posix.dirname(file) === ".pi/agents" && hasOurTeam(harness);
  const { name = "", description = "" } = isOffered ? keysOf(text) : {};
  return `${name} ${description}`;
}
