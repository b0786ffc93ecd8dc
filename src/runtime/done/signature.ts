// What fails in a check's output, in a form that stays the same from one run to the next.
import { createHash } from "node:crypto";
import { FAILING, FAILING_TEST, isWarning, linesOf, PASSING, PLACED } from "../shared/excerpt.ts";

/** How often each kind of line stands in the output, by a hash of it. */
export type Signature = Record<string, number>;

export interface Sign {
  key: string;
  /** As it was printed. Empty for one of the failures that a summary only counts. */
  line: string;
}

const MOST_COUNTED = 10_000;
const COUNT =
  /\b(\d+) (?:failed|failing|failures?|errors?)\b|\b(?:failures|errors|failed|fail)[=: ] ?(\d+)/gi;
const TOTALS =
  /\b\d+ (passed|passing|failed|failing|errors?|tests?|problems?)\b|\bTests run:|^[#ℹ] fail /;

export function signsIn(output: string): Sign[] {
  const all = linesOf(output).flatMap((line) => (line?.trim() && !PASSING.test(line) ? line : []));
  const isTotal = (line: string) =>
    /^FAILED \(/.test(line) || (TOTALS.test(line) && !FAILING_TEST.test(line));
  const lines = all.slice(0, -1).filter((line) => !isTotal(line));
  const failing = failingAmong(lines);
  const counted = all
    .filter(isTotal)
    .flatMap((line) => [...line.matchAll(COUNT)])
    .reduce((sum, [, before, after]) => sum + Number(before ?? after), 0);
  return [
    // The last line says how the command ended.
    ...[...failing, ...all.slice(-1)].map((line) => ({
      key: keyOf(line),
      line,
    })),
    ...Array.from({ length: Math.min(counted, MOST_COUNTED) }, () => ({
      key: "counted",
      line: "",
    })),
  ];
}

/** The failing tests and places. An output that names neither is known by all its lines. */
function failingAmong(lines: string[]): string[] {
  if (lines.some((line) => FAILING_TEST.test(line)))
    return lines.filter(
      (line) => FAILING_TEST.test(line) || (PLACED.test(line) && !isWarning(line)),
    );
  if (lines.some((line) => PLACED.test(line)))
    return lines.filter((line) => FAILING.test(line) || PLACED.test(line));
  return lines;
}

/** Leaves out what differs between two runs of one failure: times, line numbers, addresses and temporary names. */
function keyOf(line: string): string {
  // In a test's name, a number tells it from another.
  const numbers = FAILING_TEST.test(line) ? /^\W*(not ok )?\d+|(?<=\w:)\d+/g : /(?<!\w)\d+/g;
  const steady = line
    .replace(/^(\s*(?:FAILED|ERROR) \S+::.*?) - .*/, "$1")
    .replace(
      /\b0x[\da-f]+|\b[\da-f]{7,}(-[\da-f]+)*\b|\/(tmp|T)\/[^\s/]+|\b[\d.]+ ?[mµn]?s\b|[-_=]{3,}/gi,
      "",
    )
    .replace(numbers, "")
    // Some runners give a time only when a test is slow.
    .replace(/\(\)|\[\]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return createHash("sha1").update(steady).digest("base64url").slice(0, 10);
}

export function signatureOf(signs: Sign[]): Signature {
  const signature: Signature = {};
  for (const { key } of signs) signature[key] = (signature[key] ?? 0) + 1;
  return signature;
}

/** Splits the signs into those that an earlier failure had too, and the others. */
export function compare(signs: Sign[], earlier: Signature): { old: Sign[]; fresh: Sign[] } {
  const left = { ...earlier };
  const isOld = signs.map(({ key }) => {
    left[key] = (left[key] ?? 0) - 1;
    return left[key] >= 0;
  });
  return { old: signs.filter((_, at) => isOld[at]), fresh: signs.filter((_, at) => !isOld[at]) };
}
