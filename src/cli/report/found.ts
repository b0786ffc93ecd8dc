// What the detectors found, each with where it came from.
import type { Found } from "../../generate/detect/found.ts";
import { ANSWERS } from "../../shared/paths.ts";
import { linesOf, paint, printable } from "./style.ts";

/** In the order that they are shown. */
const LABELS: Record<string, string> = {
  "stack.language": "Language",
  "stack.framework": "Framework",
  "stack.packageManager": "Packages",
  "commands.test": "Test",
  "commands.lint": "Lint",
  "commands.typecheck": "Typecheck",
  "commands.format": "Format",
  "commands.build": "Build",
  "chores.oneTest": "One test",
  "chores.migration": "Migration",
  "chores.generate": "Generate",
  conventionFiles: "Guide",
  conventions: "Convention",
  leads: "Lead",
  "guard.noDelete": "Never delete",
  "guard.addOnly": "Only add to",
  "guard.readOnly": "Never change",
  "guard.noAccess": "Never even read",
  "guard.denyCommands": "Never run",
  "guard.askCommands": "Ask before",
  "guard.askBefore": "Ask before",
};

const MOST_OF_A_KEY = 6;
/** A longer value is shown whole, and pushes its own source to the right or down. */
const VALUE_COLUMN = 34;

export const NO_TEST = `No test command was found. Add one to ${ANSWERS}, as \`commands: { test: make test }\`,\nthen run \`npx create-harness update\`.`;

export const isForGuard = ({ key }: Found): boolean => key.startsWith("guard.");

export const labelOf = (key: string): string => LABELS[key] ?? key;

function cellsOf({ key, value, source, owns: [first, ...more] = [] }: Found): string[] {
  if (key.startsWith("guard.") && value.startsWith("!")) {
    const label = key === "guard.noAccess" ? "May be read" : "  except";
    return [label, value.slice(1), value.length > VALUE_COLUMN ? "" : source];
  }
  const owned = first ? `: ${first}${more.length > 0 ? ` +${more.length}` : ""}` : "";
  return [labelOf(key), value + owned, source === value ? "" : source];
}

/** What stands before a row in the interview: its frame and an indent. */
const MARGIN = 6;
const NARROWEST = 20;

/** Piped output is not broken. */
export const roomForRow = (margin = MARGIN): number =>
  process.stdout.isTTY ? process.stdout.columns - margin : Infinity;

/** Between the parts of a chain or a list where it can, and else between words. */
function broken(text: string, joint: RegExp, width: number): string[] {
  if (text.length <= width) return [text];
  return text.split(joint).flatMap((part) => linesOf(part, Math.max(width, NARROWEST)));
}

/** A row for each, in the order given: what it is, its value and its source. One that is too long takes several lines. */
export function foundLines(found: Found[], room = roomForRow()): string[] {
  const rows = found.map((one) => cellsOf(one).map(printable));
  const widthOf = (column: number) =>
    Math.max(
      0,
      ...rows.map((row) => row[column]?.length ?? 0).filter((width) => width <= VALUE_COLUMN),
    );
  const [labels, values] = [widthOf(0), widthOf(1)];
  const width = room - labels - 2;
  return rows.map(([label = "", value = "", source = ""]) => {
    const padded = value.padEnd(values);
    const lines =
      source && `${padded}  ${source}`.length <= width
        ? [`${padded}  ${paint("dim", source)}`]
        : [
            ...broken(value, / (?=&& \(cd )|(?<=\)) (?=&& )/, width),
            ...(source ? broken(`from ${source}`, /(?<=,) /, width) : []).map((line) =>
              paint("dim", line),
            ),
          ];
    return `${label.padEnd(labels)}  ${lines.join(`\n${" ".repeat(labels + 2)}`)}`;
  });
}

/** Empty if nothing was found. Past `most` of one key, the rest are counted. */
export function foundText(found: Found[], heading = "Found", most = MOST_OF_A_KEY): string {
  if (found.length === 0) return "";
  const keys = new Set([...Object.keys(LABELS), ...found.map(({ key }) => key)]);
  const shown = [...keys].flatMap((key) => {
    const all = found.filter((one) => one.key === key);
    if (all.length <= most + 1) return all;
    return [...all.slice(0, most), { key, value: `and ${all.length - most} more`, source: "" }];
  });
  return [`${heading}:`, ...foundLines(shown).map((row) => row.replace(/^/gm, "  "))].join("\n");
}
