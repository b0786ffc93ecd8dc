// Evaluates a script's conditions, so that `./dev.sh test` is not stopped for what `./dev.sh reset` would do.
// Only the script's arguments and plain variables are used. Undefined always means that the result is known only at run time.
import type * as Bash from "unbash";
import { parseArguments } from "../../shared/arguments.ts";
import type { ShellState } from "./shell-state.ts";
import { expandText, fitsPattern, isGuess, ONLY_CUTS_PATHS, variableValue } from "./words.ts";

export type Truth = boolean | undefined;

const COMPARISONS: Record<string, (left: number, right: number) => boolean> = {
  "-eq": (left, right) => left === right,
  "-ne": (left, right) => left !== right,
  "-lt": (left, right) => left < right,
  "-le": (left, right) => left <= right,
  "-gt": (left, right) => left > right,
  "-ge": (left, right) => left >= right,
};

export const opposite = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

/** Of `first && second` or `first || second`. */
export function combined(first: Truth, operator: string | undefined, second: Truth): Truth {
  const decisive = operator === "||";
  if (first === decisive || second === decisive) return decisive;
  return first === undefined ? undefined : second;
}

/** How one kind of answer is found for a single test, and how `!`, `&&` and `||` change it. */
interface Logic<Answer> {
  ofTest(node: Bash.SyntaxNode | undefined): Answer;
  not(answer: Answer): Answer;
  join(first: Answer, operator: string | undefined, second: Answer): Answer;
}

export function answerFor<Answer>(node: Bash.SyntaxNode | undefined, logic: Logic<Answer>): Answer {
  const inner = (one?: Bash.SyntaxNode) => answerFor(one, logic);
  switch (node?.type) {
    case "Script":
    case "CompoundList":
      return inner(node.commands.at(-1));
    case "Statement":
      return inner(node.command);
    case "Pipeline": {
      if (node.commands.length > 1) return logic.ofTest(node);
      const negations = node.prefixes.filter(({ type }) => type !== "Time");
      return negations.reduce(logic.not, inner(node.commands[0]));
    }
    case "AndOr":
      return node.commands
        .map(inner)
        .reduce((sum, next, at) => logic.join(sum, node.operators[at - 1], next));
    case "TestCommand":
    case "TestGroup":
      return inner(node.expression);
    case "TestLogical":
      return node.operands.map(inner).reduce((sum, next) => logic.join(sum, node.operator, next));
    case "TestNot":
      return node.negations.reduce(logic.not, inner(node.operand));
    default:
      return logic.ofTest(node);
  }
}

/** Whether a command succeeds. A typed command is judged by all its branches. */
export function truthOf(node: Bash.SyntaxNode, shell: ShellState): Truth {
  if (!shell.isInScript) return;
  return answerFor(node, { ofTest: (one) => ofTest(one, shell), not: opposite, join: combined });
}

function ofTest(node: Bash.SyntaxNode | undefined, shell: ShellState): Truth {
  if (node?.type === "Command") return ofCommand(node, shell);
  if (node?.type === "TestUnary") return ofUnary(node.operator, node.operand, shell);
  if (node?.type === "TestBinary") return ofBinary(node.left, node.operator, node.right, shell);
  if (node?.type !== "ArithmeticCommand") return;
  const count = variableValue("#", shell) ?? "";
  const [, asks, isNone] = /^\s*("?\$#"?)\s*(?:(?:>|!=)\s*0|(==)\s*0)?\s*$/.exec(node.body) ?? [];
  return !asks || isGuess(count, shell) ? undefined : (count === "0") === !!isNone;
}

/** The item of a `case` that runs: null for none. */
export function chosenItem(
  { word, items }: Bash.Case,
  shell: ShellState,
): Bash.CaseItem | null | undefined {
  const value = shell.isInScript ? certainText(word, shell) : undefined;
  if (value === undefined) return;
  for (const item of items) {
    const fits = item.pattern.map((pattern) => fitsPattern(value, pattern, shell));
    if (fits.includes(true)) return item.terminator?.includes("&") ? undefined : item;
    if (fits.includes(undefined)) return;
  }
  return null;
}

/** For `while getopts ab: name`: the variables of each round, and the arguments that are left. */
export function getoptsRounds({ commands: [first] }: Bash.CompoundList, shell: ShellState) {
  const args = shell.variables.get("ARGV");
  if (!shell.isInScript || first?.command.type !== "Command" || !args) return;
  const [letters, name] = wordsOf(first.command).map(({ value }) => value);
  if (first.command.name?.value !== "getopts" || !letters || !name) return;
  if (args.some((arg) => arg.startsWith("--") || isGuess(arg, shell))) return;
  const valued = letters.match(/\w(?=:)/g)?.map((letter) => `-${letter}`);
  const { has, values, operands } = parseArguments(args, valued?.join(" "), true);
  const given = (letters.match(/\w/g) ?? []).filter((letter) => has(`-${letter}`));
  const rounds = given.map((letter) => ({ [name]: letter, OPTARG: values(`-${letter}`)[0] ?? "" }));
  return { rounds, operands };
}

const wordsOf = ({ args }: Bash.Command): Bash.Word[] =>
  args.filter((word) => word.type === "Word");

function ofCommand(node: Bash.Command, shell: ShellState): Truth {
  const name = node.name && certainText(node.name, shell);
  if (name === "true" || name === "false") return name === "true";
  if (name?.includes("/") && shell.failed.has(shell.path(name))) return false;
  if (name !== "[" && name !== "test") return;
  const words = wordsOf(node).slice(0, name === "[" ? -1 : undefined);
  const isNegated = words[0]?.value === "!";
  const [first, second, third, more] = words.slice(isNegated ? 1 : 0);
  if (!first || more) return;
  const truth = third
    ? ofBinary(first, second?.value ?? "", third, shell)
    : ofUnary(second ? first.value : "-n", second ?? first, shell);
  return isNegated ? opposite(truth) : truth;
}

function ofUnary(operator: string, word: Bash.Word, shell: ShellState): Truth {
  const text = operator === "-n" || operator === "-z" ? certainText(word, shell) : undefined;
  return text === undefined ? undefined : (text === "") === (operator === "-z");
}

function ofBinary(left: Bash.Word, operator: string, right: Bash.Word, shell: ShellState): Truth {
  const value = certainText(left, shell);
  if (value === undefined) return;
  if (operator === "=" || operator === "==") return fitsPattern(value, right, shell);
  if (operator === "!=") return opposite(fitsPattern(value, right, shell));
  const other = certainText(right, shell) ?? "";
  const areNumbers = [value, other].every((text) => /^\d+$/.test(text));
  return areNumbers ? COMPARISONS[operator]?.(Number(value), Number(other)) : undefined;
}

function certainText(word: Bash.Word, shell: ShellState): string | undefined {
  // Any other substitution must be followed only once, when its command is.
  if (!ONLY_CUTS_PATHS.test(word.text)) return;
  const name = /^"?\$\{?([a-z_]\w*)\}?"?$/i.exec(word.text)?.[1];
  if (name && shell.knowsAllVariables && variableValue(name, shell) === undefined) return "";
  const text = expandText(word, shell);
  return word.text.includes("$") && isGuess(text, shell) ? undefined : text;
}
