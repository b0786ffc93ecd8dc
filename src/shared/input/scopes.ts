// One walk over a syntax tree, which ties each use of a name to its declaration. Types are left out.
import type { File, Identifier, Node } from "@babel/types";
import { isOfTypes } from "./script.ts";

/** A node and the way up from it. */
export interface Site<Type extends Node = Node> {
  node: Type;
  parent?: Site;
}

export interface Binding {
  name: string;
  /** The declarator, function, class or import that declares it. For a parameter, its function. */
  site: Site;
  id: Identifier;
  uses: Site[];
}

export interface Scopes {
  /** Every node that runs, in the order of the text. */
  sites: Site[];
  bindings: Binding[];
  bindingOf: Map<Node, Binding>;
  undeclared: Site<Identifier>[];
}

interface Scope {
  names: Map<string, Binding>;
  outer?: Scope;
  holdsVars: boolean;
}

const FUNCTION =
  /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const BLOCK =
  /^(BlockStatement|For(In|Of)?Statement|SwitchStatement|CatchClause|ClassExpression|StaticBlock|TSModuleBlock|TSEnumDeclaration)$/;
const TYPE_ONLY = /^TS(InterfaceDeclaration|TypeAliasDeclaration|Declare\w+|IndexSignature)$/;
const NO_CODE = new Set([
  "loc",
  "extra",
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeParameters",
  "implements",
  "label",
  "meta",
  "imported",
  "exported",
  "attributes",
]);

export const isFunction = (node: Node): boolean => FUNCTION.test(node.type);

/** The uses of a name, given its declaration or one of those uses. */
export const usesOf = (id: Node, { bindings, bindingOf }: Scopes): Site[] =>
  (bindingOf.get(id) ?? bindings.find((binding) => binding.id === id))?.uses ?? [];

export function readScopes(file: File): Scopes {
  const result: Scopes = { sites: [], bindings: [], bindingOf: new Map(), undeclared: [] };
  const uses: [Site<Identifier>, Scope][] = [];
  const declarations = new Set<Node>();

  function declare(pattern: Node | null | undefined, site: Site, scope: Scope) {
    for (const id of namesIn(pattern)) {
      const binding = { name: id.name, site, id, uses: [] };
      declarations.add(id);
      scope.names.set(id.name, binding);
      result.bindings.push(binding);
    }
  }

  function visit(site: Site, outer: Scope) {
    const { node } = site;
    if (isErased(node)) return;
    result.sites.push(site);
    if (node.type === "Identifier" && !declarations.has(node))
      uses.push([site as Site<Identifier>, outer]);
    const opens = isFunction(node) || BLOCK.test(node.type);
    const scope = opens ? { names: new Map(), outer, holdsVars: isFunction(node) } : outer;

    if (node.type === "VariableDeclarator") {
      const list = site.parent?.node;
      declare(
        node.id,
        site,
        list?.type === "VariableDeclaration" && list.kind === "var" ? varScope(scope) : scope,
      );
    } else if ("id" in node)
      declare(node.id, site, node.type.endsWith("Declaration") ? outer : scope);
    if ("params" in node) for (const parameter of node.params) declare(parameter, site, scope);
    if (node.type === "CatchClause") declare(node.param, site, scope);
    if (node.type.startsWith("Import") && "local" in node) declare(node.local, site, scope);

    for (const child of childrenOf(node)) visit({ node: child, parent: site }, scope);
  }

  visit({ node: file.program }, { names: new Map(), holdsVars: true });
  for (const [site, scope] of uses) {
    const binding = lookUp(site.node.name, scope);
    binding?.uses.push(site);
    if (binding) result.bindingOf.set(site.node, binding);
    else result.undeclared.push(site);
  }
  return result;
}

const varScope = (scope: Scope): Scope =>
  scope.holdsVars || !scope.outer ? scope : varScope(scope.outer);
const lookUp = (name: string, scope?: Scope): Binding | undefined =>
  scope && (scope.names.get(name) ?? lookUp(name, scope.outer));

const isErased = (node: Node): boolean =>
  TYPE_ONLY.test(node.type) || ("declare" in node && !!node.declare) || isOfTypes(node);

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  const isComputed = "computed" in node && node.computed;
  for (const [key, value] of Object.entries(node)) {
    if (typeof value !== "object" || !value || NO_CODE.has(key) || node.type === "PrivateName")
      continue;
    if ((key === "key" || key === "property") && !isComputed) continue;
    if (key === "specifiers" && node.type === "ExportNamedDeclaration" && node.source) continue;
    for (const child of Array.isArray(value) ? value : [value])
      if (child?.type) children.push(child);
  }
  return children;
}

function namesIn(pattern: Node | null | undefined): Identifier[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) =>
        namesIn(part.type === "RestElement" ? part : part.value),
      );
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    case "TSParameterProperty":
      return namesIn(pattern.parameter);
    default:
      return [];
  }
}
