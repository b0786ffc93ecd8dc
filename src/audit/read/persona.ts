// Judges a persona, as strictly as the extension that reads it.

import path from "node:path";
import { Mistake } from "../../runtime/team/mistake.ts";
import { frontmatterFirst } from "../../runtime/team/persona-file.ts";
import { type Persona, toPersona } from "../../runtime/team/personas.ts";
import { frontmatter, syntaxError } from "../../shared/input/syntax.ts";
import {
  built,
  type Judgement,
  lineWith,
  placeholderIn,
  refused,
  unparsable,
} from "../judgement.ts";
import { yamlOrNone } from "./data.ts";
import type { Harness } from "./harness.ts";
import { hasOurTeam, readersOf } from "./harness.ts";
import { toolFaults } from "./persona-tools.ts";
import { parsesYaml } from "./program.ts";
import { keysOf, unclosed, unwritten } from "./prose.ts";
import { whyUnfit } from "./team.ts";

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
  const flaw = syntaxError(".md", text);
  if (flaw && (isOurs || readersOf(file, harness).some(parsesYaml))) return unparsable(flaw);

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
  return (
    unclosed(text) ??
    toolFaults(file, text, tools, isOurs, harness) ??
    placeholderIn(source) ??
    unwritten(isOurs ? text : source, "Write its instructions below the frontmatter.") ??
    (persona && whyUnfit(file, persona, harness)) ??
    built("It has instructions.")
  );
}
