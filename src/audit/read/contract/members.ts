// Methods and fields that a script takes from Pi's objects, and that they do not have.
import type { Node } from "@babel/types";
import { keysOf, type Type, variantsOf } from "../../../pi/contract.ts";
import { isFunction, type Scopes, type Site } from "../../../shared/input/scopes.ts";
import { nodesIn } from "../../../shared/input/script.ts";
import { nearest } from "../../../shared/input/suggest.ts";
import { broken, type Judgement } from "../../judgement.ts";
import { above, bare, lineOf, nameOf } from "../nodes.ts";
import { type Inferred, isCall } from "./infer.ts";

const COMMAND_CONTEXT = { named: "ExtensionCommandContext" };

function membersOf(type: Type | undefined): string[] | undefined {
  const present = variantsOf(type).filter((one) => one !== "undefined");
  const isText = present.length > 0 && present.every((one) => one === "string");
  return isText ? Object.getOwnPropertyNames(String.prototype) : keysOf(type);
}

export function unknownMembers(scopes: Scopes, { typeOf, patterns }: Inferred): Judgement[] {
  const setHere = new Set(
    scopes.sites.map(({ node }) => node.type === "AssignmentExpression" && nameOf(bare(node.left))),
  );
  const lacks = (type: Type | undefined, name = "_") =>
    membersOf(type)?.includes(name) === false &&
    !(name in Object.prototype || name.startsWith("_") || setHere.has(name));
  const isKnown = (node: Node) =>
    "object" in node && !!membersOf(typeOf(node.object))?.includes(nameOf(node) ?? "");

  const taken = scopes.sites.filter(
    ({ node }) => "object" in node && lacks(typeOf(node.object), nameOf(node)),
  );
  const expected = new Set(
    taken.filter((site) => mayBeAbsent(site, taken, isKnown)).map(({ node }) => nameOf(node)),
  );
  const read = taken
    .filter(({ node }) => !expected.has(nameOf(node)))
    .map(({ node }) => fault(node, written(node), "object" in node ? typeOf(node.object) : []));
  const takenApart = [...patterns].flatMap(([pattern, type]) =>
    (pattern.type === "ObjectPattern" ? pattern.properties : [])
      .filter((part) => lacks(type, nameOf(part)))
      .map((part) => fault(part, nameOf(part) ?? "", type)),
  );
  return [...read, ...takenApart];
}

function written(node: Node | undefined): string {
  const inner = bare(node);
  if (inner && isCall(inner)) return `${written(inner.callee)}()`;
  const owner = inner && "object" in inner ? written(inner.object) : "";
  return [owner, nameOf(inner)].filter(Boolean).join(".");
}

function fault(node: Node, name: string, type: Type | undefined): Judgement {
  const [key, known] = [nameOf(node) ?? "", keysOf(type)];
  const says = (reason: string, next: string) =>
    broken("unknown-member", `It uses ${name}, ${reason}.`, next, lineOf(node));
  if (!known)
    return says(
      "which a string does not have",
      "Pi passes a string there: check the name, and the order of the parameters.",
    );
  if (known.includes("hasUI") && keysOf(COMMAND_CONTEXT)?.includes(key))
    return says("which Pi gives only to a command's handler", "Do that in a command.");
  const meant = nearest(key, known, key.length > 5 ? 2 : 1);
  const listed = known.length > 10 ? "See Pi's docs/extensions.md." : `It has ${known.join(", ")}.`;
  return says("which Pi does not have", meant ? `Did you mean ${meant}?` : listed);
}

/** The script looks whether the method is there, or has what Pi does give as an alternative. */
function mayBeAbsent(site: Site, all: Site[], isKnown: (node: Node) => boolean): boolean {
  const { node, parent } = withCasts(site);
  const outer = parent?.node;
  if (outer?.type === "OptionalCallExpression" && outer.callee === node && outer.optional)
    return true;
  if (outer?.type === "UnaryExpression" && outer.operator === "typeof" && isMethodOfCommands(site))
    return true;
  const isCalled = ({ node: one, parent: call }: Site) =>
    nameOf(one) === nameOf(site.node) && !!call && isCall(call.node) && call.node.callee === one;
  if (!isCalled(site) && all.some(isCalled)) return true;
  return hasAlternative(site, isKnown) || isTypeChecked(site) || testsForList(site);
}

/** The outermost expression that is still this value, as in `(ctx.id as string)!`. */
function withCasts(site: Site): Site {
  let outer = site;
  while (outer.parent && bare(outer.parent.node) === site.node) outer = outer.parent;
  return outer;
}

/** As in `input.file ?? input.path`, or `firstOf(input.file, input.path)`. */
function hasAlternative(site: Site, isKnown: (node: Node) => boolean): boolean {
  const { node, parent } = withCasts(site);
  let choice: Node | undefined;
  for (let up = parent; up && /Expression$/.test(up.node.type); up = up.parent) {
    if (/Function/.test(up.node.type)) break;
    const isOr = up.node.type === "LogicalExpression" && up.node.operator !== "&&";
    const isAmongFields =
      isCall(up.node) &&
      up === parent &&
      up.node.callee !== node &&
      "object" in site.node &&
      up.node.arguments.every((one) => "object" in one);
    if (isOr || isAmongFields || /^(Conditional|Array)Expression$/.test(up.node.type))
      choice = up.node;
  }
  const owners = new Set(nodesIn(site.node).map(written));
  return !!choice && nodesIn(choice).some((one) => isKnown(one) && !owners.has(written(one)));
}

/** As in `const id = ctx.id; if (typeof id === "string")`. */
function isTypeChecked(site: Site): boolean {
  const outer = withCasts(site).parent?.node;
  const owner = above(site, isFunction)?.node;
  if (outer?.type !== "VariableDeclarator" || !owner) return false;
  return nodesIn(owner).some(
    (one) =>
      one.type === "UnaryExpression" &&
      one.operator === "typeof" &&
      nameOf(one.argument) === nameOf(outer.id),
  );
}

const isMethodOfCommands = ({ node }: Site): boolean =>
  !!keysOf(COMMAND_CONTEXT)?.includes(nameOf(node) ?? "");

/** As in `Array.isArray(args) ? args.join(" ") : args`. */
const testsForList = (site: Site): boolean =>
  !!above(
    site,
    (node) =>
      "test" in node && !!node.test && isCall(node.test) && nameOf(node.test.callee) === "isArray",
  );
