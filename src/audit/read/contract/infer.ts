// Follows Pi's objects through a script: from the factory's `pi`, into handlers, and on into the script's own helpers.

import type { CallExpression, File, Node, OptionalCallExpression } from "@babel/types";
import {
  API,
  allKeysOf,
  arraysIn,
  awaited,
  type FunctionType,
  functionsIn,
  literalsIn,
  memberType,
  type Type,
} from "../../../pi/contract.ts";
import { PI_PACKAGES } from "../../../pi/names.ts";
import { isFunction, type Scopes, usesOf } from "../../../shared/input/scopes.ts";
import { bare, meaningOf, nameOf, textOf } from "../nodes.ts";
import { narrowedToTools } from "./tool-events.ts";
import { valuesOf } from "./values.ts";

export type Call = CallExpression | OptionalCallExpression;

export const isCall = (node: Node): node is Call => node.type.endsWith("CallExpression");

/** A value that the script hands to Pi. */
export interface Handed {
  node: Node;
  type: Type;
  /** Whose value it is, such as "The tool_call handler" or "pi.exec". */
  owner: string;
  isResult: boolean;
  /** The key or the parameter that holds it. */
  key?: string;
}

export interface Inferred {
  typeOf(node: Node | null | undefined): Type | undefined;
  /** The overloads that a call of one of Pi's methods may mean. */
  signaturesOf(call: Call): FunctionType[];
  handed: Handed[];
  /** Each pattern that takes a value of Pi's apart. */
  patterns: Map<Node, Type>;
}

/** A helper that says it takes one context may be given a richer one. */
const ANY_CONTEXT = ["ExtensionCommandContext", "ExtensionToolContext"].map((named) => ({ named }));
const ANNOTATIONS: Record<string, Type> = {
  ExtensionAPI: API,
  ExtensionContext: ANY_CONTEXT,
  ExtensionCommandContext: ANY_CONTEXT,
  ExtensionToolContext: ANY_CONTEXT,
};

/** Each round carries types one helper further. */
const ROUNDS = 3;

export function infer(tree: File, scopes: Scopes, factory: Node | undefined): Inferred {
  /** By the identifier that declares a name, and then by where each type came from. */
  const bound = new Map<Node, Map<object, Type>>();
  const patterns = new Map<Node, Type>();
  let handed: Handed[] = [];
  const assigned = new Set(
    scopes.sites.flatMap(({ node }) =>
      node.type === "AssignmentExpression" ? (scopes.bindingOf.get(node.left)?.id ?? []) : [],
    ),
  );

  function typeOf(expression: Node | null | undefined): Type | undefined {
    const node = bare(expression);
    if (!node) return undefined;
    if (node.type === "Identifier") {
      const id = scopes.bindingOf.get(node)?.id;
      const types = id && bound.get(id);
      return types && [...types.values()];
    }
    if (node.type === "AwaitExpression") return awaited(typeOf(node.argument));
    if (isCall(node)) {
      const returned = signaturesOf(node).map(({ returns }) => returns);
      return returned.length > 0 ? returned : undefined;
    }
    // As in `event.input ?? {}`.
    if (node.type === "LogicalExpression" && isEmptyObject(node.right)) return typeOf(node.left);
    if (!("object" in node)) return undefined;
    const [key, owner] = [nameOf(node), typeOf(node.object)];
    return key && owner ? memberType(owner, key) : undefined;
  }

  function signaturesOf(call: Call): FunctionType[] {
    const type = typeOf(call.callee);
    const all = type ? functionsIn(type) : [];
    if (nameOf(bare(call.callee)) !== "on" || all.length < 10 || call.arguments.length < 2)
      return all;
    const event = textOf(call.arguments[0], scopes) ?? "";
    return all.filter(({ params }) => literalsIn(params[0]).includes(event));
  }

  function bind(target: Node | null | undefined, type: Type | undefined, source: object): void {
    if (target?.type === "AssignmentPattern") bind(target.left, type, source);
    else if (target?.type === "Identifier") {
      const types = bound.get(target) ?? new Map<object, Type>();
      const known = assigned.has(target) && source !== target ? "any" : (type ?? "any");
      if (!types.has(target)) bound.set(target, types.set(source, known));
    } else if (target?.type === "ObjectPattern" && type) {
      patterns.set(target, type);
      for (const part of target.properties)
        if (part.type === "ObjectProperty")
          bind(part.value, memberType(type, nameOf(part) ?? ""), source);
    }
  }

  function hand(expression: Node | null | undefined, wanted: Omit<Handed, "node">): void {
    for (const node of valuesOf(expression, scopes)) {
      handed.push({ ...wanted, node });
      if (node.type === "ArrayExpression") {
        const type = arraysIn(wanted.type).map(({ items }) => items);
        for (const item of type.length > 0 ? node.elements : []) hand(item, { ...wanted, type });
      }
      for (const part of node.type === "ObjectExpression" ? node.properties : []) {
        const key = nameOf(part);
        const type = key && memberType(wanted.type, key);
        if (type)
          hand(part.type === "ObjectProperty" ? part.value : part, { ...wanted, type, key });
      }
      if (isFunction(node)) enter(node, wanted);
    }
  }

  function enter(node: Node, { type, owner, key }: Omit<Handed, "node">): void {
    const [signature, other] = functionsIn(type);
    if (!signature || other || !("params" in node)) return;
    if (!misplacedParameter(node, signature, scopes))
      for (const [at, param] of node.params.entries())
        bind(param, narrowedToTools(signature.params[at], node, scopes), signature);
    const returns = awaited(signature.returns);
    // Of other callbacks, such as a renderer, Pi takes objects of many classes.
    if (key !== "execute" && !(key === "handler" && owner.endsWith("handler"))) return;
    for (const result of valuesOf(node, scopes, true))
      hand(result, { type: returns, owner, isResult: true });
  }

  function follow(call: Call): void {
    const helper = meaningOf(call.callee, scopes);
    if (helper && isFunction(helper) && "params" in helper)
      for (const [at, param] of helper.params.entries())
        bind(param, typeOf(call.arguments[at]), call);

    const fitting = signaturesOf(call).filter(
      ({ required, params }) =>
        call.arguments.length >= required && call.arguments.length <= params.length,
    );
    const isTool = nameOf(call.callee) === "defineTool";
    const signatures = isTool ? functionsIn(memberType(API, "registerTool")) : fitting;
    for (const [at, argument] of call.arguments.entries()) {
      if (argument.type === "SpreadElement") return;
      const type = signatures.map(({ params }) => params[at] ?? "any");
      const key = signatures[0]?.names[at];
      if (type.length > 0)
        hand(argument, { type, key, owner: ownerOf(call, scopes), isResult: false });
    }
  }

  const annotations = { ...importedTypes(tree), ...ANNOTATIONS };
  // What a name says of itself is its own source, and no other overrules that.
  for (const { id } of scopes.bindings) {
    const type = annotationOf(id, annotations);
    if (type) bind(id, type, id);
  }
  if (factory && "params" in factory && factory.params[0] && isPiFactory(factory, scopes))
    bind(factory.params[0], API, factory.params[0]);

  for (let round = 0; round < ROUNDS && bound.size + patterns.size > 0; round++) {
    handed = [];
    for (const { node } of scopes.sites) {
      if (isCall(node)) follow(node);
      if (node.type === "VariableDeclarator" && node.init) bind(node.id, typeOf(node.init), node);
    }
  }
  return { typeOf, signaturesOf, handed, patterns };
}

const isEmptyObject = (node: Node): boolean =>
  node.type === "ObjectExpression" && node.properties.length === 0;

/** Those that only Pi makes values of, such as its theme. */
function importedTypes({ program }: File): Record<string, Type> {
  const names = program.body
    .flatMap((node) =>
      node.type === "ImportDeclaration" && PI_PACKAGES.includes(node.source.value)
        ? node.specifiers
        : [],
    )
    .map(({ local }) => local.name)
    .filter((name) => /^(Theme|OverlayHandle|ModelRegistry|ExtensionUIContext)$/.test(name));
  return Object.fromEntries(names.map((named) => [named, { named }]));
}

function annotationOf(id: Node, annotations: Record<string, Type>): Type | undefined {
  const note = "typeAnnotation" in id ? id.typeAnnotation : undefined;
  const type = note?.type === "TSTypeAnnotation" ? note.typeAnnotation : undefined;
  const parts = type?.type === "TSUnionType" ? type.types : [type];
  const [only, other] = parts.filter((part) => !/Undefined|Null/.test(part?.type ?? ""));
  const name = only?.type === "TSTypeReference" && !other ? nameOf(only.typeName) : undefined;
  return name && Object.hasOwn(annotations, name) ? annotations[name] : undefined;
}

/** A library may have a default export too, which takes something else. */
function isPiFactory(factory: Node, scopes: Scopes): boolean {
  const [first] = "params" in factory ? factory.params : [];
  const known = allKeysOf(API);
  const isUsedSo = (id: Node) =>
    usesOf(id, scopes).some(({ parent }) => {
      const name = nameOf(parent?.node) ?? "";
      return name.startsWith("register") ? known.includes(name) : name === "on";
    });
  return !!first && (nameOf(first) === "pi" || isUsedSo(first));
}

function ownerOf(call: Call, scopes: Scopes): string {
  const method = nameOf(bare(call.callee)) ?? "It";
  const name = textOf(call.arguments[0], scopes);
  if (method === "on" && name) return `The ${name} handler`;
  if (method === "registerCommand" && name) return `The command /${name}`;
  return /^(register|define)Tool$/.test(method) ? "A tool" : method;
}

/** A parameter that is in use, and has the name of one that Pi passes in another place. */
export function misplacedParameter(
  node: Node,
  { names }: FunctionType,
  scopes: Scopes,
): Node | undefined {
  return ("params" in node ? node.params : []).find((param, at) => {
    const name = nameOf(param)?.replace(/^_/, "").replace("context", "ctx") ?? "";
    const place = /^(ctx|signal|onUpdate|params)$/.test(name) ? names.indexOf(name) : -1;
    return place >= 0 && place !== at && usesOf(param, scopes).length > 0;
  });
}
