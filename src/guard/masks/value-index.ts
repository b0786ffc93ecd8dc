// Finds any number of values in one pass over a text.

import { SHORTEST_SECRET } from "./ordinary.ts";
import type { Span } from "./secrets.ts";
import type { ClosedValue } from "./spellings.ts";

const HASH_BITS = 20;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Each step shifts by 4 bits, so only the last 8 characters count: the length of the shortest value. */
const rolled = (hash: number, code: number): number => ((hash << 4) + code) | 0;
const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - HASH_BITS);

/** An escaped line break, or a flag such as mysql's `-p`, is no start of a word. */
function isInsideWord(text: string, start: number, end: number): boolean {
  const before = /[\\-]/.test(text[start - 2] ?? "") ? "" : (text[start - 1] ?? "");
  return WORD_CHARACTER.test(before + (text[end] ?? ""));
}

export class ValueIndex {
  readonly masks = new Set<string>();
  private readonly values = new Map<string, ClosedValue>();
  /** By the hash of a value's start: whether there is one, and the lengths of those that there are. */
  private readonly starts = new Uint8Array(2 ** HASH_BITS);
  private readonly lengths = new Map<number, Set<number>>();

  constructor(values: Iterable<ClosedValue>) {
    this.add(values);
  }

  /** Of two masks for one value, the first holds, unless only the second is sure. */
  add(values: Iterable<ClosedValue>): void {
    for (const one of values) {
      const earlier = this.values.get(one.value);
      this.masks.add(one.mask);
      if (earlier && (earlier.isSurelySecret || !one.isSurelySecret)) continue;
      this.values.set(one.value, one);
      let hash = 0;
      for (let at = 0; at < SHORTEST_SECRET; at++) hash = rolled(hash, one.value.charCodeAt(at));
      const slot = slotOf(hash);
      this.starts[slot] = 1;
      this.lengths.set(slot, (this.lengths.get(slot) ?? new Set<number>()).add(one.value.length));
    }
  }

  find(text: string): (Span & ClosedValue)[] {
    const found: (Span & ClosedValue)[] = [];
    const { starts } = this;
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      const slot = slotOf(hash);
      if (starts[slot] === 0 || at < SHORTEST_SECRET - 1) continue;
      const start = at - SHORTEST_SECRET + 1;
      for (const length of this.lengths.get(slot) ?? []) {
        const end = start + length;
        const one = end <= text.length && this.values.get(text.slice(start, end));
        if (!one || (one.isWords && isInsideWord(text, start, end))) continue;
        let last = end;
        while (one.startOf && last < text.length && text[last] === one.startOf[last - start])
          last++;
        found.push({ ...one, start, end: last, value: text.slice(start, last) });
      }
    }
    return found;
  }
}
