import { diffIndices } from "node-diff3";
import { keyOf, type Piece, print } from "./piece.ts";

/** What one side made of a list. */
export interface Changes {
  /** For each piece of the base: its new version, the pieces that took its place, or none. */
  became: Piece[][];
  /** What was added before each piece of the base, and after the last. */
  added: Piece[][];
}

/** The share of their words that two pieces need in common to be versions of each other. */
const ALIKE = 0.5;

export function align(base: Piece[], side: Piece[]): Changes {
  const became: Piece[][] = [];
  const added: Piece[][] = [[], ...base.map(() => [])];

  function pairUp(old: Piece[], fresh: Piece[]): void {
    const pair = mostAlike(old, fresh);
    if (pair) {
      const [from, to] = pair;
      pairUp(old.slice(0, from), fresh.slice(0, to));
      became.push(fresh.slice(to, to + 1));
      pairUp(old.slice(from + 1), fresh.slice(to + 1));
    } else if (old.length === 0) added[became.length]?.push(...fresh);
    else if (old.length === fresh.length) became.push(...fresh.map((piece) => [piece]));
    else became.push(fresh, ...old.slice(1).map(() => []));
  }

  let at = 0;
  const keepUntil = (end: number) => {
    while (became.length < end) became.push(side.slice(at, ++at));
  };
  for (const { buffer1, buffer2 } of diffIndices(base.map(keyOf), side.map(keyOf))) {
    const [[from, removed], [to, inserted]] = [buffer1, buffer2];
    keepUntil(from);
    pairUp(base.slice(from, from + removed), side.slice(to, to + inserted));
    at = to + inserted;
  }
  keepUntil(base.length);
  return { became, added };
}

function mostAlike(old: Piece[], fresh: Piece[]): [number, number] | undefined {
  const wordsOf = (piece: Piece) => new Set(print(piece).match(/[\p{L}\d]+/gu));
  const freshWords = fresh.map(wordsOf);
  let best: [number, number] | undefined;
  let highest = ALIKE;
  for (const [from, piece] of old.entries()) {
    const words = [...wordsOf(piece)];
    for (const [to, others] of freshWords.entries()) {
      const shared = words.filter((word) => others.has(word)).length;
      const isNamesake = piece.name !== undefined && piece.name === fresh[to]?.name;
      const score = isNamesake ? 1 : (2 * shared) / (words.length + others.size);
      if (score > highest) [highest, best] = [score, [from, to]];
    }
  }
  return best;
}
