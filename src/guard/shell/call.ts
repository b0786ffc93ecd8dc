// A program's call, and the helpers that the program tables share.
import type { ShellState } from "./shell-state.ts";

export interface Call {
  name: string;
  args: string[];
  /** What is piped in, if anything. */
  input: string | undefined;
  shell: ShellState;
}

/** Notes what a call would do. It returns what the program would print, where that can be known. */
export type Program = (call: Call) => unknown;

/** Makes a program of each row of a table, given how to follow a call by its row. */
export function programsOf<Row>(
  table: Record<string, Row>,
  follow: (row: Row, call: Call) => unknown,
): Record<string, Program> {
  return Object.fromEntries(
    Object.entries(table).map(([names, row]) => [names, (call: Call) => follow(row, call)]),
  );
}

/** Makes `{ "a b": x }` into a map from a and from b to x. */
export function byName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, row]) =>
      names.split(" ").map((name) => [name, row] as const),
    ),
  );
}
