// What one script shows without being run.

import path from "node:path";
import type { CallExpression, File, Node } from "@babel/types";
import { relativeImports } from "../../generate/render/imports.ts";
import { isFunction, readScopes, type Scopes } from "../../shared/input/scopes.ts";
import { nodesIn, parseScript } from "../../shared/input/script.ts";
import { scriptFlaw } from "../../shared/input/syntax.ts";
import { type Judgement, unparsable } from "../judgement.ts";
import { type Added, addedText, constantsOf } from "./added-text.ts";
import { commandLineAt } from "./command-lines.ts";
import { breaches } from "./contract/contract.ts";
import { type Import, importsOf } from "./imports.ts";
import {
  bare,
  lineOf,
  meaningOf,
  memberOf,
  nameOf,
  statementsOf,
  textOf,
  textsOf,
} from "./nodes.ts";
import { type Handler, unfinished } from "./sketch.ts";

interface Named {
  name: string;
  line?: number;
}

export interface Code {
  /** It was not parsed, so what it lacks proves nothing. */
  isOpaque?: boolean;
  /** It is a bundle, as this release has it. */
  isReleased?: boolean;
  /** What is wrong with it, or unfinished, whoever imports it. */
  fault?: Judgement;
  /** Where it goes against Pi's contract. */
  breaches: Judgement[];
  /** Its own words that it adds to every prompt. */
  added?: Added;
  /** The texts that it exports, by name. */
  constants?: Map<string, string>;
  imports: Import[];
  /** It imports something whose name is computed. */
  importsMore?: boolean;
  /** Absent where they cannot all be known. */
  exports?: string[];
  factory?: "works" | "empty" | "not a function";
  events: (Named & { isLeftOver?: boolean })[];
  /** Its commands and shortcuts, each with its place. */
  claims: (Named & { kind: "command" | "shortcut" })[];
  tools: string[];
  /** It registers a tool whose name is computed. */
  moreTools?: boolean;
  commands: string[];
  /** Its string literals, and the paths that it joins from them. */
  strings: Set<string>;
  patterns: string[];
  /** The names of its variables and properties. */
  names: Set<string>;
  /** The properties that it looks up, as opposed to those that it sets. */
  lookedUp: Set<string>;
  /** The command lines that it builds, in pieces. What is computed is `COMPUTED`. */
  commandLines: string[];
}

const blank = (): Code => ({
  breaches: [],
  imports: [],
  events: [],
  claims: [],
  tools: [],
  commands: [],
  strings: new Set(),
  patterns: [],
  names: new Set(),
  lookedUp: new Set(),
  commandLines: [],
});

/** A script of which nothing is known but the project's files that it imports. */
export function opaque(file: string, imported: string[] = []): Code {
  const imports = imported.map((target) => ({
    specifier: `./${path.posix.relative(path.posix.dirname(file), target)}`,
    names: [],
  }));
  return { ...blank(), isOpaque: true, imports };
}

export function readCode(file: string, text: string): Code {
  try {
    const tree = parseScript(file, text);
    return describe(file, tree, readScopes(tree));
  } catch (error) {
    // The files that it names are waiting for it, and are not to be called unread.
    const strings = new Set(text.match(/(?<=["'])[\w./-]+(?=["'])/g));
    const fault = unparsable(scriptFlaw(error));
    return { ...opaque(file, relativeImports(file, text)), strings, moreTools: true, fault };
  }
}

function describe(file: string, tree: File, scopes: Scopes): Code {
  const code = blank();
  code.commandLines = scopes.sites.flatMap((site) => commandLineAt(site, scopes) ?? []);
  const exported = defaultExport(scopes);
  const factory = meaningOf(exported, scopes);
  const handlers: Handler[] = [];

  for (const site of scopes.sites) {
    const { node } = site;
    const name = nameOf(node);
    if (name) code.names.add(name);
    const isLookUp =
      node.type.endsWith("MemberExpression") || site.parent?.node.type === "ObjectPattern";
    if (name && isLookUp) code.lookedUp.add(name);
    if (node.type === "StringLiteral") code.strings.add(node.value);
    if (node.type === "TemplateElement") code.strings.add(node.value.cooked ?? "");
    if (node.type === "RegExpLiteral") code.patterns.push(node.pattern);
    if (node.type === "CallExpression") {
      const joined = joinedPath(node, scopes);
      if (joined) code.strings.add(joined);
      handlers.push(...noteRegistration(code, node, factory, scopes));
    }
  }
  const entered = [factory, ...handlers.map(({ node }) => node)];
  const imported = importsOf(file, tree, scopes, entered, (node) => isPi(node, factory, scopes));
  code.exports = exportsOf(tree);
  if (factory) code.factory = factoryKind(factory);
  code.fault = unfinished({ tree, scopes, factory, handlers });
  code.breaches = breaches(tree, scopes, factory, handlers);
  for (const event of code.events) event.isLeftOver = isLeftOver(event.name, handlers);
  code.constants = constantsOf(scopes);
  code.added = addedText(handlers, scopes);
  return { ...code, ...imported };
}

/** Pi now sends `session_start` for these. */
export const FORMER_STARTS = /^session_(switch|fork|branch)$/;

/** A handler for an older Pi, whose work the script also does when a session starts. */
function isLeftOver(name: string, handlers: Handler[]): boolean {
  const callsOn = (wanted: string) =>
    handlers
      .filter(({ event }) => event === wanted)
      .flatMap(({ node }) => nodesIn(node))
      .flatMap((node) => (node.type === "CallExpression" && nameOf(node.callee)) || []);
  const former = FORMER_STARTS.test(name) ? callsOn(name) : [];
  return former.length > 0 && former.every((call) => callsOn("session_start").includes(call));
}

function factoryKind(factory: Node): Code["factory"] {
  if (/Literal$|^(Object|Array)Expression$/.test(factory.type)) return "not a function";
  return statementsOf(factory)?.length === 0 ? "empty" : "works";
}

function defaultExport({ sites }: Scopes): Node | undefined {
  for (const { node } of sites) {
    if (node.type === "ExportDefaultDeclaration") return node.declaration;
    if (node.type === "TSExportAssignment") return node.expression;
    if (node.type === "AssignmentExpression" && /^(exports|default)$/.test(nameOf(node.left) ?? ""))
      return node.right;
    if (node.type !== "ExportNamedDeclaration") continue;
    const named = node.specifiers.find(({ exported }) => nameOf(exported) === "default");
    if (named) return "local" in named ? named.local : named;
  }
  return undefined;
}

function exportsOf({ program }: File): string[] | undefined {
  const names = program.body.flatMap((node): (string | undefined)[] => {
    if (node.type === "ExportAllDeclaration") return [undefined];
    if (node.type === "ExportDefaultDeclaration") return ["default"];
    if (node.type !== "ExportNamedDeclaration") return [];
    const declared =
      node.declaration?.type === "VariableDeclaration"
        ? node.declaration.declarations
        : [node.declaration];
    return [
      ...node.specifiers.map(({ exported }) => nameOf(exported)),
      ...declared.flatMap((part) => (part && "id" in part ? [nameOf(part.id)] : [])),
    ];
  });
  const isCommonJs = names.length === 0 && program.body.length > 0;
  return !isCommonJs && names.every((name) => name !== undefined) ? names : undefined;
}

/** The last run of literal parts in `join(…)` or `resolve(…)`. */
function joinedPath(call: CallExpression, scopes: Scopes): string | undefined {
  if (!/^(join|resolve)$/.test(nameOf(call.callee) ?? "")) return undefined;
  const parts = call.arguments.map((part) => textOf(part, scopes));
  const last = parts.findLastIndex((part) => part !== undefined);
  const first = parts.findLastIndex((part, index) => index < last && part === undefined) + 1;
  return parts.slice(first, last + 1).join("/");
}

function noteRegistration(
  code: Code,
  call: CallExpression,
  factory: Node | undefined,
  scopes: Scopes,
): Handler[] {
  const [first, second] = call.arguments;
  const callee = bare(call.callee) ?? call.callee;
  const method = nameOf(callee);
  const handler = (label: string, node?: Node, event?: string): Handler[] => {
    const body = meaningOf(node, scopes);
    return body && isFunction(body) ? [{ label, node: body, event }] : [];
  };

  if (method === "registerTool" || method === "defineTool") {
    const name = textOf(memberOf(first, "name", scopes), scopes);
    const given = meaningOf(first, scopes);
    if (name) code.tools.push(name);
    else if (given?.type !== "CallExpression" || nameOf(given.callee) !== "defineTool")
      code.moreTools = true;
    return handler(`The tool ${name ?? "that it registers"}`, memberOf(first, "execute", scopes));
  }
  const key = method === "registerShortcut" ? keyOf(first, scopes) : undefined;
  if (key) code.claims.push({ kind: "shortcut", name: key, line: lineOf(call) });
  if (method === "registerCommand") {
    const names = textsOf(first, scopes);
    code.commands.push(...names);
    for (const name of names) code.claims.push({ kind: "command", name, line: lineOf(call) });
    return names
      .slice(0, 1)
      .flatMap((name) => handler(`The command /${name}`, memberOf(second, "handler", scopes)));
  }
  const name = method === "on" ? textOf(first, scopes) : undefined;
  if (name === undefined) return [];
  if (!("object" in callee) || !isPi(bare(callee.object), factory, scopes)) return [];
  code.events.push({ name, line: lineOf(call) });
  return handler(`The ${name} handler`, second, name);
}

/** A key as it is written, or as `Key.ctrlShift("p")` makes it. */
function keyOf(expression: Node | undefined, scopes: Scopes): string | undefined {
  const node = meaningOf(expression, scopes);
  if (node?.type !== "CallExpression") return textOf(node, scopes)?.toLowerCase();
  const isHelper = "object" in node.callee && nameOf(node.callee.object) === "Key";
  const key = isHelper && textOf(node.arguments[0], scopes);
  return key ? `${nameOf(node.callee)?.replace(/[A-Z]/g, "+$&")}+${key}`.toLowerCase() : undefined;
}

/** Streams and processes have an `on` too. */
function isPi(node: Node | undefined, factory: Node | undefined, scopes: Scopes): boolean {
  const id = node && scopes.bindingOf.get(node)?.id;
  if (nameOf(node) === "pi" || (id && factory && "params" in factory && factory.params[0] === id))
    return true;
  const type =
    id?.typeAnnotation?.type === "TSTypeAnnotation" ? id.typeAnnotation.typeAnnotation : undefined;
  return type?.type === "TSTypeReference" && nameOf(type.typeName) === "ExtensionAPI";
}
