// Trims a failed command's output to what a model needs: the failing tests, their messages, and the end.
import { stripVTControlCharacters } from "node:util";
import { maskSecrets } from "../../guard/masks/secrets.ts";

/** In characters. */
const ROOM = {
  all: 4000,
  lastLines: 500,
  summary: 500,
  headlines: 1500,
  details: 1500,
  end: 1500,
  line: 300,
};
const LINES_AFTER_FAILURE = 4;
/** How often the same long line is shown. */
const MOST_COPIES = 2;
const LONG_LINE = 25;
/** Of the later failures, only the names and the messages are shown. */
const MOST_IN_DETAIL = 4;

/** A line that names a failing test, as the common runners print it. */
export const FAILING_TEST =
  /^\s*((--- )?FAIL(ED)?\b|SUBFAIL|ERROR:? +\S+( \(|\.py)|not ok\b|[✗✘✕✖×](?! \d+ problem)|●(?! Console)|\d+\) \S|rspec \.|Failed \S+ \[|_{3,} \S.* _+$|\S+#test\w* ?[[:])|\bFAILED$/;
/** An assertion's or an exception's own words. */
const MESSAGE = /^E {2,}|^\s*[\w.:]*(Error|Exception)\b|\berror(\[\w+\]| \w+\d)?:|\bpanicked\b/;
export const FAILING =
  /\b(fail(s|ed|ure|ing)?|fatal|panic(ked)?|traceback|not ok|expected|assert\w*)\b|(error|exception)\b|^E {2,}/i;
/** A place in a file, as linters and compilers begin a line. */
export const PLACED = /^\s*\S+\.\w+[:(]\d+|^\s+\d+:\d+\s|^\s*--> \S+:\d+/;
/** A test that passed may have any word in its name. */
export const PASSING = /^\s*([✓✔√]|ok\b|(--- )?PASS\b|=== RUN)|\bPASSED\b|\.\.\. ok$/;
const WARNING = /warning\b|\bwarn\b|deprecat/i;

/** Jest and Vitest put one of these above what each test printed. */
const LOG_HEADING = /^std(out|err) \| |^\s*console\.(log|warn|error|info)$/;

/** The lines as a terminal would show them, with secrets masked. One that is only noise is `undefined`. */
export function linesOf(output: string): (string | undefined)[] {
  const lines = maskSecrets(stripVTControlCharacters(output)).trimEnd().split("\n").map(asShown);
  // Then the warnings may be what failed the check.
  if (!lines.some(isHeadline)) return lines;
  const seen = new Set<string>();
  let inSummary = false;
  let sourceLineFollows = false;
  return lines.map((line) => {
    // Pytest lists its warnings between the failures and the summary, with each test that raised one.
    if (/^=+ .* =+$|^\d+ (failed|passed)|^\[/.test(line))
      inSummary = /^=+ warnings summary/.test(line);
    const isSourceLine = sourceLineFollows && /^ {2}\S/.test(line);
    const kind = isWarning(line) && line.slice(line.search(/warn|deprecat/i)).replace(/\d+/g, "");
    const isRepeat = !!kind && seen.size === seen.add(kind).size;
    // Python prints the line of source under each warning.
    sourceLineFollows = isRepeat && /\wWarning: /.test(line);
    const isNoise =
      inSummary || isRepeat || isSourceLine || PASSING.test(line) || LOG_HEADING.test(line);
    return isNoise ? undefined : line;
  });
}

const isHeadline = (line: string): boolean => FAILING_TEST.test(line) || MESSAGE.test(line);

export const isWarning = (line: string): boolean =>
  WARNING.test(line) && !isHeadline(line) && !/\b(failed|error)\b/.test(line);

/** The lines in `first`, such as failures that are new, get their room before the others. */
export function excerpt(output: string, first: string[] = []): string {
  const lines = linesOf(output);
  const kept = new Set<number>();
  const copies = new Map<string, number>();
  let roomLeft = ROOM.all;
  /** Keeps these lines, in this order, while there is room. */
  const keep = (indexes: number[], most: number): void => {
    const floor = Math.max(0, roomLeft - most);
    for (const index of indexes) {
      const line = lines[index];
      if (line === undefined || kept.has(index) || (!line && !lines[index - 1])) continue;
      // Many tests may fail with one error.
      if (line.length > LONG_LINE && (copies.get(line) ?? 0) >= MOST_COPIES) continue;
      if (roomLeft - line.length <= floor) break;
      copies.set(line, (copies.get(line) ?? 0) + 1);
      roomLeft -= line.length + 1;
      kept.add(index);
    }
  };
  const all = [...lines.keys()];
  const where = (test: (line: string) => boolean) =>
    all
      .filter((index) => test(lines[index] ?? "") && !PASSING.test(lines[index] ?? ""))
      .slice(0, 500);
  const withDetail = (index: number) =>
    Array.from({ length: LINES_AFTER_FAILURE + 1 }, (_, offset) => index + offset).filter(
      (near) => !PASSING.test(lines[near] ?? "") && !isWarning(lines[near] ?? ""),
    );
  const wanted = new Set(first);
  const messages = where((line) => MESSAGE.test(line));
  const withMessage = (index: number) => [
    index,
    ...messages.filter((at) => at > index).slice(0, 1),
  ];
  const headlines = where(isHeadline);

  keep(all.slice(-4).toReversed(), ROOM.lastLines);
  keep(
    where((line) => /^FAILED \S+::/.test(line)),
    ROOM.summary,
  );
  keep([...where((line) => wanted.has(line)).flatMap(withMessage), ...headlines], ROOM.headlines);
  const others = where((line) => FAILING.test(line) && !isWarning(line) && !isHeadline(line));
  const places = where((line) => PLACED.test(line) && !isWarning(line));
  keep(
    [
      ...headlines.slice(0, MOST_IN_DETAIL).flatMap(withDetail),
      ...others.flatMap(withDetail),
      ...places,
    ],
    ROOM.details,
  );
  keep(all.toReversed(), ROOM.end);
  if (headlines.length === 0) keep(where(isWarning), ROOM.all);
  const isLoneBlank = (index: number) =>
    !lines[index] && !(kept.has(index - 1) && kept.has(index + 1));
  for (const index of [...kept].filter(isLoneBlank)) kept.delete(index);
  return [...kept]
    .sort((a, b) => a - b)
    .map((index) => (index === 0 || kept.has(index - 1) ? "" : "[…]\n") + lines[index])
    .join("\n");
}

/** A progress bar redraws its line after each carriage return. */
function asShown(line: string): string {
  const last = line.trimEnd().split("\r").at(-1) ?? "";
  const shown = last.slice(0, ROOM.line).replace(/(?!\t)\p{Cc}|\p{Cs}/gu, "");
  return last.length > ROOM.line ? `${shown}…` : shown;
}
