// What holds while the rules are broken. A typo must not open anything.
import { DEFAULT_CLOSED } from "./default-closed.ts";
import { isExceptionLine, pathLists, patternKey, RULES_FILE, type Rules } from "./rules-format.ts";

/** For rules that cannot be made out. The model may still read them, to tell the user what is wrong. */
export const EVERYTHING = ["/", "~/", "./", "!/dev/", `!./${RULES_FILE}`];

/** The union of these lists of globs. An exception is kept only from the first list, and only if no other list contradicts it. */
export function tightest(first: string[], ...others: string[][]): string[] {
  return others.reduce((list, other) => {
    if (list.length === 0) return other;
    const places = new Map(other.map((glob, at) => [glob, at]));
    // The last index in `other` of the globs seen so far. An exception is kept only if `other` also has it after those globs.
    let lowest = -1;
    const kept = list.filter((glob) => {
      const place = places.get(glob) ?? -1;
      if (isExceptionLine(glob)) return place >= lowest;
      lowest = Math.max(lowest, place);
      return true;
    });
    const known = new Set(kept);
    return [
      ...kept,
      ...[...places.keys()].filter((one) => !isExceptionLine(one) && !known.has(one)),
    ];
  }, first);
}

/** Broken rules, with the default closed paths and all that the `earlier` ones guarded. */
export function failedClosed(broken: Rules, ...earlier: Rules[]): Rules {
  const all = [broken, ...earlier];
  const lists = pathLists((key) => {
    // This list loosens the guard, so it is not merged with the earlier ones.
    if (key === "disposablePaths") return broken[key];
    const isDefaulted = key === "zeroAccessPaths" && !broken[key].includes("/");
    return tightest(isDefaulted ? DEFAULT_CLOSED : [], ...all.map((rules) => rules[key]));
  });
  const patterns = all.flatMap(({ bashToolPatterns }) => bashToolPatterns);
  const distinct = new Map(patterns.map((one) => [patternKey(one), one]));
  return {
    ...broken,
    ...lists,
    askBefore: [...new Set(all.flatMap(({ askBefore }) => askBefore))],
    habits: [...new Set(all.flatMap(({ habits }) => habits))],
    bashToolPatterns: [...distinct.values()],
  };
}
