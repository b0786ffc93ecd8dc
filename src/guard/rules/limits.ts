// How large and how costly rules may be. They may be a stranger's, and every tool call waits for them.
import { attempt } from "../../shared/disk.ts";
import { EVERYTHING } from "./fail-closed.ts";
import { expandBraces, globRegExp } from "./glob.ts";
import {
  isExceptionLine,
  type PathKey,
  type PathLists,
  pathLists,
  type RulesMistake,
} from "./rules-format.ts";

export const MOST_RULES_BYTES = 200_000;
/** Paths and patterns together, once braces are expanded. */
export const MOST_GLOBS = 2000;
/** The YAML parser slows by the square of a line's length. */
const LONGEST_LINE = 10_000;
const LONGEST_CHOICE = 500;
/** Matching slows by a power of the path's length for each wildcard that can end in more than one place. */
const MOST_STARS = 4;

export const TOO_MANY_GLOBS = {
  reason: `The rules may hold ${MOST_GLOBS} paths and patterns, counting each choice in braces, and this is past that.`,
  fix: "Name folders, or use wildcards.",
};

export const tooLarge = (bytes: number): RulesMistake => ({
  line: 1,
  reason: `It is larger than ${bytes / 1000} kB.`,
  fix: "Shorten it: name folders, or use wildcards.",
});

/** Why a text is not even given to the YAML parser. */
export function tooLargeToParse(text: string): RulesMistake | undefined {
  if (Buffer.byteLength(text) > MOST_RULES_BYTES) return tooLarge(MOST_RULES_BYTES);
  const line = text.split("\n").findIndex(({ length }) => length > LONGEST_LINE) + 1;
  const reason = `This line is longer than ${LONGEST_LINE} characters.`;
  return line > 0 ? { line, reason, fix: "Give each entry a line of its own." } : undefined;
}

/** The first glob that breaks a limit. */
interface Excess {
  key: PathKey;
  glob: string;
  reason: string;
  fix: string;
}

/**
 * Simplifies the lists until they are cheap to match, without opening any closed path. `taken` is how much of the limit
 * is already used.
 */
export function withinLimits(
  given: PathLists,
  taken: number,
): { lists: PathLists; excess?: Excess } {
  let excess: Excess | undefined;
  let count = taken;
  const lists = pathLists((key) => {
    const kept: string[] = [];
    for (const glob of given[key]) {
      count += globWeight(glob);
      if (count > MOST_GLOBS) {
        excess ??= { key, glob, ...TOO_MANY_GLOBS };
        return key === "zeroAccessPaths" ? EVERYTHING : kept;
      }
      if (isCheapGlob(glob)) kept.push(glob);
      else {
        const reason = `${glob.slice(0, 80)} is too costly to match.`;
        excess ??= { key, glob, reason, fix: "Simplify it." };
        if (!isExceptionLine(glob) && key !== "disposablePaths")
          kept.push(...choicesOf(glob).map(broader));
      }
    }
    return kept;
  });
  return { lists, excess };
}

/** None if it is too long, or has too many. */
const choicesOf = (glob: string): string[] =>
  (glob.length < LONGEST_LINE - 100 && attempt(() => expandBraces(glob))) || [];

/** What it counts towards the limit. A very long path costs as much as several. */
export const globWeight = (glob: string): number =>
  choicesOf(glob).reduce((sum, { length }) => sum + 1 + Math.floor(length / 150), 0) || Infinity;

export const isCheapGlob = (glob: string): boolean => choicesOf(glob).every(isQuickToMatch);

function isQuickToMatch(glob: string): boolean {
  if (glob.length > LONGEST_CHOICE) return false;
  const names = glob
    .replace(/\\./gs, "_")
    .replace(/\/\*\*$/, "")
    .split("/");
  const stars = names.map((name) => name.match(/\*\*?/g)?.length ?? 0);
  // The last `*` of a name can only end where the name does.
  const loose = stars.reduce(
    (sum, count, at) => sum + (names[at]?.includes("**") ? count : Math.max(count - 1, 0)),
    0,
  );
  if (Math.max(loose, ...stars) > MOST_STARS) return false;
  return !glob.includes("[") || !!attempt(() => globRegExp(glob));
}

/** Its plain start and end, with anything between them. */
function broader(glob: string): string {
  const parts = glob.split(/[*?[\]\\]/);
  const [start = "", end = ""] = [parts[0]?.slice(0, 100), parts.at(-1)?.slice(-100)];
  return `${start}${glob.includes("/") ? "**" : "*"}${end}`;
}
