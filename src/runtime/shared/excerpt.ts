// Trims a failed command's output to what a model needs: the lines that report failures, and the end.
import { stripVTControlCharacters } from "node:util";
import { maskSecrets } from "../../guard/masks/secrets.ts";

/** In characters. */
const ROOM = { failures: 2500, end: 1500, line: 300 };
const LINES_AFTER_FAILURE = 4;

const FAILING =
  /\b(fail(s|ed|ure|ing)?|fatal|panic(ked)?|traceback|not ok|expected|assert\w*)\b|(error|exception)\b|^\s*[✗✘✕✖×●]|^E {2,}/i;
/** A place in a file, as linters and compilers begin a line. They print warnings so too, so these come second. */
const PLACED = /^\s*\S+\.\w+[:(]\d+/;
/** A test that passed may have any word in its name. */
const PASSING = /^\s*([✓✔√]|ok\b|(--- )?PASS\b|=== RUN)|\bPASSED\b|\.\.\. ok$/;

export function excerpt(output: string): string {
  const lines = maskSecrets(stripVTControlCharacters(output)).trimEnd().split("\n").map(asShown);
  const kept = new Set<number>();
  /** Keeps these lines, in this order, while there is room. Gives the room that is left. */
  const keep = (indexes: number[], room: number): number => {
    for (const index of indexes) {
      const line = lines[index];
      if (line === undefined || kept.has(index)) continue;
      if (line.length >= room) break;
      room -= line.length + 1;
      kept.add(index);
    }
    return room;
  };
  const all = [...lines.keys()];
  const reports = (pattern: RegExp) =>
    all.filter((index) => pattern.test(lines[index] ?? "") && !PASSING.test(lines[index] ?? ""));
  const withDetail = (index: number) =>
    Array.from({ length: LINES_AFTER_FAILURE + 1 }, (_, offset) => index + offset).filter(
      (near) => !PASSING.test(lines[near] ?? ""),
    );

  keep(all.toReversed(), ROOM.end);
  const failures = reports(FAILING).slice(0, 200).flatMap(withDetail);
  keep(reports(PLACED), keep(failures, ROOM.failures));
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
