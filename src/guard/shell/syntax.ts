// What can be told of a command from its syntax alone.
import type * as Bash from "unbash";
import { forEachChild } from "unbash";
import { isReader } from "./find.ts";
import type { ShellState } from "./shell-state.ts";
import { shownWords } from "./texts.ts";

/** They print part of what is piped in, and do nothing else with it. */
const FILTER = /^(head|tail|sort|uniq|wc|cut|tr|cat|[ef]?grep)$/;

/** A command as it was typed, without what is only quoted. */
export function asTyped(node: Bash.SyntaxNode): string {
  if (node.type !== "Command" || !node.name) return "";
  const args = node.args.map(({ text }) => text.replace(/"(?:\\.|[^"\\])*"|'[^']*'/gs, '""'));
  const redirects = node.redirects.map((one) =>
    one.type === "Redirect" ? `${one.operator} ${one.target?.text}` : "",
  );
  return [shownWords(node.name.value, args), ...redirects].join(" ").trim();
}

/** The words under a node. */
export function textOfNode(node: Bash.SyntaxNode | undefined): string {
  if (!node) return "";
  if (node.type === "Word" || node.type === "ArithmeticWord") return node.value;
  const words: string[] = [];
  forEachChild(node, (inner) => words.push(textOfNode(inner)));
  return words.join(" ");
}

export function onlyFilters(node: Bash.SyntaxNode): boolean {
  return (
    node.type === "Command" && node.redirects.length === 0 && FILTER.test(node.name?.value ?? "")
  );
}

/** A filter, or `xargs` with a program that only reads. */
export function onlyReads(node: Bash.SyntaxNode, shell: ShellState): boolean {
  if (node.type !== "Command" || shell.functions.size > 0) return false;
  const program = node.args.find(({ text }) => !/^-[0r]$/.test(text))?.text ?? "";
  const hasOutputFile = node.redirects.some(
    (one) => one.type !== "Redirect" || one.target?.text !== "/dev/null",
  );
  return (
    onlyFilters(node) ||
    (node.name?.value === "xargs" && !hasOutputFile && isReader(program, shell))
  );
}

/** As in `cd x || exit 1`: what comes after it runs only if all went well. */
export function leaves(node: Bash.SyntaxNode): boolean {
  const last = node.type === "BraceGroup" ? node.body.commands.at(-1)?.command : node;
  return (
    last?.type === "Command" &&
    ["exit", "return", "continue", "break"].includes(last.name?.value ?? "")
  );
}

/** As in `mkdir -p x && cd x`: the second is sure to run. */
export function alwaysSucceeds(node: Bash.SyntaxNode | undefined, afterFailure: boolean): boolean {
  return (
    !afterFailure &&
    node?.type === "Command" &&
    ["mkdir", "cd", "echo", undefined].includes(node.name?.value)
  );
}
