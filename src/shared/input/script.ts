import type { File, Node } from "@babel/types";
import { isRecord } from "../narrow.ts";
import { babel } from "./parsers.ts";

/** Parses TypeScript or JavaScript with the parser that Pi's loader uses. Throws on a syntax error. */
export function parseScript(file: string, text: string): File {
  return babel().parse(text, {
    sourceType: "module",
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    attachComment: false,
    plugins: ["typescript", "decorators-legacy", ...(file.endsWith("x") ? (["jsx"] as const) : [])],
  });
}

const isNode = (value: unknown): value is Node => isRecord(value) && typeof value.type === "string";

export const childrenOf = (node: Node): Node[] => Object.values(node).flat().filter(isNode);

/** A node and all that are inside it. */
export function nodesIn(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export const isScript = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);

/** An import or an export, or one name of it, that is marked `type`. */
export const isOfTypes = (node: Node): boolean =>
  ("importKind" in node && node.importKind === "type") ||
  ("exportKind" in node && node.exportKind === "type");
