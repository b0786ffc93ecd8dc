// A handler of tool calls is meant for the tools that it names, and their input is known.
import type { Node } from "@babel/types";
import { literalsIn, objectsIn, type Type } from "../../../pi/contract.ts";
import { PI_TOOLS } from "../../../pi/names.ts";
import type { Scopes } from "../../../shared/input/scopes.ts";
import { nodesIn } from "../../../shared/input/script.ts";
import { bare, meaningOf, nameOf, textOf } from "../nodes.ts";

/** The texts that a function holds the called tool's name against. Undefined stands for one that is computed. */
export function toolsNamedIn(handler: Node, scopes: Scopes): { name?: string; node: Node }[] {
  const isToolName = (node?: Node) => nameOf(meaningOf(node, scopes)) === "toolName";
  const compared = nodesIn(handler).flatMap((node): (Node | null | undefined)[] => {
    if (node.type === "BinaryExpression" && /^[!=]==?$/.test(node.operator))
      return isToolName(node.left) ? [node.right] : [];
    if (node.type === "SwitchStatement" && isToolName(node.discriminant))
      return node.cases.flatMap(({ test }) => test ?? []);
    if (node.type !== "CallExpression") return [];
    if (/^isToolCallEventType$/.test(nameOf(node.callee) ?? "")) return [node.arguments[0]];
    if (!node.arguments.some(isToolName) || !/^(includes|has)$/.test(nameOf(node.callee) ?? ""))
      return [];
    const list = "object" in node.callee ? meaningOf(node.callee.object, scopes) : undefined;
    const items = list?.type === "NewExpression" ? bare(list.arguments[0]) : list;
    return items?.type === "ArrayExpression" ? items.elements : [node];
  });
  return compared.flatMap((node) => (node ? { name: textOf(node, scopes), node } : []));
}

/** An event's type without the tools that Pi does not know, for a handler that names only Pi's own. */
export function narrowedToTools(
  type: Type | undefined,
  handler: Node,
  scopes: Scopes,
): Type | undefined {
  const ofTools = objectsIn(type).filter(({ keys }) => literalsIn(keys.toolName).length > 0);
  const named = ofTools.length > 0 ? toolsNamedIn(handler, scopes) : [];
  const isForPis = named.length > 0 && named.every(({ name = "" }) => PI_TOOLS.includes(name));
  return isForPis ? ofTools : type;
}
