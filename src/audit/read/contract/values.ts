// The expressions that a value may come from.
import type { Node } from "@babel/types";
import { isFunction, type Scopes } from "../../../shared/input/scopes.ts";
import { childrenOf } from "../../../shared/input/script.ts";
import { bare, meaningOf } from "../nodes.ts";

const MOST_HOPS = 6;

/** Through conditions, constants and the script's own functions. `isCalled`: what that function returns. */
export function valuesOf(
  expression: Node | null | undefined,
  scopes: Scopes,
  isCalled = false,
): Node[] {
  const seen = new Set<Node>();
  function from(given: Node | null | undefined, hops: number): Node[] {
    const node = isVariable(given, scopes) ? undefined : meaningOf(given, scopes);
    if (!node || hops > MOST_HOPS || seen.has(node)) return [];
    seen.add(node);
    const fromEach = (parts: Node[]) => parts.flatMap((part) => from(part, hops + 1));
    if (node.type === "ConditionalExpression") return fromEach([node.consequent, node.alternate]);
    if (node.type === "LogicalExpression") return fromEach([node.right]);
    if (node.type === "AwaitExpression") return fromEach([node.argument]);
    const helper = node.type === "CallExpression" ? meaningOf(node.callee, scopes) : undefined;
    return helper && isFunction(helper) ? fromEach(resultsOf(helper)) : [node];
  }
  const results = isCalled && expression ? resultsOf(expression) : [expression];
  return results.flatMap((result) => from(result, 0));
}

/** It is declared with `let`, or an object that is filled in later, so its first value says little. */
function isVariable(expression: Node | null | undefined, scopes: Scopes): boolean {
  const node = bare(expression);
  const binding = node && scopes.bindingOf.get(node);
  const list = binding?.site.parent?.node;
  if (list?.type === "VariableDeclaration" && list.kind !== "const") return true;
  return !!binding?.uses.some(({ parent }) => {
    const outer = parent?.parent?.node;
    return outer?.type === "AssignmentExpression" && outer.left === parent?.node;
  });
}

function resultsOf(owner: Node): Node[] {
  const body = "body" in owner ? (owner.body as Node) : undefined;
  if (body?.type !== "BlockStatement") return body ? [body] : [];
  const inside = (node: Node): Node[] => {
    if (node.type === "ReturnStatement") return node.argument ? [node.argument] : [];
    return isFunction(node) || node.type.endsWith("Expression")
      ? []
      : childrenOf(node).flatMap(inside);
  };
  return inside(body);
}
