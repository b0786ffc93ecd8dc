// Which of a harness's files speak of the project, and what they name.

import { contextFiles } from "../../pi/resources.ts";
import { isOutside } from "../../shared/input/files.ts";
import { asRecord, strings } from "../../shared/narrow.ts";
import type { Kind } from "../codes.ts";
import { type Finding, isWorking } from "../finding.ts";
import { lineWith } from "../judgement.ts";
import { parseData } from "../read/data.ts";
import type { Harness } from "../read/harness.ts";
import { isBuiltOn } from "../read/program.ts";
import {
  type Mention,
  mentionsInProse,
  outputsIn,
  placed,
  type Reference,
  referencesIn,
} from "./references.ts";

const INSTRUCTIONS: Kind[] = ["conventions", "expertise", "persona", "chain"];
/** Skills and prompts are often written for any project, and then speak of docs/ or PLAN.md in general. */
const IN_ANY_PROJECT = /^[^*]*\/$|^[A-Z_]+\.md$/;
/** Wherever these are named, it is as a convention of the tools. */
const BY_CONVENTION =
  /^(\.(pi|agents|claude)\/\w+\/?|(yarn|bun|poetry|uv)\.lockb?|pnpm-lock\.yaml|package-lock\.json)$/;

/** The project's own Markdown that reaches the model. */
export function instructionsIn(
  { files, global, isIgnored }: Harness,
  findings: Finding[],
): string[] {
  const listed = findings.filter(
    (finding) => isWorking(finding) && [...INSTRUCTIONS, "skill", "prompt"].includes(finding.kind),
  );
  return [...contextFiles(files, global.folder), ...listed.map(({ path }) => path)].filter(
    (file) => !isOutside(file) && !isIgnored(file) && /\.md$/i.test(file),
  );
}

export function mentionsIn(harness: Harness, findings: Finding[]): Mention[] {
  const { files, programs, global, isIgnored } = harness;
  const working = findings.filter(isWorking);
  const ofKind = (kinds: Kind[]) =>
    working.filter(({ kind }) => kinds.includes(kind)).map((finding) => finding.path);
  const context = contextFiles(files, global.folder).filter((file) => !isOutside(file));
  // In other code, an old path is as often a fallback as a mistake.
  const withTools = programs
    .filter((program) => isBuiltOn(program, "tools"))
    .map(({ entry }) => entry);

  const textOf = (file: string) => files.text(file) ?? "";
  const made = new Set(instructionsIn(harness, findings).map(textOf).flatMap(outputsIn));
  const inProse = (file: string) =>
    mentionsInProse(file, textOf(file)).filter(
      ({ name }) => !made.has(name) && !BY_CONVENTION.test(name),
    );
  return [
    ...[...context, ...ofKind(INSTRUCTIONS)].flatMap(inProse),
    ...ofKind(["skill", "prompt"])
      .flatMap(inProse)
      .filter(({ name }) => !IN_ANY_PROJECT.test(name)),
    ...withTools.flatMap((file) => placed(file, referencesIn(onlyStrings(textOf(file))), ["."])),
    ...ofKind(["rules"]).flatMap((file) => placed(file, guardedPaths(file, textOf(file)), ["."])),
  ].filter(({ file }) => !isIgnored(file) && !/\/(CHANGE|HISTORY)\w*\.md$/.test(file));
}

/** The string literals of a script, each on its own line, less the code in `${…}`. */
function onlyStrings(code: string): string {
  return code
    .split("\n")
    .map((line) =>
      /^\s*(\/\/|\/?\*|import\b)/.test(line) ? [] : (line.match(/(["'`]).*?\1/g) ?? []),
    )
    .map((literals) => literals.join(" ").replace(/["'`], ?["'`]|["'`] ["'`]/g, " "))
    .join("\n")
    .replace(/\$\{.*?\}/g, "$");
}

/** A secret ought to be gone, and what is disposable may be. */
function guardedPaths(file: string, text: string): Reference[] {
  const rules = asRecord(parseData(file, text).value);
  return ["readOnlyPaths", "addOnlyPaths", "noDeletePaths", "zeroAccessPaths"]
    .flatMap((key) =>
      strings(rules[key]).filter(
        (glob) => key !== "zeroAccessPaths" || /^[^*]*\w\/[^*]*(\*\*)?$/.test(glob),
      ),
    )
    .map((glob) => ({ name: glob.replace(/[^/]*[*?{[].*/, ""), line: lineWith(text, glob) ?? 1 }))
    .filter(({ name }) => /^[\w.]/.test(name));
}
