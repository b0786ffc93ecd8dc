import { closest, distance } from "fastest-levenshtein";

/** The known word that is at most `edits` away, in any letter case. */
export function nearest(word: string, known: readonly string[], edits: number): string | undefined {
  const lower = known.map((name) => name.toLowerCase());
  const typed = word.toLowerCase().slice(0, 100);
  const letters = (text: string) => [...text].sort().join("");
  // Two letters swapped are one slip of the hand, but two edits.
  const found = lower.find(
    (name) => letters(name) === letters(typed) && distance(typed, name) <= 2,
  );
  const candidate = found ?? closest(typed, lower) ?? "";
  return found || distance(typed, candidate) <= edits ? known[lower.indexOf(candidate)] : undefined;
}

/** The sentence that follows "x is not a …": the nearest known word, or all of them when none is near. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return "Remove it.";
  const meant = nearest(word, known, Math.max(2, word.length / 3));
  return meant ? `Did you mean ${meant}?` : `Use one of: ${known.join(", ")}.`;
}
