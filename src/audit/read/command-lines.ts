// The arguments that a script hands to a program, as opposed to strings that it only compares.
import type { Node } from "@babel/types";
import type { Scopes, Site } from "../../shared/input/scopes.ts";
import { nameOf, textOf } from "./nodes.ts";

/** Stands for a word that only running the script would tell. */
export const COMPUTED = "\uE000";

/** The words that this node puts together, if it has a flag among them. */
export function commandLineAt({ node, parent }: Site, scopes: Scopes): string | undefined {
  const words = (parts: (Node | null)[]) =>
    parts.map((part) => textOf(part, scopes) ?? COMPUTED).join(" ");
  let line = "";
  if (node.type === "ArrayExpression" && !isOnlySearched(parent?.node)) line = words(node.elements);
  if (
    node.type === "CallExpression" &&
    /^(push|unshift|concat|splice)$/.test(nameOf(node.callee) ?? "")
  )
    line = words(node.arguments);
  if (node.type === "TemplateLiteral")
    line = node.quasis.map(({ value }) => value.raw).join(COMPUTED);
  if (node.type === "StringLiteral" && node.value.includes(" ")) line = node.value;
  return /(^| )--?[a-z]/.test(line) ? line : undefined;
}

/** As in `["-e"].includes(arg)` and `new Set(["-e"])`. */
const isOnlySearched = (parent?: Node): boolean =>
  parent?.type === "NewExpression" || /^(includes|some|indexOf)$/.test(nameOf(parent) ?? "");
