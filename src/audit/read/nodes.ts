// Small questions about a syntax tree.
import type { Node } from "@babel/types";
import { isFunction, type Scopes, type Site } from "../../shared/input/scopes.ts";

type Maybe = Node | null | undefined;

export const lineOf = (node: Pick<Node, "loc">): number | undefined => node.loc?.start.line;

/** Without `as`, `satisfies` and `!`. */
export function bare(node: Maybe): Node | undefined {
  return node && /^TS(As|Satisfies|NonNull)Expression$/.test(node.type) && "expression" in node
    ? bare(node.expression as Node)
    : (node ?? undefined);
}

/** What an expression stands for, through names that are declared with a value. */
export function meaningOf(expression: Maybe, scopes: Scopes, hops = 0): Node | undefined {
  const node = bare(expression);
  const binding = node && hops < 5 ? scopes.bindingOf.get(node) : undefined;
  const declaration = binding?.site.node;
  if (declaration?.type === "FunctionDeclaration" && declaration.id === binding?.id)
    return declaration;
  const isPlain =
    declaration?.type === "VariableDeclarator" &&
    declaration.id === binding?.id &&
    declaration.init;
  return isPlain ? meaningOf(declaration.init, scopes, hops + 1) : node;
}

export function textOf(expression: Maybe, scopes: Scopes, hops = 0): string | undefined {
  const node = meaningOf(expression, scopes);
  if (node?.type === "MemberExpression")
    return hops < 2
      ? textOf(memberOf(node.object, nameOf(node) ?? "", scopes), scopes, hops + 1)
      : undefined;
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked ?? "";
  return node?.type === "StringLiteral" ? node.value : undefined;
}

/** Its text, or each text of the list that a loop takes it from. None if one of them is computed. */
export function textsOf(expression: Maybe, scopes: Scopes): string[] {
  const loop = expression && scopes.bindingOf.get(expression)?.site.parent?.parent?.node;
  const list = loop?.type === "ForOfStatement" ? meaningOf(loop.right, scopes) : undefined;
  const items = list?.type === "ArrayExpression" ? list.elements : [expression];
  const texts = items.map((item) => textOf(item, scopes));
  return texts.every((text) => text !== undefined) ? texts : [];
}

/** The `b` of `b`, `a.b`, `a?.b` and `{ b: … }`. */
export function nameOf(node: Maybe): string | undefined {
  if (node?.type === "Identifier") return node.name;
  const key = node && ("property" in node ? node.property : "key" in node ? node.key : undefined);
  if (key?.type === "StringLiteral") return key.value;
  return node && "computed" in node && !node.computed ? nameOf(key) : undefined;
}

export function memberOf(expression: Maybe, name: string, scopes: Scopes): Node | undefined {
  const node = meaningOf(expression, scopes);
  const member =
    node?.type === "ObjectExpression"
      ? node.properties.find((part) => nameOf(part) === name)
      : undefined;
  return member?.type === "ObjectProperty" ? member.value : member;
}

export function above(site: Site | undefined, test: (node: Node) => boolean): Site | undefined {
  return site?.parent && (test(site.parent.node) ? site.parent : above(site.parent, test));
}

export const holds = (outer: Node, inner: Pick<Node, "start" | "end">): boolean =>
  (outer.start ?? 0) <= (inner.start ?? 0) && (inner.end ?? 0) <= (outer.end ?? 0);

/** The statements of a function that has a block for its body. */
export function statementsOf(node: Maybe): Node[] | undefined {
  const body = node && isFunction(node) && "body" in node ? (node.body as Node) : undefined;
  return body?.type === "BlockStatement" ? body.body : undefined;
}
