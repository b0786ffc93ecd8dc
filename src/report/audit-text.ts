import { type Report, STATUSES, type Status } from "../audit/finding.ts";
import { count, paint, printable, type Style, wrap } from "./style.ts";
import { drawTree } from "./tree.ts";

type File = Report["files"][number];

const STYLES: Record<Status, Style> = {
  built: "green",
  design: "yellow",
  broken: "red",
  missing: "red",
  stray: "magenta",
  unknown: "dim",
};

export function headline({ pi, modeReason }: Report): string {
  return pi
    ? `Live audit, in Pi ${pi} with a scripted model.`
    : `Static audit: the files were read, not run. ${modeReason}`;
}

export function tally({ summary }: Report): string {
  const parts = STATUSES.filter((status) => summary[status] > 0).map(
    (status) => `${summary[status]} ${status}`,
  );
  return parts.join(", ") || "No harness files";
}

export const placeOf = ({ path, line }: File): string => (line ? `${path}:${line}` : path);

export const needsWork = ({ files }: Report): File[] =>
  files.filter((file) => file.status !== "built");

export function rentLine({ rent, mode }: Report): string {
  const total = (key: "words" | "tokens") => rent.reduce((sum, file) => sum + file[key], 0);
  const uncounted = mode === "static" ? ", not counting tools" : "";
  return `Rent: ${count(total("words"), "word")}, about ${count(total("tokens"), "token")}, in every request${uncounted}`;
}

export function auditText(report: Report): string {
  const details = needsWork(report).map((file) =>
    [
      `${paint(STYLES[file.status], file.status)} ${paint("bold", printable(placeOf(file)))}`,
      wrap(printable(file.reason), "  "),
      ...(file.next ? [wrap(`Next: ${printable(file.next)}`, "  ")] : []),
    ].join("\n"),
  );
  const warnings = report.warnings.map(
    ({ code, message }) =>
      `${paint("yellow", "warning")} ${code}\n${wrap(printable(message), "  ")}`,
  );
  const rent = report.rent.map(
    ({ path, words, tokens }) =>
      `${String(words).padStart(7)} words ${String(tokens).padStart(6)} tokens  ${printable(path)}`,
  );
  return [
    printable(headline(report)),
    drawTree(report.files.map((file) => ({ path: file.path, note: noteOf(file) }))),
    rent.length > 0 && [rentLine(report), ...rent.map((line) => paint("dim", line))].join("\n"),
    ...warnings,
    ...details,
    paint("bold", tally(report)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function noteOf({ status, evidence, module, edited, blockedBy }: File): string {
  const about = [
    module,
    edited && "edited",
    blockedBy && `blocked by ${blockedBy.split("/").at(-1)}`,
  ]
    .filter(Boolean)
    .join(", ");
  return `${paint(STYLES[status], status.padEnd(7))} ${evidence.padEnd(6)} ${paint("dim", printable(about))}`;
}
