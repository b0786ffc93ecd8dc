// What a script imports, and what a failure of each import would mean.
import type { File, Node } from "@babel/types";
import { isFunction, type Scopes, type Site, usesOf } from "../../shared/input/scopes.ts";
import { above, bare, holds, lineOf, nameOf, textOf } from "./nodes.ts";

export interface Import {
  specifier: string;
  line?: number;
  /** The exports that it uses by name. */
  names: string[];
  /**
   * caught: the code expects that it may fail. unseen: it is in a helper, whose caller may catch that.
   * types: it is gone before the code runs. Absent: its failure is the extension's.
   */
  risk?: "caught" | "unseen" | "types";
  /** What it gives is handed Pi's API, and so may register anything. */
  getsPi?: boolean;
}

/** `entered` are the functions that Pi itself calls. */
export function importsOf(
  file: string,
  { program }: File,
  scopes: Scopes,
  entered: (Node | undefined)[],
  isPi: (node: Node | undefined) => boolean,
): { imports: Import[]; importsMore: boolean } {
  const handedPi = scopes.sites.flatMap(({ node }) =>
    "callee" in node && "arguments" in node && node.arguments.some((one) => isPi(bare(one)))
      ? [scopes.bindingOf.get(headOf(node.callee))?.site]
      : [],
  );
  const getsPi = (node: Node) => handedPi.some((site) => site?.parent?.node === node);
  const imports = program.body.flatMap((node) =>
    declared(file, node, scopes).map((found) => ({
      ...found,
      getsPi: found.getsPi || getsPi(node),
    })),
  );

  let importsMore = false;
  for (const site of scopes.sites) {
    const { node } = site;
    if (node.type !== "CallExpression") continue;
    const { callee, arguments: given } = node;
    const isRequire = callee.type === "Identifier" && callee.name === "require";
    if (callee.type !== "Import" && !isRequire) continue;
    const specifier = textOf(given[0], scopes);
    const risk = riskAt(site, entered);
    if (specifier === undefined) importsMore = true;
    else
      imports.push({ specifier, line: lineOf(node), names: [], risk, getsPi: handedPi.length > 0 });
  }
  return { imports, importsMore };
}

/** The `a` of `a.b.c`. */
const headOf = (node: Node): Node =>
  node.type === "MemberExpression" ? headOf(node.object) : node;

function declared(file: string, node: Node, scopes: Scopes): Import[] {
  if (!("source" in node) || node.source?.type !== "StringLiteral") return [];
  const found = { specifier: node.source.value, line: lineOf(node), names: [] };
  const forTypes: Import[] = [{ ...found, risk: "types" }];
  const isType = (part: Node) =>
    ("importKind" in part && part.importKind === "type") ||
    ("exportKind" in part && part.exportKind === "type");
  const parts: Node[] = ("specifiers" in node && node.specifiers) || [];
  if (isType(node) || (parts.length > 0 && parts.every(isType))) return forTypes;
  // What is exported again may be the extension's factory.
  if (node.type !== "ImportDeclaration") return [{ ...found, getsPi: true }];
  if (parts.length === 0) return [found];

  const used = node.specifiers.filter(({ local }) => usesOf(local, scopes).length > 0);
  // Compiling TypeScript drops an import of which no value is used.
  if (used.length === 0 && /\.[cm]?tsx?$/.test(file)) return forTypes;
  const names = used.flatMap((part) =>
    part.type === "ImportSpecifier" ? (nameOf(part.imported) ?? []) : [],
  );
  const isExported = ({ parent }: Site) => parent?.node.type.startsWith("Export");
  return [
    { ...found, names, getsPi: used.some(({ local }) => usesOf(local, scopes).some(isExported)) },
  ];
}

function riskAt(site: Site, entered: (Node | undefined)[]): Import["risk"] {
  if (above(site, (node) => catches(node, site.node))) return "caught";
  const owner = above(site, isFunction);
  return !owner || entered.includes(owner.node) ? undefined : "unseen";
}

/** Whether a node handles the failure of one inside it: by `try`, `.catch`, a second argument of `.then` or `allSettled`. */
function catches(outer: Node, inner: Node): boolean {
  if (outer.type === "TryStatement") return !!outer.handler && holds(outer.block, inner);
  if (outer.type !== "CallExpression") return false;
  const method = nameOf(outer.callee);
  if (method === "allSettled") return true;
  const handles = method === "catch" || (method === "then" && outer.arguments.length > 1);
  return handles && holds(outer.callee, inner);
}
