// What the user's flags denied to the top Pi, which no descendant gets either. Nothing here needs Pi.
import type { Bounds } from "../shared/lineage.ts";
import { BUILT_IN_TOOLS, CHILD_ONLY_TOOLS, type Persona } from "./personas.ts";

/** As Pi's own parser gives them. */
export interface ToolFlags {
  tools?: string[];
  excludeTools?: string[];
  noTools?: boolean;
  noBuiltinTools?: boolean;
  noMcp?: boolean;
  noExtensions?: boolean;
}

/** A persona could use the first of a pair to do what denying the second was meant to stop. */
const EQUIVALENT_TOOLS = [
  ["run_check", "bash"],
  ["powershell", "bash"],
  ["read_git", "read"],
] as const;

/** As in Pi's tool flags, only `*` is special. */
function matchesTool(patterns: string[], tool: string): boolean {
  const source = (pattern: string) =>
    pattern.replace(/[^\w*]/g, (sign) => `\\${sign}`).replaceAll("*", ".*");
  return patterns.some((pattern) => new RegExp(`^${source(pattern)}$`).test(tool));
}

/** `registered` and `active` are the top Pi's tools. */
export function boundsOf(flags: ToolFlags, registered: string[], active: string[]): Bounds {
  // --tools is either the whole list, or changes to the usual one, such as +grep,-bash.
  const entries = flags.tools ?? [];
  const changes = new Map(
    entries.filter((entry) => /^[+-]/.test(entry)).map((entry) => [entry.slice(1), entry[0]]),
  );
  const changed = (sign: string) =>
    [...changes.keys()].filter((tool) => changes.get(tool) === sign);
  const isWholeList = flags.tools !== undefined && changes.size === 0;
  const named = isWholeList ? entries : changed("+");

  const allowed = isWholeList || flags.noTools ? named : undefined;
  const denied = [
    ...(flags.excludeTools ?? []),
    ...changed("-"),
    ...(flags.noBuiltinTools ? BUILT_IN_TOOLS.filter((tool) => !matchesTool(named, tool)) : []),
    ...(flags.noMcp ? ["mcp__*"] : []),
  ];
  for (const [equivalent, tool] of EQUIVALENT_TOOLS) {
    const isDenied = matchesTool(denied, tool) || (allowed && !matchesTool(allowed, tool));
    if (isDenied && !named.includes(equivalent) && !active.includes(equivalent))
      denied.push(equivalent);
  }
  const loaded = flags.noExtensions ? [...registered, ...CHILD_ONLY_TOOLS] : undefined;
  return { allowed, denied, loaded };
}

/** The persona with the tools that it may have, and those that it lists and lost. Throws if none is left. */
export function withinBounds(persona: Persona, { allowed, denied, loaded }: Bounds) {
  if (!persona.tools) return { persona, lost: [] };
  // Of a pattern such as mcp__db__*, the part that is allowed stays.
  const partOf = (tool: string, list?: string[]) =>
    !list || matchesTool(list, tool) ? [tool] : list.filter((name) => matchesTool([tool], name));
  const keptOf = (tool: string) =>
    partOf(tool, allowed)
      .flatMap((name) => partOf(name, loaded))
      .filter((name) => !matchesTool(denied, name));

  const tools = persona.tools.flatMap(keptOf);
  const lost = persona.tools.filter((tool) => keptOf(tool).length === 0);
  if (tools.length === 0 && lost.length > 0) {
    throw new Error(
      `${persona.name} cannot run: the flags that Pi was started with deny all its tools (${lost.join(", ")}).`,
    );
  }
  return { persona: { ...persona, tools }, lost };
}
