// Values that a script hands to Pi, as an argument or as a handler's result, and that Pi does not take.
import type { Node, ObjectExpression } from "@babel/types";
import {
  allKeysOf,
  arraysIn,
  functionsIn,
  isAny,
  literalsIn,
  objectsIn,
  type Type,
  variantsOf,
} from "../../../pi/contract.ts";
import { isFunction, type Scopes } from "../../../shared/input/scopes.ts";
import { nearest } from "../../../shared/input/suggest.ts";
import { broken, type Judgement } from "../../judgement.ts";
import { bare, lineOf, nameOf, textOf } from "../nodes.ts";
import { type Handed, misplacedParameter } from "./infer.ts";

/** Pi's types require other keys too, such as `details` and `label`, but it does without them. */
const NEEDED = ["content", "execute", "parameters", "handler", "action"];

/** A result that only says "go on" has the effect that was meant. */
const GOES_ON = /^(allow|allowed|ok|success|continue|proceed)$/;

export function misfits(handed: Handed, scopes: Scopes): Judgement[] {
  const { node, type, owner, key, isResult } = handed;
  const kind = kindOf(node);
  if (owner === "A tool" && key === "parameters" && !isResult) return noSchema(node);
  if (!kind || isAny(type)) return [];
  if (!kindsOf(type).includes(kind)) return wrongKind(handed, kind);
  if (node.type === "ObjectExpression") return wrongKeys(handed, node);
  return isFunction(node) ? wrongParameters(handed, scopes) : wrongText(handed, scopes);
}

const faultOf =
  ({ node, isResult }: Handed) =>
  (reason: string, next: string, at = node): Judgement[] => [
    broken(isResult ? "ignored-result" : "wrong-call", reason, next, lineOf(at)),
  ];

function wrongKind(handed: Handed, kind: string): Judgement[] {
  const { node, type, owner, key, isResult } = handed;
  const fault = faultOf(handed);
  const kinds = kindsOf(type);
  if (isResult && !key && kinds.length === 0) {
    const keys = node.type === "ObjectExpression" ? meaningfulKeys(node) : [];
    if (keys.length === 0) return [];
    const reason = `${owner} returns ${keys.map(nameOf).join(" and ")}, and Pi takes no result from that event.`;
    return fault(reason, "Act through ctx or pi, or move this to an event that takes a result.");
  }
  const subject = key
    ? `${owner} ${isResult ? "returns" : "is given"} ${kind} as ${key}`
    : `${owner} returns ${kind}`;
  const keys = allKeysOf(type);
  const next = `Make it ${kinds.join(" or ")}${keys.length > 0 ? `, with ${keys.slice(0, 4).join(", ")}` : ""}.`;
  return kinds.length > 0 ? fault(`${subject}, which Pi does not take.`, next) : [];
}

function wrongText(handed: Handed, scopes: Scopes): Judgement[] {
  const { node, type, owner, key, isResult } = handed;
  const fault = faultOf(handed);
  const text = textOf(node, scopes);
  if (key === "apiKey" && text && /^[A-Z\d]+(_[A-Z\d]+)*_(KEY|TOKEN)$/.test(text))
    return fault(
      `${owner} is given ${text} as apiKey, which Pi sends as the key itself.`,
      `Write "$${text}".`,
    );
  const allowed = variantsOf(type).includes("string") ? [] : [...new Set(literalsIn(type))];
  // Pi shows a notice of any other type as plain information, which suits "success" and not "warn".
  const isHarmless = owner === "notify" && !/^(warn|err|danger|fail)/.test(text ?? "");
  if (text !== undefined && allowed.length > 0 && !allowed.includes(text) && !isHarmless) {
    const choice =
      allowed.length > 8
        ? `one such as ${nearest(text, allowed, 3) ?? allowed[0]}`
        : allowed.join(" or ");
    return fault(
      `${owner} ${isResult ? "returns" : "is given"} "${text}" as ${key}, which Pi does not know.`,
      `Use ${choice}.`,
    );
  }
  return [];
}

function wrongParameters(handed: Handed, scopes: Scopes): Judgement[] {
  const { node, type, owner } = handed;
  const [signature, other] = functionsIn(type);
  const misplaced = signature && !other && misplacedParameter(node, signature, scopes);
  if (!misplaced) return [];
  return faultOf(handed)(
    `${owner} takes ${nameOf(misplaced)} in the wrong place, and so gets another value.`,
    `Pi passes (${signature.names.join(", ")}).`,
  );
}

function wrongKeys(handed: Handed, node: ObjectExpression): Judgement[] {
  const { type, owner, isResult } = handed;
  const fault = faultOf(handed);
  const objects = objectsIn(type);
  const known = allKeysOf(type);
  const given = node.properties.map(nameOf);
  const ignored = meaningfulKeys(node).filter((part) => !known.includes(nameOf(part) ?? ""));
  const lacking = NEEDED.filter(
    (name) =>
      given.every((one) => one !== undefined && one !== name) &&
      objects.every(({ keys, optional }) => name in keys && !optional.includes(name)),
  ).join(" and no ");
  const verb = isResult ? "returns" : "is given";
  const names = ignored.map(nameOf).join(" and ");
  // Pi checks these two as they are registered.
  if (/handler|parameters/.test(lacking) && /^(A tool|The command)/.test(owner))
    return [
      broken(
        "load-failure",
        `${owner} is given no ${lacking}, so Pi refuses the extension.`,
        `Add ${lacking.replace(" no ", " ")}.`,
        lineOf(node),
      ),
    ];
  if (lacking && (given.length > 0 || lacking !== "action"))
    return fault(
      `${owner} ${verb} no ${lacking}${names ? `, only ${names}, which Pi ignores` : ""}.`,
      `Add ${lacking.replace(" no ", " ")}.`,
    );
  if (ignored.length === 0) return [];
  const meant = nearest(nameOf(ignored[0]) ?? "", known, 2);
  const next = meant
    ? `Did you mean ${meant}?`
    : `Pi reads only ${known.slice(0, 8).join(", ")}${known.length > 8 ? " and the like" : ""} there.`;
  return fault(`${owner} ${verb} ${names}, which Pi ignores.`, next, ignored[0]);
}

function noSchema(node: Node): Judgement[] {
  const keys = node.type === "ObjectExpression" ? node.properties.map(nameOf) : [];
  const isSchema = (key?: string) =>
    key === undefined || /^(type|properties|\$ref|\w+Of)$/.test(key);
  if (keys.length === 0 || keys.some(isSchema)) return [];
  const reason = "A tool's parameters are no JSON Schema, so the model is not told of them.";
  return [
    broken(
      "wrong-call",
      reason,
      'Write them as { type: "object", properties: { … } }.',
      lineOf(node),
    ),
  ];
}

function meaningfulKeys({ properties }: ObjectExpression): Node[] {
  return properties.filter((part) => {
    const [name, value] = [nameOf(part), part.type === "ObjectProperty" ? bare(part.value) : part];
    if (value?.type === "BooleanLiteral") return !!name && value.value !== GOES_ON.test(name);
    if (value?.type === "StringLiteral" && GOES_ON.test(value.value)) return false;
    return !!name && nameOf(value) !== "undefined";
  });
}

function kindOf(node: Node): string | undefined {
  if (/^(String|Template)Literal$/.test(node.type)) return "a string";
  if (node.type === "ObjectExpression") return "an object";
  if (node.type === "ArrayExpression") return "a list";
  return isFunction(node) ? "a function" : undefined;
}

function kindsOf(type: Type): string[] {
  const kinds = {
    "a string": variantsOf(type).includes("string") || literalsIn(type).length > 0,
    "a number": variantsOf(type).includes("number"),
    "true or false": variantsOf(type).includes("boolean"),
    "an object": objectsIn(type).length > 0,
    "a list": arraysIn(type).length > 0,
    "a function": functionsIn(type).length > 0,
  };
  return Object.entries(kinds).flatMap(([kind, has]) => (has ? kind : []));
}
