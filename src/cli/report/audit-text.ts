// The report on a terminal: the problems first, then the files, then what they cost.
import { STATUSES, type Status } from "../../audit/codes.ts";
import type { Report } from "../../audit/finding.ts";
import { groupBy } from "../../shared/group-by.ts";
import { some } from "../../shared/input/some.ts";
import { counted } from "../../shared/text.ts";
import { usageText } from "./audit-usage.ts";
import { paint, printable, type Style, wrap } from "./style.ts";
import { drawTree, type Leaf } from "./tree.ts";

type File = Report["files"][number];

const STYLES: Record<Status, Style> = {
  built: "green",
  design: "yellow",
  broken: "red",
  missing: "red",
  stray: "magenta",
  unknown: "dim",
};
const GRAVEST_FIRST: Status[] = ["broken", "missing", "stray", "design", "unknown"];

/** A harness of more files has its built ones folded, and each list cut short. */
const MOST_UNFOLDED = 50;
const MOST_IN_LIST = 8;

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
  GRAVEST_FIRST.flatMap((status) => files.filter((file) => file.status === status));

export function tokenCostLine({ rent, mode }: Report): string {
  const total = (key: "words" | "tokens") => rent.reduce((sum, file) => sum + file[key], 0);
  const uncounted = mode === "static" ? ", not counting tools" : "";
  return `Token cost: ${counted(total("words"), "word")}, about ${counted(total("tokens"), "token")}, in every request${uncounted}`;
}

/** A line for each list of standard calls that a hand-written guard has something in. */
export function guardLines({ guard }: File): string[] {
  const lists = {
    Stops: guard?.stops,
    "Asks first": guard?.asks,
    Misses: guard?.misses,
    "Also stops": guard?.hinders,
  };
  return Object.entries(lists).flatMap(([title, calls]) =>
    calls?.length ? `${title}: ${calls.join("; ")}` : [],
  );
}

export function auditText(report: Report, { all = false } = {}): string {
  const isFolded = !all && report.files.length > MOST_UNFOLDED;
  const listed = (lines: string[]) => {
    const hidden = isFolded ? lines.length - MOST_IN_LIST : 0;
    if (hidden < 2) return lines;
    return [
      ...lines.slice(0, MOST_IN_LIST),
      paint("dim", `  and ${hidden} more, which --all shows`),
    ];
  };
  const causeOf = ({ status, code, reason }: File) =>
    [status, code, code === "shadowed" || code === "misplaced" ? "" : reason].join();
  const problems = (files: File[]) =>
    [...groupBy(files, causeOf).values()].map((group) => problemText(group, report, listed));
  const work = needsWork(report);
  const warnings = [...groupBy(report.warnings, ({ code }) => code)].map(([code, group]) =>
    [
      `${paint("yellow", "warning")} ${code}`,
      ...listed(group.map(({ message }) => wrap(printable(message), "  "))),
    ].join("\n"),
  );
  const guards = report.files
    .filter((file) => file.guard)
    .map((file) =>
      [
        `${paint("cyan", "guard")} ${paint("bold", printable(file.path))}`,
        ...guardLines(file).map((line) => wrap(line, "  ")),
      ].join("\n"),
    );
  const costs = report.rent.map(({ path, words, tokens }) =>
    paint(
      "dim",
      `${String(words).padStart(7)} words ${String(tokens).padStart(6)} tokens  ${printable(path)}`,
    ),
  );
  const fixes = [...report.files, ...report.warnings].filter(({ fix }) => fix).length;
  return [
    printable(headline(report)),
    ...problems(work.filter(({ status }) => status !== "unknown")),
    ...warnings,
    ...guards,
    ...problems(work.filter(({ status }) => status === "unknown")),
    drawTree(isFolded ? foldedLeaves(report.files) : report.files.map(toLeaf)),
    isFolded && paint("dim", "The files are counted by folder. --all lists each."),
    costs.length > 0 && [tokenCostLine(report), ...listed(costs)].join("\n"),
    report.usage && usageText(report.usage, listed),
    fixes > 0 && `\`audit --fix\` can mend ${counted(fixes, "problem")}.`,
    paint("bold", tally(report)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The files that share a cause, with what to do and what waits for them. */
function problemText(files: File[], report: Report, listed: (lines: string[]) => string[]): string {
  const [first] = files;
  if (!first) return "";
  const isAlike = (key: "reason" | "next") => files.every((file) => file[key] === first[key]);
  const words = (file: File, isShared: boolean, indent: string) =>
    [
      isAlike("reason") === isShared && file.reason,
      isAlike("next") === isShared && file.next && `Next: ${file.next}`,
    ].flatMap((text) => (text ? wrap(printable(text), indent) : []));
  const place = (file: File) => paint("bold", printable(placeOf(file)));
  const each = files.map((file) => [`  ${place(file)}`, ...words(file, false, "    ")].join("\n"));
  const waiting = report.files
    .filter(({ blockedBy }) => files.some(({ path }) => path === blockedBy))
    .map(({ path }) => printable(path));
  return [
    `${paint(STYLES[first.status], first.status)} ${files.length > 1 ? counted(files.length, "file") : place(first)}`,
    ...words(first, true, "  "),
    ...(files.length > 1 ? listed(each) : []),
    ...(waiting.length > 0 ? [wrap(`Waiting for it: ${some(waiting, 3)}`, "  ")] : []),
  ].join("\n");
}

function toLeaf({ path, status, evidence, module, edited, blockedBy }: File): Leaf {
  const about = [
    module,
    edited && "edited",
    blockedBy && `blocked by ${blockedBy.split("/").at(-1)}`,
  ]
    .filter(Boolean)
    .join(", ");
  const note = `${paint(STYLES[status], status.padEnd(7))} ${evidence.padEnd(6)} ${paint("dim", printable(about))}`;
  return { path, note };
}

/** A row for each folder, such as `.pi/skills/`. What is wrong in it has been told above. */
function foldedLeaves(files: File[]): Leaf[] {
  const folderOf = ({ path }: File) =>
    /^(\.\w+\/)?[^/]+\//.exec(path)?.[0].replace(/^\.pi\/$/, path) ?? path;
  return [...groupBy(files, folderOf)].flatMap(([folder, group]) => {
    if (group.length === 1) return group.map(toLeaf);
    const amounts = STATUSES.flatMap((status) => {
      const { length } = group.filter((file) => file.status === status);
      return length > 0 ? paint(STYLES[status], `${length} ${status}`) : [];
    });
    return { path: folder, note: amounts.join(", ") };
  });
}
