// Splits shell text into the programs that it starts.
import path from "node:path";
import type { SyntaxNode } from "unbash";
import { parseArguments } from "../../../shared/arguments.ts";
import { unbash } from "../../../shared/input/parsers.ts";
import { STACKS } from "../stacks.ts";

export interface Step {
  /** Where it runs, from the project's root. */
  folder: string;
  /** As it was written. */
  text: string;
  words: string[];
  /** The `NAME=value` words that `unwrap` took off it, or off its callers. */
  variables: string[];
  /** The tasks and scripts that led to it, the outermost first. */
  callers?: Caller[];
}

export interface Caller {
  passesArguments?: boolean;
  /** It gives its lines variables that they do not show. */
  setsEnvironment?: boolean;
}

/** Each starts the command that follows it. The value lists its options that take a value. */
const WRAPPERS = [
  ["env|sudo|time|exec|xvfb-run|xargs", "-u -n -P -I -r"],
  ["dotenv", "-e -f -v"],
  ...STACKS.flatMap(({ programs }) => programs?.wrappers ?? []),
].map(([wrapper, valued]) => ({ pattern: new RegExp(`^(${wrapper})$`), valued }));

export const inFolder = (folder: string, inner: string): string =>
  path.posix.join(folder, inner, ".").replace(/^\.$|\/$/, "");

const PLAIN = /^[\w./-]+( [\w./:=@+,-]+)*$/;
const NOT_A_PROGRAM =
  /^(cd|pushd|time|coproc|function|select|if|then|else|elif|fi|case|esac|for|while|until|do|done|export|declare|local|readonly|typeset|let)( |$)/;

export function stepsOf(script: string, start: string): Step[] {
  if (!script) return [];
  // Most commands are this plain, and the parser takes a while to load.
  if (PLAIN.test(script) && !NOT_A_PROGRAM.test(script))
    return [{ folder: start, text: script, words: script.split(" "), variables: [] }];
  const steps: Step[] = [];
  let folder = start;
  const visit = (node: SyntaxNode): void => {
    const before = folder;
    unbash().forEachChild(node, visit);
    if (node.type === "Subshell" || node.type === "CommandExpansion") folder = before;
    if (node.type !== "Command" || !node.name) return;

    const assigned = node.prefix.flatMap((one) => (one.type === "Assignment" ? one.text : []));
    const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    const text = script.slice(node.pos, node.end);
    if (/^(cd|pushd)$/.test(node.name.value)) folder = moved(folder, args[0] ?? "");
    else
      steps.push({ folder, text, words: [...assigned, node.name.value, ...args], variables: [] });
  };
  visit(unbash().parse(script));
  return steps;
}

/** A script's `cd "$(dirname "$0")/.."` goes to where it was called from, as a rule. */
const moved = (folder: string, to: string): string =>
  to.includes("dirname") ? folder : inFolder(folder, to);

/** Leaves the program and its arguments, without variables and wrappers such as `npx` and `uv run`. */
export function unwrap(step: Step): Step {
  const { words, variables } = step;
  const [first = "", ...rest] = words;
  if (/^\w+=/.test(first))
    return unwrap({ ...step, words: rest, variables: [...variables, first] });
  for (const length of [2, 1]) {
    const start = [programName(first), ...rest].slice(0, length).join(" ");
    const valued = WRAPPERS.find(({ pattern }) => pattern.test(start))?.valued;
    if (valued !== undefined)
      return unwrap({ ...step, words: parseArguments(words.slice(length), valued, true).operands });
  }
  return step;
}

/** `vendor/bin/phpunit`, `eslint@9` and `${PREFIX}ruff` by their plain names. */
export const programName = (word: string): string =>
  path.posix.basename(word).replace(/^\$\{\w+\}|(?<=.)@.*|\.(phar|[cm]?js)$/g, "");

/** A step as the patterns of tools.ts see it. */
export const lineOf = ({ words: [program = "", ...args] }: Step): string =>
  [programName(program), ...args].join(" ");
