import { paint, printable } from "./style.ts";

/** Columns with bars between them. Numbers are set right, and on a terminal the last column is cut to fit. */
export function drawTable(head: string[], rows: (string | number)[][]): string {
  const all = [head, ...rows].map((row) => row.map((cell) => printable(String(cell))));
  const widths = head.map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const isNumeric = (column: number) =>
    rows.every((row) => /^\$?[\d.]+( s)?$/.test(String(row[column])));
  const lines = all.map((row) =>
    row
      .map((cell, column) =>
        isNumeric(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
      )
      .join(" | ")
      .trimEnd(),
  );
  const most = process.stdout.isTTY ? process.stdout.columns : 160;
  const [first = "", ...rest] = lines.map((line) =>
    line.length > most ? `${line.slice(0, most - 1)}…` : line,
  );
  return [paint("bold", first), ...rest].join("\n");
}
