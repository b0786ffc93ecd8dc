// Judges a persona, as strictly as the extension that reads it.

import path from "node:path";
import { viewTool } from "../../generate/modules/names.ts";
import { PI_TOOLS } from "../../pi/names.ts";
import { Mistake } from "../../runtime/team/mistake.ts";
import { frontmatterFirst } from "../../runtime/team/persona-file.ts";
import { CHILD_ONLY_TOOLS, type Persona, toPersona } from "../../runtime/team/personas.ts";
import { some } from "../../shared/input/some.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { frontmatter, syntaxError } from "../../shared/input/syntax.ts";
import {
  allOf,
  broken,
  built,
  type Judgement,
  lineWith,
  placeholderIn,
  refused,
  unlessNewer,
  unparsable,
} from "../judgement.ts";
import { yamlOrNone } from "./data.ts";
import type { Harness } from "./harness.ts";
import {
  isBuiltOn,
  namesFolderOf,
  type Program,
  parsesYaml,
  passedByFlag,
  passesFlag,
  says,
} from "./program.ts";
import { keysOf, unclosed, unwritten } from "./prose.ts";
import { whyUnfit } from "./team.ts";

export const hasOurTeam = ({ programs, records }: Harness): boolean =>
  [...records.lock.values()].some(({ module }) => module === "team") ||
  programs.some((program) => isBuiltOn(program, "team"));

/** A key's value, also from frontmatter that only a hand-written parser would take. */
export function looseKey(source: string, key: string): unknown {
  const text = frontmatterFirst(source);
  return (
    keysOf(text)[key] ?? new RegExp(`^${key}:(.+)`, "m").exec(frontmatter(text).yaml)?.[1]?.trim()
  );
}

export function readPersona(file: string, source: string, harness: Harness): Judgement {
  const isOurs = hasOurTeam(harness) && path.posix.dirname(file) === ".pi/agents";
  const text = isOurs ? frontmatterFirst(source) : source.trimStart();
  const readers = harness.programs.filter(
    (program) => program.reads.includes(file) || namesFolderOf(program, file),
  );
  const flaw = syntaxError(".md", text);
  if (flaw && (isOurs || readers.some(parsesYaml))) return unparsable(flaw);

  let persona: Persona | undefined;
  if (isOurs) {
    const { yaml, body } = frontmatter(text);
    try {
      persona = toPersona(path.posix.parse(file).name, yamlOrNone(yaml) ?? {}, body);
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      return (
        unclosed(text) ?? refused(error, error.key ? lineWith(text, `${error.key}:`) : undefined)
      );
    }
  }
  const listed = String(looseKey(text, "tools") ?? "").match(/[^\s,[\]"']+/g);
  const tools = (persona ? persona.tools : listed) ?? [];
  // A child that is given more extensions may have more tools.
  const passers = readers.filter((reader) => says(reader, /--tools\b/));
  const arePassed = isOurs || (passers.length > 0 && passers.flatMap(passedByFlag).length === 0);
  return (
    unclosed(text) ??
    unknownTool(tools, text, arePassed, harness) ??
    (isOurs ? undefined : toolLeftBehind(tools, text, passers, harness)) ??
    placeholderIn(source) ??
    unwritten(isOurs ? text : source, "Write its instructions below the frontmatter.") ??
    (persona && whyUnfit(file, persona, harness)) ??
    built("It has instructions.")
  );
}

/** Where not every tool can be known, or nothing hands the list to Pi, only a slip of the hand is sure to be wrong. */
function unknownTool(
  tools: string[],
  text: string,
  arePassed: boolean,
  harness: Harness,
): Judgement | undefined {
  const { known, isComplete } = registeredTools(harness);
  const faults = tools
    .filter(
      (tool) =>
        !known.includes(tool) &&
        !PI_TOOLS.includes(tool.toLowerCase()) &&
        !/^mcp|[^\w-]|^(all|none|true|false)$/.test(tool),
    )
    .flatMap((tool) => {
      const meant = nearest(tool, known, 1);
      return meant || (arePassed && isComplete)
        ? unregistered(tool, meant, lineWith(text, tool))
        : [];
    });
  return allOf(faults.map((fault) => unlessNewer(fault, harness.pi)));
}

/** A child that is started with no extensions has only Pi's own tools, and those of the extensions that it is passed. */
function toolLeftBehind(
  tools: string[],
  text: string,
  passers: Program[],
  { programs, pi }: Harness,
): Judgement | undefined {
  const isBare = (starter: Program) =>
    ["--no-extensions", "-ne"].some((flag) => passesFlag(starter, flag));
  const passed = passers.flatMap(passedByFlag);
  const [starter] = passers;
  if (!starter || !passers.every(isBare) || passed.includes(undefined)) return undefined;
  const given = programs
    .filter(({ entry }) =>
      passed.some((target = "") => entry.includes(target.replace(/^\.\//, ""))),
    )
    .flatMap((program) => program.tools);
  const lacking = tools.filter(
    (tool) =>
      !PI_TOOLS.includes(tool.toLowerCase()) &&
      !given.includes(tool) &&
      /^(?!(all|none)$)[\w-]+$/.test(tool),
  );
  const [first] = lacking;
  if (!first) return undefined;
  const reason = `It lists ${some(lacking)}, which its child will not have: ${starter.entry} starts it with no extensions.`;
  const next = "Pass the child -e with the extension that has the tool, or take it off the list.";
  const fault = broken("unknown-tool", reason, next, lineWith(text, first));
  return programs.some((program) => program.tools.includes(first)) ? fault : unlessNewer(fault, pi);
}

export const unregistered = (tool: string, meant?: string, line?: number): Judgement =>
  broken(
    "unknown-tool",
    `It names the tool ${tool}, which nothing registers.`,
    meant ? `Did you mean ${meant}?` : "Remove it from tools, or add the extension that has it.",
    line,
  );

function registeredTools(harness: Harness) {
  const { programs, absentees, global, hasOtherCode } = harness;
  const all = [...programs, ...absentees];
  // Our tools extension lists its tools as data, for a library to register.
  const listed = all
    .filter((program) => isBuiltOn(program, "tools"))
    .flatMap(({ sources }) =>
      [...(sources[0]?.strings ?? [])].flatMap((text) => [text, viewTool(text)]),
    );
  const known = [
    ...PI_TOOLS,
    ...all.flatMap(({ tools }) => tools),
    ...listed,
    ...(hasOurTeam(harness) ? CHILD_ONLY_TOOLS : []),
    ...global.registrations.filter(({ kind }) => kind === "tool").map(({ name }) => name),
  ];
  const isOpen = all.some(
    ({ sources, isCutShort }) =>
      isCutShort ||
      sources.some(
        ({ moreTools, importsMore, links }) =>
          moreTools ||
          importsMore ||
          links.some(({ to, getsPi }) => getsPi && to !== "file" && to !== "supplied"),
      ),
  );
  return { known, isComplete: !isOpen && !hasOtherCode };
}
