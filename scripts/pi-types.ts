// Reduces Pi's declaration files to the few kinds of type that audit can hold code to. What it cannot follow is `any`.
import { readFileSync } from "node:fs";
import { parse } from "@babel/parser";
import type { Node } from "@babel/types";
import { nameOf } from "../src/audit/read/nodes.ts";
import { type ObjectType, type Type, variantsOf } from "../src/pi/contract.ts";

type Arguments = Record<string, Type>;
type Maybe = Node | null | undefined;

const PRIMITIVES: Record<string, string> = {
  TSStringKeyword: "string",
  TSNumberKeyword: "number",
  TSBooleanKeyword: "boolean",
  TSUndefinedKeyword: "undefined",
  TSVoidKeyword: "undefined",
  TSNullKeyword: "undefined",
};

/** Of two declarations with one name, that of the earlier file counts. */
function declarationsIn(files: string[]): Map<string, Node> {
  const found = new Map<string, Node>();
  for (const file of files) {
    const { program } = parse(readFileSync(file, "utf8"), {
      sourceType: "module",
      allowUndeclaredExports: true,
      plugins: [["typescript", { dts: true }]],
    });
    for (const statement of program.body) {
      const outer = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
      const node = outer?.type === "VariableDeclaration" ? outer.declarations[0] : outer;
      const name = node && "id" in node && nameOf(node.id);
      if (node && name && !found.has(name)) found.set(name, node);
    }
  }
  return found;
}

/** The types that `roots` lead to, by name. `standIns` are taken in place of what is declared. */
export function typesFrom(
  files: string[],
  roots: string[],
  standIns: Record<string, Type>,
): Record<string, Type> {
  const declarations = declarationsIn(files);
  const types: Record<string, Type> = {};

  function named(name: string, given: Type[] = []): Type {
    if (Object.hasOwn(standIns, name)) return standIns[name] ?? "any";
    const node = declarations.get(name);
    if (!node) return "any";
    const parameters = "typeParameters" in node ? node.typeParameters : undefined;
    const names: Node[] = parameters && "params" in parameters ? parameters.params : [];
    const args = Object.fromEntries(
      names.map((one, at) => [String("name" in one && one.name), given[at] ?? "any"]),
    );
    if (name === "ExtensionHandler") return declared(node, { ...args, R: given[1] ?? "undefined" });
    if (!(name in types)) {
      types[name] = "any";
      types[name] = declared(node, {});
    }
    return { named: name };
  }

  function declared(node: Node, args: Arguments): Type {
    if (node.type === "TSTypeAliasDeclaration") return typeOf(node.typeAnnotation, args);
    if (node.type === "VariableDeclarator") return annotated(node.id, args);
    if (node.type === "ClassDeclaration")
      return node.superClass ? "any" : objectOf(node.body.body, args);
    if (node.type !== "TSInterfaceDeclaration") return "any";
    const bases = (node.extends ?? []).map((base) => referenceTo(base.expression, base, args));
    return merged([...bases, objectOf(node.body.body, args)]);
  }

  function merged(parts: Type[]): Type {
    const all = variantsOf(parts, types);
    const objects = all.filter((one) => typeof one === "object" && "keys" in one);
    if (objects.length !== parts.length || all.length !== parts.length) return "any";
    return {
      keys: Object.assign({}, ...objects.map(({ keys }) => keys)),
      optional: objects.flatMap(({ optional }) => optional),
    };
  }

  function objectOf(members: Node[], args: Arguments): Type {
    const object: ObjectType = { keys: {}, optional: [] };
    for (const member of members) {
      const name = nameOf(member);
      if (member.type === "TSIndexSignature") return "any";
      if (!name || name === "constructor") continue;
      const isMethod = "kind" in member && member.kind === "method";
      const type = isMethod ? functionOf(member, args) : annotated(member, args);
      const earlier = Object.hasOwn(object.keys, name) && object.keys[name];
      object.keys[name] = earlier ? [earlier, type].flat() : type;
      if ("optional" in member && member.optional) object.optional.push(name);
    }
    return object;
  }

  function functionOf(node: Node, args: Arguments): Type {
    const params: Node[] =
      "parameters" in node ? node.parameters : "params" in node ? node.params : [];
    const fixed = params.filter(({ type }) => type !== "RestElement");
    return {
      params: fixed.map((param) => annotated(param, args)),
      names: fixed.map((param) => nameOf(param) ?? "options"),
      required: fixed.filter((param) => !("optional" in param && param.optional)).length,
      returns: annotated(node, args),
    };
  }

  function annotated(node: Node, args: Arguments): Type {
    const note =
      ("returnType" in node && node.returnType) ||
      ("typeAnnotation" in node && node.typeAnnotation);
    return note && "typeAnnotation" in note ? typeOf(note.typeAnnotation, args) : "any";
  }

  function referenceTo(id: Node, node: Node, args: Arguments): Type {
    const name = (id.type === "TSQualifiedName" ? id.right.name : nameOf(id)) ?? "";
    const list = "typeParameters" in node ? node.typeParameters : undefined;
    const given = list && "params" in list ? list.params.map((one: Node) => typeOf(one, args)) : [];
    const [first = "any", second = []] = given;
    if (name === "Promise") return { promise: first };
    if (name === "Array" || name === "ReadonlyArray") return { items: first };
    if (["Static", "TObject", "Readonly"].includes(name)) return first;
    if (name !== "Pick" && name !== "Omit") return args[name] ?? named(name, given);

    const [whole, other] = variantsOf(first, types);
    if (typeof whole !== "object" || !("keys" in whole) || other) return "any";
    const chosen = variantsOf(second, types).map((one) => Object.values(one)[0]);
    const isKept = (key: string) => chosen.includes(key) === (name === "Pick");
    return {
      keys: Object.fromEntries(Object.entries(whole.keys).filter(([key]) => isKept(key))),
      optional: whole.optional.filter(isKept),
    };
  }

  function typeOf(node: Maybe, args: Arguments): Type {
    switch (node?.type) {
      case "TSUnionType":
        return node.types.map((one) => typeOf(one, args));
      case "TSIntersectionType":
        return merged(node.types.map((one) => typeOf(one, args)));
      case "TSTypeLiteral":
        return objectOf(node.members, args);
      case "TSFunctionType":
        return functionOf(node, args);
      case "TSArrayType":
        return { items: typeOf(node.elementType, args) };
      case "TSParenthesizedType":
        return typeOf(node.typeAnnotation, args);
      case "TSTypeOperator":
        return node.operator === "readonly" ? typeOf(node.typeAnnotation, args) : "any";
      case "TSTypeQuery":
        return named(nameOf(node.exprName) ?? "");
      case "TSTypeReference":
        return referenceTo(node.typeName, node, args);
      case "TSLiteralType":
        if (node.literal.type === "StringLiteral") return { literal: node.literal.value };
        return node.literal.type === "BooleanLiteral" ? "boolean" : "any";
      case "TSNeverKeyword":
        return [];
      default:
        return PRIMITIVES[node?.type ?? ""] ?? "any";
    }
  }

  for (const root of roots) named(root);
  return types;
}
