// Finds where a user's code imports more of the runtime than its entry points export. Pi would give it `undefined`.
import path from "node:path";
import type { Node } from "@babel/types";
import { attempt } from "../../shared/disk.ts";
import { isFunction, readScopes, type Scopes, type Site } from "../../shared/input/scopes.ts";
import { parseScript } from "../../shared/input/script.ts";
import { lineAt } from "../../shared/yaml-slip.ts";
import { pathsMeant, pathsNamed } from "../render/imports.ts";
import { bundles } from "../render/runtime.ts";

export interface PrivateImport {
  line?: number;
  reason: string;
  next: string;
}

/** `isGone` tells the files of an earlier runtime. */
export function privateImports(
  file: string,
  text: string,
  isGone: (file: string) => boolean = () => false,
): PrivateImport[] {
  const specifierOf = (bundle: string) =>
    path.posix.relative(path.posix.dirname(file), bundle).replace(/^(?!\.)/, "./");
  const homesOf = (name: string) =>
    [...bundles()].flatMap(([bundle, { publicNames }]) =>
      publicNames?.includes(name) ? `Import ${name} from ${specifierOf(bundle)}.` : [],
    );

  const isPrivate = (target: string) =>
    isGone(target) || (bundles().has(target) && !bundles().get(target)?.publicNames);
  const files = pathsNamed(file, text)
    .filter(({ target }) => isPrivate(target))
    .map(({ target, offset }) => {
      const names = /\{([^{}]*)\}\s*$/.exec(text.slice(Math.max(0, offset - 2000), offset))?.[1];
      const ways = [
        ...(names?.match(/\w+/g) ?? []).flatMap(homesOf),
        "Copy what no entry point has into a file of your own.",
      ];
      const reason = `${target} is no entry point of this release's runtime.`;
      return { line: lineAt(text, offset), reason, next: ways.join(" ") };
    });

  const scopes = attempt(() => readScopes(parseScript(file, text)));
  const names = scopes?.sites.flatMap((site) => {
    const bundle = pathsMeant(file, specifierAt(site.node) ?? "").find((one) => bundles().has(one));
    const publicNames = bundle && bundles().get(bundle)?.publicNames;
    if (!publicNames) return [];
    return namesTaken(site, scopes).flatMap((node) => {
      const name = nameIn(node);
      if (!name || publicNames.includes(name)) return [];
      const next =
        homesOf(name)[0] ??
        `Copy it into a file of your own, or use one of ${publicNames.join(", ")}.`;
      const reason = `${name} is no public name of ${path.posix.basename(bundle)}.`;
      return { line: node.loc?.start.line, reason, next };
    });
  });
  return [...files, ...(names ?? [])];
}

const nameIn = (node?: Node | null): string | undefined =>
  node?.type === "Identifier" ? node.name : node?.type === "StringLiteral" ? node.value : undefined;

function specifierAt(node: Node): string | undefined {
  if (node.type !== "CallExpression") return "source" in node ? nameIn(node.source) : undefined;
  const isImport = node.callee.type === "Import" || nameIn(node.callee) === "require";
  return isImport ? nameIn(node.arguments[0]) : undefined;
}

/** An import that only types use is dropped before the code runs. */
function namesTaken(site: Site, scopes: Scopes): Node[] {
  const { node } = site;
  if (node.type === "CallExpression") return membersRead(site, scopes);
  if (node.type === "ExportNamedDeclaration")
    return node.specifiers.flatMap((one) =>
      one.type === "ExportSpecifier" && one.exportKind !== "type" ? one.local : [],
    );
  if (node.type !== "ImportDeclaration") return [];
  return node.specifiers.flatMap((one) => {
    if (one.type !== "ImportSpecifier") return membersOf(one.local, scopes);
    return usesOf(one.local, scopes).length > 0 ? one.imported : [];
  });
}

const usesOf = (id: Node, { bindings }: Scopes): Site[] =>
  bindings.find((binding) => binding.id === id)?.uses ?? [];

/** Follows a module, a promise of it or a function that gives it, to the members that are read. */
function membersRead({ node, parent }: Site, scopes: Scopes, seen = new Set<Node>()): Node[] {
  if (!parent || seen.has(node)) return [];
  seen.add(node);
  const outer = parent.node;
  if (outer.type === "VariableDeclarator") return membersOf(outer.id, scopes, seen);
  if ("object" in outer && "computed" in outer && outer.object === node) {
    const call = parent.parent?.node;
    const callback = call?.type === "CallExpression" ? call.arguments[0] : undefined;
    const name = nameIn(outer.property);
    if (name === "then")
      return callback && "params" in callback ? membersOf(callback.params[0], scopes, seen) : [];
    const isKnown = !outer.computed || outer.property.type === "StringLiteral";
    return isKnown && name !== "catch" && name !== "finally" ? [outer.property] : [];
  }
  const passesItOn =
    /^(Await|TS(As|NonNull))Expression$/.test(outer.type) ||
    (isFunction(outer) && "body" in outer && outer.body === node) ||
    (outer.type === "CallExpression" && (outer.callee === node || nameIn(outer.callee) === "once"));
  return passesItOn ? membersRead(parent, scopes, seen) : [];
}

/** The same, from a pattern or a variable that the module is put in. */
function membersOf(target: Node | undefined, scopes: Scopes, seen?: Set<Node>): Node[] {
  if (target?.type === "ObjectPattern")
    return target.properties.flatMap((part) => ("key" in part && !part.computed ? part.key : []));
  return target ? usesOf(target, scopes).flatMap((use) => membersRead(use, scopes, seen)) : [];
}
