// The paths, scripts and targets that a text names.
import { rowsAboutThePast } from "./past.ts";

export type Runner = "script" | "make" | "just";

export interface Reference {
  /** A path as it is written, or the name of a task. */
  name: string;
  /** Absent for a path. */
  runner?: Runner;
  line: number;
}

const LONGEST_LINE = 2000;
const PATH = /(?<![\p{L}\p{N}_/:.~$}>*-])[\p{L}\p{N}_.][\p{L}\p{N}_.+/*@-]*/gu;
const QUOTED = /(?<=`)[\p{L}\p{N}_.][\p{L}\p{N}_./ ()[\]-]*(?=`)/gu;
const TASK =
  /(?<![\w./-])(npm|pnpm|yarn|bun|make|just) +(?:(?:run|run-script|-s|--silent|-j\d*) +)*([\w][\w:.-]*\w|\w)/g;

/** A path that the reader is told to make is not expected to be there. */
const TO_BE_MADE =
  /\b(touch|mkdir( -p)?|(create|generate)s?|(save|persist|output)s?( \w+){0,3} (to|in|as)) +[`"']?[\w.][^\s`"']*/gi;

export function referencesIn(text: string): Reference[] {
  const rows = text.split("\n").map((row) => row.slice(0, LONGEST_LINE));
  const past = rowsAboutThePast(rows);
  return rows.flatMap((whole, index): Reference[] => {
    if (past.has(index)) return [];
    const row = whole.replace(/\b[a-z]+:\/\/\S+/g, "").replace(TO_BE_MADE, "");
    const line = index + 1;
    const paths = [...(row.match(PATH) ?? []), ...(row.match(QUOTED) ?? [])]
      .map((name) => name.replace(/[.-]+$/, "").replace(/(?<=\/)[^/]*\*.*/, ""))
      .filter(
        (name) =>
          !name.includes("*") &&
          /\w.*\/|[\w-]\.[A-Za-z]\w{0,9}$|^(Make|Docker|just)file$/.test(name),
      );
    const tasks = [...row.matchAll(TASK)].map(([, program, name = ""]): Reference => {
      const runner = program === "make" || program === "just" ? program : "script";
      return { name, runner, line };
    });
    return [...[...new Set(paths)].map((name) => ({ name, line })), ...tasks];
  });
}
