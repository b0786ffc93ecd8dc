import { groupBy } from "../../shared/group-by.ts";
import { printable } from "./style.ts";

export interface Leaf {
  path: string;
  note: string;
}

/** Draws paths as a tree, one line a file, with the notes in a column. A folder with one entry shares its line. */
export function drawTree(leaves: Leaf[]): string {
  const rows = branches(leaves.toSorted(byPath), undefined);
  const width = Math.min(
    48,
    rows.reduce((widest, row) => Math.max(widest, row.path.length), 0),
  );
  return rows.map((row) => `${row.path.padEnd(width)}  ${row.note}`.trimEnd()).join("\n");
}

const byPath = (a: Leaf, b: Leaf): number => (a.path < b.path ? -1 : 1);

function branches(leaves: Leaf[], indent: string | undefined): Leaf[] {
  const groups = groupBy(leaves, ({ path }) => /^[^/]*\/(?=.)/.exec(path)?.[0] ?? path);
  return [...groups].flatMap(([head, group], index) => {
    const last = index === groups.size - 1;
    const lead = indent === undefined ? "" : indent + (last ? "└─ " : "├─ ");
    if (group.length === 1)
      return group.map(({ path, note }) => ({ path: lead + printable(path), note }));
    const inner = group.map(({ path, note }) => ({ path: path.slice(head.length), note }));
    const below = indent === undefined ? "" : indent + (last ? "   " : "│  ");
    return [{ path: lead + printable(head), note: "" }, ...branches(inner, below)];
  });
}
