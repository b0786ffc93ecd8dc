// The paths, scripts and targets that a text names.
import path from "node:path";
import { isOutside } from "../../shared/input/files.ts";
import { withoutAsides } from "./asides.ts";

export type Runner = "script" | "make" | "just";

export interface Reference {
  /** A path as it is written, or the name of a task. */
  name: string;
  /** Absent for a path. */
  runner?: Runner;
  line: number;
}

export interface Mention extends Reference {
  file: string;
  /** Where a path may lead: from the root, or from the file. */
  places: string[];
}

const LONGEST_LINE = 2000;
const PATH = /(?<![\p{L}\p{N}_/:.~$}>*-])[\p{L}\p{N}_.][\p{L}\p{N}_.+/*@-]*/gu;
const QUOTED = /(?<=`)[\p{L}\p{N}_.][\p{L}\p{N}_./ ()[\]-]*(?=`)/gu;
const TASK =
  /(?<![\w./-])(npm|pnpm|yarn|bun|make|just) +(?:(?:run|run-script|-s|--silent|-j\d*) +)*([\w][\w:.-]*\w|\w)/g;

/** From a word that makes a file, to the end of its clause. */
const MAKING =
  /(\b(touch|mkdir|(creat|generat|produc)(e|es|ed|ing)|sav(e|es|ed)|persist(s|ed)?|outputs?|writ(e|es|ten)|append(s|ed)?|scaffold)\b| >>? |\bcopy .* (in)?to )(?:(?!\b(read|see|run|using|from|with|by|per)\b)[^.;]|\.(?=\S)){0,160}/gi;

const pathsIn = (row: string): string[] =>
  [...(row.match(PATH) ?? []), ...(row.match(QUOTED) ?? [])]
    .map((name) => name.replace(/[.-]+$/, "").replace(/(?<=\/)[^/]*\*.*/, ""))
    .filter(
      (name) =>
        !name.includes("*") && /\w.*\/|[\w-]\.[A-Za-z]\w{0,9}$|^(Make|Docker|just)file$/.test(name),
    );

/** The paths that the reader is told to make, and that are therefore not expected to be there. */
export const outputsIn = (text: string): string[] =>
  text
    .split("\n")
    .flatMap((row) =>
      (row.slice(0, LONGEST_LINE).match(MAKING) ?? []).flatMap((clause) =>
        pathsIn(clause).slice(0, 1),
      ),
    );

export function referencesIn(text: string): Reference[] {
  const rows = text.split("\n").map((row) => row.slice(0, LONGEST_LINE));
  const made = new Set(outputsIn(text));
  return withoutAsides(rows).flatMap((whole, index): Reference[] => {
    const row = whole.replace(/\b[a-z]+:\/\/\S+/g, "");
    const line = index + 1;
    const paths = pathsIn(row).filter((name) => !made.has(name));
    const tasks = [...row.matchAll(TASK)].map(([, program, name = ""]): Reference => {
      const runner = program === "make" || program === "just" ? program : "script";
      return { name, runner, line };
    });
    return [...[...new Set(paths)].map((name) => ({ name, line })), ...tasks];
  });
}

export const mentionsInProse = (file: string, text: string): Mention[] =>
  placed(file, referencesIn(text), [".", path.posix.dirname(file)]);

/** A path may start at any of these folders. One that leaves the project from all of them is left out. */
export function placed(file: string, references: Reference[], folders: string[]): Mention[] {
  return references.flatMap((reference): Mention[] => {
    if (reference.runner) return [{ ...reference, file, places: [] }];
    const places = folders
      .map((folder) => path.posix.join(folder, reference.name).replace(/\/$/, ""))
      .filter((place) => !isOutside(place));
    return places.length > 0 ? [{ ...reference, file, places }] : [];
  });
}
