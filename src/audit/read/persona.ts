// Judges a persona, as strictly as the extension that reads it.
import path from "node:path";
import { parse } from "yaml";
import { toolsOf, viewTool } from "../../answers/names.ts";
import { messageOf } from "../../errors.ts";
import { nearest } from "../../input/suggest.ts";
import { frontmatter, syntaxError } from "../../input/syntax.ts";
import { PI_TOOLS } from "../../pi/names.ts";
import { frontmatterFirst } from "../../runtime/team/persona-file.ts";
import { CHILD_ONLY_TOOLS, toPersona } from "../../runtime/team/personas.ts";
import type { Harness } from "./harness.ts";
import { namesFolderOf, parsesYaml, runsOurs, says } from "./program.ts";
import { keysOf, unclosed, unwritten } from "./prose.ts";
import {
  broken,
  built,
  lineWith,
  placeholderIn,
  refused,
  unparsable,
  type Verdict,
} from "./verdict.ts";

export const hasOurTeam = ({ programs, records }: Harness): boolean =>
  [...records.lock.values()].some(({ module }) => module === "team") ||
  programs.some((program) => runsOurs(program, "personas"));

/** A key's value, also from frontmatter that only a hand-written parser would take. */
export function looseKey(source: string, key: string): unknown {
  const text = frontmatterFirst(source);
  return (
    keysOf(text)[key] ?? new RegExp(`^${key}:(.+)`, "m").exec(frontmatter(text).yaml)?.[1]?.trim()
  );
}

export function readPersona(file: string, source: string, harness: Harness): Verdict {
  const isOurs = hasOurTeam(harness) && path.posix.dirname(file) === ".pi/agents";
  const text = isOurs ? frontmatterFirst(source) : source.trimStart();
  const readers = harness.programs.filter(
    (program) => program.reads.includes(file) || namesFolderOf(program, file),
  );
  const flaw = syntaxError(".md", text);
  if (
    flaw &&
    (isOurs || readers.some((reader) => !runsOurs(reader, "personas") && parsesYaml(reader)))
  )
    return unparsable(flaw);

  let tools: string[] = isOurs
    ? []
    : (String(looseKey(text, "tools") ?? "").match(/[^\s,[\]"']+/g) ?? []);
  if (isOurs) {
    const { yaml, body } = frontmatter(text);
    try {
      tools =
        toPersona(path.posix.parse(file).name, parse(yaml, { logLevel: "error" }) ?? {}, body)
          .tools ?? [];
    } catch (error) {
      return (
        unclosed(text) ??
        refused(messageOf(error), lineWith(text, `${messageOf(error).split(" ")[0]}:`))
      );
    }
  }
  const arePassed = isOurs || readers.some((reader) => says(reader, /--tools\b/));
  return (
    unclosed(text) ??
    unknownTool(tools, text, arePassed, harness) ??
    placeholderIn(source) ??
    unwritten(isOurs ? text : source, "Write its instructions below the frontmatter.") ??
    built("It has instructions.")
  );
}

/** Where not every tool can be known, or nothing hands the list to Pi, only a slip of the hand is sure to be wrong. */
function unknownTool(
  tools: string[],
  text: string,
  arePassed: boolean,
  harness: Harness,
): Verdict | undefined {
  const { known, isComplete } = registeredTools(harness);
  for (const tool of tools) {
    if (
      known.includes(tool) ||
      PI_TOOLS.includes(tool.toLowerCase()) ||
      /^mcp|[^\w-]|^(all|none|true|false)$/.test(tool)
    )
      continue;
    const meant = nearest(tool, known, 1);
    if (!meant && !(arePassed && isComplete)) continue;
    const next = meant
      ? `Did you mean ${meant}?`
      : "Remove it from tools, or add the extension that has it.";
    return broken(
      `It names the tool ${tool}, which nothing registers.`,
      next,
      lineWith(text, tool),
    );
  }
  return undefined;
}

const registered = new WeakMap<Harness, { known: string[]; isComplete: boolean }>();

function registeredTools(harness: Harness) {
  const { programs, absentees, global, packages, records, catalog, files } = harness;
  const cached = registered.get(harness);
  if (cached) return cached;
  const all = [...programs, ...absentees];
  // Our tools extension lists its tools as data, for a library to register.
  const listed = all
    .filter((program) => runsOurs(program, "project-tools"))
    .flatMap(({ sources }) =>
      [...(sources[0]?.strings ?? [])].flatMap((text) => [text, viewTool(text)]),
    );
  const known = [
    ...PI_TOOLS,
    ...all.flatMap(({ tools }) => tools),
    ...listed,
    ...(hasOurTeam(harness) ? CHILD_ONLY_TOOLS : []),
    ...(records.answers ? toolsOf(records.answers, catalog) : []),
    ...global.registrations.filter(({ kind }) => kind === "tool").map(({ name }) => name),
  ];
  const isOpen = all.some(
    ({ sources, selfContained }) =>
      !selfContained ||
      sources.some(({ moreTools, fault, skimmed }) => moreTools || (skimmed && fault)),
  );
  const hasGlobals =
    files.list(`${global.folder}/extensions`).length > 0 ||
    global.settings.extensions !== undefined;
  const result = { known, isComplete: !isOpen && !hasGlobals && packages.length === 0 };
  registered.set(harness, result);
  return result;
}
