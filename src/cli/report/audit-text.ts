// The report on a terminal: the problems first, then the files, then what they cost.

import { GRAVEST_FIRST, STATUSES, type Status } from "../../audit/codes.ts";
import type { Report } from "../../audit/finding.ts";
import { stoppedBy } from "../../audit/finding.ts";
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

/** A harness of more files has its built ones folded, and each list cut short. */
const MOST_UNFOLDED = 50;
const MOST_IN_LIST = 8;
/** A file that adds as many tokens to every request is named. Pi's own prompt has about 1,300. */
const LARGE = 2000;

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

/** Audit cannot tell what reads it, so there is nothing that it could tell the owner to do. */
const isUnexplained = ({ status, code }: File): boolean =>
  status === "unknown" && /^(no-origin|misplaced|rules-not-read|chain-not-run)$/.test(code ?? "");

/** One for each fault, the gravest first. */
export function needsWork({ files }: Report, all = false): File[] {
  const faults = files.flatMap((file) => [
    file,
    ...(file.also ?? []).map((fault) => ({ ...file, line: undefined, ...fault })),
  ]);
  return GRAVEST_FIRST.flatMap((status) =>
    faults.filter((file) => file.status === status && (all || !isUnexplained(file))),
  );
}

/** Without trust, extensions are not run. That and trust itself are one matter, with one warning. */
export function warningsToShow({ warnings }: Report): Report["warnings"] {
  if (!warnings.some(({ code }) => code === "not-approved")) return warnings;
  return warnings.flatMap((warning) => {
    if (warning.code !== "untrusted") return warning.code === "not-approved" ? [] : warning;
    const more =
      "Until then audit only reads edited and hand-written extensions, unless you pass it --approve.";
    return { ...warning, message: `${warning.message} ${more}` };
  });
}

const isOnlyRead = ({ kind, status, evidence }: File): boolean =>
  kind === "extension" && status === "built" && evidence === "read";

export function onlyReadLine({ files }: Report): string | undefined {
  const { length } = files.filter(isOnlyRead);
  const [verb, pronoun] = length > 1 ? ["were", "them"] : ["was", "it"];
  return length > 0
    ? `${counted(length, "extension")} ${verb} only read: nothing has shown ${pronoun} working.`
    : undefined;
}

export function tokenCostLine({ rent, mode }: Report): string {
  const tokens = rent.reduce((sum, file) => sum + file.tokens, 0);
  const uncounted = mode === "static" ? ", not counting tools" : "";
  return `Token cost: about ${counted(tokens, "token")} in every request${uncounted}`;
}

export function verdictLine(verdict: NonNullable<Report["guards"]>): string {
  const { misses, files } = verdict;
  const stopped = stoppedBy(verdict);
  return `${some(files)}${files.length > 1 ? " together" : ""}: stops ${stopped} of ${stopped + misses.length} harmful calls`;
}

/** A line for each list of standard calls that has something in it. */
export function guardLines(guard: File["guard"], all: boolean): string[] {
  const lists = {
    Stops: all ? guard?.stops : [],
    "Asks first": all ? guard?.asks : [],
    Misses: guard?.misses,
    "Also stops": guard?.hinders,
  };
  return Object.entries(lists).flatMap(([title, calls]) =>
    calls?.length ? `${title}: ${calls.join("; ")}` : [],
  );
}

export function auditText(report: Report, { all = false } = {}): string {
  const files = report.files.filter((file) => all || !isUnexplained(file));
  const unexplained = report.files.length - files.length;
  const isFolded = !all && files.length > MOST_UNFOLDED;
  const listed = (lines: string[]) => {
    const hidden = all ? 0 : lines.length - MOST_IN_LIST;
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
  const work = needsWork(report, all);
  const warnings = [
    ...groupBy(all ? report.warnings : warningsToShow(report), ({ code }) => code),
  ].map(([code, group]) =>
    [
      `${paint("yellow", "warning")} ${code}`,
      ...listed(group.map(({ message }) => wrap(printable(message), "  "))),
    ].join("\n"),
  );
  const guardText = (title: string, guard: File["guard"]) =>
    [
      `${paint("cyan", "guard")} ${printable(title)}`,
      ...guardLines(guard, all).map((line) => wrap(line, "  ")),
    ].join("\n");
  const eachGuard = all ? report.files.filter(({ guard }) => guard) : [];
  const guards = [
    report.guards && guardText(verdictLine(report.guards), report.guards),
    ...(eachGuard.length > 1 || !report.guards ? eachGuard : []).map(({ path, guard }) =>
      guardText(path, guard),
    ),
  ];
  const costs = report.rent
    .filter(({ tokens }) => all || tokens >= LARGE)
    .map(({ path, words, tokens }) =>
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
    drawTree(isFolded ? foldedLeaves(files) : files.map(toLeaf)),
    isFolded && paint("dim", "The files are counted by folder. --all lists each."),
    unexplained > 0 &&
      paint(
        "dim",
        `Audit cannot tell what uses ${counted(unexplained, "other file")}, which --all lists.`,
      ),
    report.rent.length > 0 && [tokenCostLine(report), ...listed(costs)].join("\n"),
    report.usage && usageText(report.usage, listed),
    fixes > 0 && `\`audit --fix\` can mend ${counted(fixes, "problem")}.`,
    [onlyReadLine(report), paint("bold", tally(report))].filter(Boolean).join("\n"),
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

function toLeaf(file: File): Leaf {
  const { path, status, evidence, module, edited, blockedBy } = file;
  const about = [
    module,
    edited && "edited",
    blockedBy ? `blocked by ${blockedBy.split("/").at(-1)}` : isOnlyRead(file) && "not run",
  ]
    .filter(Boolean)
    .join(", ");
  const note = `${paint(isOnlyRead(file) ? "dim" : STYLES[status], status.padEnd(7))} ${evidence.padEnd(6)} ${paint("dim", printable(about))}`;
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
