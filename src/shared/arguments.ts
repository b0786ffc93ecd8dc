// Sorts a program's arguments into flags and operands.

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

/** The words before the first `--`, and those after it. */
export function splitAtDashes(args: string[]): [before: string[], after: string[]] {
  const at = args.indexOf("--");
  return at < 0 ? [args, []] : [args.slice(0, at), args.slice(at + 1)];
}

/** Git and GNU's programs take the start of a long option for the whole of it, as in `sed --in-pl`. */
export function expandLongOptions(args: string[], options: string): string[] {
  const [{ length: end }] = splitAtDashes(args);
  const wholeOf = (start: string) => {
    const fitting = options.split(/\s+/).filter((option) => option.startsWith(start));
    return fitting.includes(start) ? start : (fitting[0] ?? start);
  };
  return args.map((arg, at) =>
    at < end && arg.startsWith("--") ? arg.replace(/^--[\w-]+/, wholeOf) : arg,
  );
}
