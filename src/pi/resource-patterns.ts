// The entries of Pi's settings that choose among files, and add none.
import path from "node:path";
import { slashed } from "../shared/disk.ts";
import { picomatch } from "../shared/input/parsers.ts";

/** `!glob` and `-path` turn a file off, and `+path` overrules a glob. */
export const isFilter = (entry: string): boolean => /^[!+-]/.test(entry);

/** A bare glob keeps only what it matches, of the files that other entries name. */
export const isPattern = (entry: string): boolean => isFilter(entry) || /[*?]/.test(entry);

/** The entry that turns a file off, if one does. Entries are relative to the folder `base`. */
export function whatTurnsOff(file: string, patterns: string[], base: string): string | undefined {
  if (patterns.length === 0) return undefined;
  const places = path.basename(file) === "SKILL.md" ? [file, path.dirname(file)] : [file];
  const paths = places.flatMap((place) => [path.relative(base, place), place]).map(slashed);
  const forms = [...paths, ...places.map((place) => path.basename(place))];
  const matches = (glob: string) =>
    glob !== "" && !glob.startsWith("./") && forms.some((form) => picomatch().isMatch(form, glob));
  const isExactly = (place: string) => paths.includes(place.replace(/^\.\//, ""));
  const marked = (mark: string, test: (rest: string) => boolean) =>
    patterns.find((entry) => entry[0] === mark && test(entry.slice(1)));

  const globs = patterns.filter((entry) => !isFilter(entry));
  const unmatched = globs.some(matches) ? undefined : globs[0];
  const byGlob = unmatched ?? marked("!", matches);
  return marked("-", isExactly) ?? (marked("+", isExactly) ? undefined : byGlob);
}
