// Splits a program's arguments into options and operands, and holds the types that the program tables share.
import type { Shell } from "./shell.ts";

export interface Call {
  name: string;
  args: string[];
  /** What is piped in, if anything. */
  input: string | undefined;
  shell: Shell;
}

/** Notes what a call would do. It returns what the program would print, where that can be known. */
export type Program = (call: Call) => unknown;

/** In all of these, several names are one string: "-o --output". */
export interface Arguments {
  operands: string[];
  has(names: string): boolean;
  values(names: string): string[];
}

/** `valued` names the options that take a value. With `inOrder`, options end at the first operand. */
export function parseArguments(args: string[], valued = "", inOrder = false): Arguments {
  const takesValue = valued.split(" ");
  const options: { name: string; value?: string }[] = [];
  let operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    const isOption = /^-./s.test(arg);
    if (arg === "--" || (inOrder && !isOption)) {
      operands = operands.concat(args.slice(isOption ? at + 1 : at));
      break;
    }
    if (!isOption) operands.push(arg);
    else if (takesValue.includes(arg)) options.push({ name: arg, value: args[++at] });
    else if (arg.startsWith("--")) {
      const [name = "", value] = arg.split(/=(.*)/s);
      options.push({ name, value });
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg[letter]}`;
        options.push({
          name,
          value: takesValue.includes(name) ? arg.slice(letter + 1) || args[++at] : undefined,
        });
        if (takesValue.includes(name)) break;
      }
    }
  }
  const named = (names: string) =>
    options.filter(({ name }) => names.includes(name) && names.split(" ").includes(name));
  return {
    operands,
    has: (names) => named(names).length > 0,
    values: (names) => named(names).flatMap(({ value }) => value ?? []),
  };
}

/** Makes `{ "a b": x }` into a map from a and from b to x. */
export function byName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, row]) =>
      names.split(" ").map((name) => [name, row] as const),
    ),
  );
}
