// The paths, scripts and targets that a text names.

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

/** A line that tells of what is gone names it on purpose. */
const TELLS_OF_THE_PAST =
  /\b(absent|not exist|removed|deleted|renamed|replaced|retired|dropped|former(ly)?|no longer|used to|previously|(is|are) gone|(was|were|has been) moved|moved from|re-?(create|introduce|add))\b/i;

/** A path that the reader is told to make is not expected to be there. */
const TO_BE_MADE =
  /\b(touch|mkdir( -p)?|(create|generate)s?|(save|persist|output)s?( \w+){0,3} (to|in|as)) +[`"']?[\w.][^\s`"']*/gi;

export function referencesIn(text: string): Reference[] {
  return text.split("\n").flatMap((whole, index): Reference[] => {
    const row = whole
      .slice(0, LONGEST_LINE)
      .replace(/\b[a-z]+:\/\/\S+/g, "")
      .replace(TO_BE_MADE, "");
    const line = index + 1;
    if (TELLS_OF_THE_PAST.test(row.replace(/`.*?`|\S*[/_]\S*|\w+\.\w+/g, ""))) return [];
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
