import { closest, distance } from "fastest-levenshtein";

/** The sentence that follows "x is not a …": the nearest known word, or all of them when none is near. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return "Remove it.";
  const lower = known.map((name) => name.toLowerCase());
  const typed = word.toLowerCase().slice(0, 100);
  const nearest = closest(typed, lower);
  const near = distance(typed, nearest) <= Math.max(2, typed.length / 3);
  return near ? `Did you mean ${known[lower.indexOf(nearest)]}?` : `Use one of: ${known.join(", ")}.`;
}
