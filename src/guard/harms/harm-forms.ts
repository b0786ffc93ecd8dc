// Matches a program's arguments against a form of harm-table.ts.

export interface CommandWord {
  text: string;
  /** Its place among the arguments. */
  at: number;
  /** It follows a flag. No table says which flags take a value, so it may be one or not. */
  mayBeValue: boolean;
}

interface CommandLine {
  words: CommandWord[];
  /** Each flag by its name, and again as `name=value` with the value in lower case. */
  flags: Set<string>;
}

type FormStep = "..." | ".." | { regex: RegExp; optional: boolean };

/** Gives the words that make the verb, if the command has this form. */
export type Form = (line: CommandLine) => string[] | undefined;

/** After one of these, a word such as `delete` is a name. */
const HARMLESS_VERB = /^(list|ls|describe|show|get|read|create|add|install|help|test|search|grep)$/;
const SWITCHED_OFF = /^(false|none|0)$/;

/** The word after one of the `naming` flags is no verb, as in `gradle -x publish`. */
export function readLine(args: string[], input?: string, naming: string[] = []): CommandLine {
  const line: CommandLine = { words: [], flags: new Set(input === undefined ? [] : ["<input"]) };
  for (const [at, text] of args.entries()) {
    if (text.startsWith("-")) for (const flag of flagsIn(text, args[at + 1])) line.flags.add(flag);
    // Cargo's +nightly is no verb.
    else if (!text.startsWith("+") && !naming.includes(args[at - 1] ?? ""))
      line.words.push({ text, at, mayBeValue: /^--?[^-=][^=]*$/.test(args[at - 1] ?? "") });
  }
  return line;
}

function flagsIn(arg: string, next = ""): string[] {
  const [name = "", value] = arg.split(/=(.*)/s);
  const withValue = (flag: string, text: string) =>
    text
      .toLowerCase()
      .split(",")
      .map((one) => `${flag}=${one}`);
  if (value !== undefined)
    return [...withValue(name, value), ...(SWITCHED_OFF.test(value) ? [] : [name])];
  // With one dash it may be a long name (-destroy), a cluster (-qf), or a letter and its value (-XDELETE).
  const letters = /^-[a-z]{2,}$/i.test(name) ? [...name.slice(1)] : [];
  const clustered = letters.flatMap((letter, at) => [
    `-${letter}`,
    ...withValue(`-${letter}`, name.slice(at + 2) || next),
  ]);
  return [name, ...withValue(name, next), ...clustered];
}

export function parseForm(text: string): Form {
  const steps: FormStep[] = [];
  // One flag of each list must be given.
  const needs: string[][] = [];
  const unless: string[] = [];
  for (const token of text.match(/\S+/g) ?? []) {
    const flags = token.replace(/=[^|]*/g, (value) => value.toLowerCase());
    if (token.startsWith("!")) unless.push(...flags.slice(1).split("|"));
    else if (/^[-<]/.test(token)) needs.push(flags.split("|"));
    else steps.push(token === "..." || token === ".." ? token : parseStep(token));
  }
  return ({ words, flags }) => {
    if (unless.some((flag) => flags.has(flag))) return;
    const given = needs.map((names) => names.find((flag) => flags.has(flag)) ?? "");
    if (given.includes("")) return;
    const verb = matchSteps(steps, words);
    return verb && [...verb, ...given.filter((flag) => flag !== "<input")];
  };
}

function parseStep(token: string): FormStep {
  const optional = /\w\?$/.test(token);
  const source = (optional ? token.slice(0, -1) : token).replaceAll("*", "\\S*");
  return { regex: token === "*" ? /^/ : new RegExp(`^(?:${source})$`, "i"), optional };
}

function matchSteps([step, ...later]: FormStep[], words: CommandWord[]): string[] | undefined {
  if (!step) return [];
  const isGap = typeof step === "string";
  const without = (isGap || step.optional) && matchSteps(later, words);
  if (without) return without;
  for (const [at, { text, mayBeValue }] of words.entries()) {
    if (step === "..." && HARMLESS_VERB.test(text) && !mayBeValue) return;
    const fits = isGap || step.regex.test(text);
    const rest = fits && matchSteps(later, words.slice(at + 1));
    if (rest) return isGap ? rest : [text, ...rest];
    if (!isGap && !mayBeValue) return;
  }
}
