// What a condition such as `[ -f .env ]` proves, so that `[ -f .env ] || cp .env.example .env` overwrites nothing.
import type * as Bash from "unbash";
import { answerFor } from "./conditions.ts";
import type { ShellState } from "./shell-state.ts";
import { expandText } from "./words.ts";

/** The files that are known to be absent or empty after a command, by how it ended. */
export interface Absent {
  ifTrue: string[];
  ifFalse: string[];
}

export const NONE_ABSENT: Absent = { ifTrue: [], ifFalse: [] };

const ASKS_IF_THERE = /^-[efs]$/;

const negated = ({ ifTrue, ifFalse }: Absent): Absent => ({ ifTrue: ifFalse, ifFalse: ifTrue });

/** What `first && second` or `first || second` proves. */
export function joined(first: Absent, operator: string | undefined, second: Absent): Absent {
  return operator === "&&"
    ? { ifTrue: [...first.ifTrue, ...second.ifTrue], ifFalse: [] }
    : { ifTrue: [], ifFalse: [...first.ifFalse, ...second.ifFalse] };
}

/** What a node proves, if it is a file test or a list of them. Ask before it is followed, in its own folder. */
export function absentAfter(node: Bash.SyntaxNode, shell: ShellState): Absent {
  const ofTest = (one?: Bash.SyntaxNode) => {
    if (one?.type === "Command") return afterTestCommand(one, shell);
    return one?.type === "TestUnary" ? afterAsking(one.operator, one.operand, shell) : NONE_ABSENT;
  };
  // Any other command may change the folder that a later test looks in.
  return isTest(node) ? answerFor(node, { ofTest, not: negated, join: joined }) : NONE_ABSENT;
}

function isTest(node: Bash.SyntaxNode): boolean {
  if (node.type === "CompoundList")
    return node.commands.length === 1 && node.commands.every(isTest);
  if (node.type === "Statement") return !node.background && isTest(node.command);
  if (node.type === "Pipeline" || node.type === "AndOr") return node.commands.every(isTest);
  if (node.type === "Command") return ["test", "["].includes(node.name?.value ?? "");
  return node.type === "TestCommand";
}

function afterTestCommand({ args }: Bash.Command, shell: ShellState): Absent {
  const words = args.filter((word) => word.type === "Word").filter(({ text }) => text !== "]");
  const isNegated = words[0]?.value === "!";
  const [operator, file, extra] = words.slice(isNegated ? 1 : 0);
  if (!operator || !file || extra) return NONE_ABSENT;
  const absent = afterAsking(operator.value, file, shell);
  return isNegated ? negated(absent) : absent;
}

function afterAsking(operator: string, file: Bash.Word, shell: ShellState): Absent {
  // A substitution must be followed only once, when its command is.
  if (!ASKS_IF_THERE.test(operator) || /`|\$\(|[<>]\(/.test(file.text)) return NONE_ABSENT;
  return { ifTrue: [], ifFalse: [shell.path(expandText(file, shell))] };
}
