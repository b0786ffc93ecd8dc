// Whether the child that a persona starts will have the tools that it lists, and those that its text asks for.

import { viewTool } from "../../generate/modules/names.ts";
import { PI_TOOLS } from "../../pi/names.ts";
import { CHILD_ONLY_TOOLS } from "../../runtime/team/personas.ts";
import { some } from "../../shared/input/some.ts";
import { nearest } from "../../shared/input/suggest.ts";
import { frontmatter } from "../../shared/input/syntax.ts";
import { allOf, broken, type Judgement, lineWith, unlessNewer } from "../judgement.ts";
import { withoutAsides } from "../stale/asides.ts";
import type { Harness } from "./harness.ts";
import { hasOurTeam, readersOf } from "./harness.ts";
import { isBuiltOn, type Program, passedByFlag, passesFlag, says } from "./program.ts";

export function toolFaults(
  file: string,
  text: string,
  tools: string[],
  isOurs: boolean,
  harness: Harness,
): Judgement | undefined {
  const { programs } = harness;
  // An extension that reads this very file, and has one of its tools, uses it for its own session.
  if (
    programs.some(
      (one) => one.reads.includes(file) && tools.some((tool) => one.tools.includes(tool)),
    )
  )
    return undefined;
  const passers = readersOf(file, harness).filter((reader) => says(reader, /--tools\b/));
  // A child that is given more extensions may have more tools.
  const arePassed = isOurs || (passers.length > 0 && passers.flatMap(passedByFlag).length === 0);
  const unknown = unknownTool(tools, text, arePassed, harness);
  if (isOurs || passers.length === 0) return unknown;
  return allOf([
    unknown ?? toolLeftBehind(tools, text, passers, harness),
    capitalised(tools, text, passers),
    unlisted(tools, text, passers, harness),
  ]);
}

function capitalised(tools: string[], text: string, passers: Program[]): Judgement | undefined {
  const names = tools.filter(
    (tool) => !PI_TOOLS.includes(tool) && PI_TOOLS.includes(tool.toLowerCase()),
  );
  const mayTranslate = passers.some((one) => says(one, /^(Read|Bash|Glob|glob)$/));
  if (!names[0] || mayTranslate) return undefined;
  const reason = `It lists ${some(names)}, and Pi's tools have names in lower case.`;
  return broken("unknown-tool", reason, "Write them so.", lineWith(text, names[0]));
}

/** `--tools` also takes away the tools of extensions. */
function unlisted(
  tools: string[],
  text: string,
  passers: Program[],
  { programs }: Harness,
): Judgement | undefined {
  const asked = withoutAsides(frontmatter(text).body.split("\n"))
    .join("\n")
    .match(/\b[a-z]+(_[a-z]+)+\b/g);
  const registered = programs
    .filter(({ loadedBy }) => loadedBy !== "flag")
    .flatMap((one) => one.tools);
  const lacking = [...new Set(asked)].filter(
    (tool) => registered.includes(tool) && !tools.includes(tool),
  );
  if (
    tools.length === 0 ||
    !lacking[0] ||
    passers.some((one) =>
      lacking.some((tool) => one.sources.some(({ strings }) => strings.has(tool))),
    )
  )
    return undefined;
  const reason = `Its text asks for ${some(lacking)}, which its list of tools leaves out, so its child goes without.`;
  return broken("unknown-tool", reason, "Add them to tools.", lineWith(text, lacking[0]));
}

/** Where not every tool can be known, or nothing hands the list to Pi, only a slip of the hand is sure to be wrong. */
function unknownTool(
  tools: string[],
  text: string,
  arePassed: boolean,
  harness: Harness,
): Judgement | undefined {
  const { known, isSurelyAbsent } = registeredTools(harness);
  const faults = tools
    .filter(
      (tool) =>
        !known.includes(tool) &&
        !PI_TOOLS.includes(tool.toLowerCase()) &&
        !/^mcp|[^\w-]|^(all|none|true|false)$/.test(tool),
    )
    .flatMap((tool) => {
      const meant = nearest(tool, known, 1);
      return meant || (arePassed && isSurelyAbsent(tool))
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
        ({ importsMore, links }) =>
          importsMore ||
          links.some(({ to, getsPi }) => getsPi && to !== "file" && to !== "supplied"),
      ),
  );
  // A name that is computed is still made of the code's own words.
  const computing = all
    .filter(({ sources }) => sources.some(({ moreTools }) => moreTools))
    .flatMap(({ sources }) => sources);
  const mayMake = (tool: string) =>
    computing.some(
      ({ isOpaque, isReleased, strings, names }) =>
        (isOpaque && !isReleased) ||
        names.has(tool) ||
        [...strings].some((text) => text === tool || (/^_|_$/.test(text) && tool.includes(text))),
    );
  return { known, isSurelyAbsent: (tool: string) => !isOpen && !hasOtherCode && !mayMake(tool) };
}
