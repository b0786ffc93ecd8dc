// Which names a script takes from a module that it imports.
import type { Node } from "@babel/types";
import { isFunction, type Scopes, type Site, usesOf } from "../../shared/input/scopes.ts";

export interface Taken {
  /** The nodes that name them. */
  names: Node[];
  /** The whole module goes where it cannot be followed, such as into a call. */
  escapes: boolean;
}

export function nameIn(node?: Node | null): string | undefined {
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.raw;
  if (node?.type === "StringLiteral") return node.value;
  return node?.type === "Identifier" ? node.name : undefined;
}

export function specifierAt(node: Node): string | undefined {
  if (node.type === "TSExternalModuleReference") return nameIn(node.expression);
  if (node.type !== "CallExpression") return "source" in node ? nameIn(node.source) : undefined;
  const isImport = node.callee.type === "Import" || nameIn(node.callee) === "require";
  return isImport ? nameIn(node.arguments[0]) : undefined;
}

/** `site` has a specifier. A name that only types use is dropped before the code runs. */
export function namesTaken(site: Site, scopes: Scopes): Taken {
  const taken: Taken = { names: [], escapes: false };
  const seen = new Set<Node>();

  /** From a pattern or a variable that the module is put in. */
  function into(target: Node | null | undefined): void {
    if (target?.type === "ObjectPattern")
      for (const part of target.properties)
        if ("key" in part) taken.names.push(...(part.computed ? [] : [part.key]));
        else taken.escapes = true;
    else if (target?.type === "Identifier") usesOf(target, scopes).forEach(follow);
    else if (target) taken.escapes = true;
  }

  /** From the module, a promise of it or a function that gives it. */
  function follow({ node, parent }: Site): void {
    if (!parent || seen.has(node)) return;
    seen.add(node);
    const outer = parent.node;
    if (outer.type === "VariableDeclarator" || outer.type === "TSImportEqualsDeclaration") {
      into(outer.id);
    } else if (outer.type === "AssignmentExpression") {
      if (outer.right === node) into(outer.left);
      follow(parent);
    } else if ("object" in outer && "computed" in outer && outer.object === node) {
      const call = parent.parent?.node;
      const callback = call?.type === "CallExpression" ? call.arguments[0] : undefined;
      const name = nameIn(outer.property);
      if (name === "then" && callback && "params" in callback) into(callback.params[0]);
      else if (/^(then|catch|finally)$/.test(name ?? "")) taken.escapes = true;
      else if (!outer.computed || outer.property.type !== "Identifier")
        taken.names.push(outer.property);
    } else if (passesOn(outer, node)) follow(parent);
    else if (outer.type !== "ExpressionStatement") taken.escapes = true;
  }

  const { node } = site;
  if (node.type === "ImportDeclaration") {
    for (const one of node.specifiers)
      if (one.type !== "ImportSpecifier") into(one.local);
      else if (usesOf(one.local, scopes).length > 0) taken.names.push(one.imported);
  } else if (node.type === "ExportNamedDeclaration") {
    for (const one of node.specifiers)
      if (one.type === "ExportSpecifier" && one.exportKind !== "type") taken.names.push(one.local);
  } else if (node.type !== "ExportAllDeclaration") follow(site);
  return taken;
}

const passesOn = (outer: Node, node: Node): boolean =>
  /^(Await|Logical|TS(As|NonNull))Expression$/.test(outer.type) ||
  (isFunction(outer) && "body" in outer && outer.body === node) ||
  (outer.type === "CallExpression" && (outer.callee === node || nameIn(outer.callee) === "once"));

/** Every member that the script reads or destructures, but those of a global and of another import. */
export function membersAnywhere({ sites, bindingOf }: Scopes): Node[] {
  const isElsewhere = (object: Node) =>
    object.type === "Identifier" &&
    (bindingOf.get(object)?.site.node.type ?? "Import").startsWith("Import");
  return sites.flatMap(({ node }) => {
    if (node.type === "ObjectPattern")
      return node.properties.flatMap((part) => ("key" in part ? part.key : []));
    return "object" in node && "property" in node && !isElsewhere(node.object) ? node.property : [];
  });
}
