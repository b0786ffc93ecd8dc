// Holds one script to Pi's contract. Pi checks none of this as it loads the script, and most of it never.

import type { File, Node } from "@babel/types";
import { API, contract, functionsIn, isAny, memberType, variantsOf } from "../../../pi/contract.ts";
import { PI_TOOLS } from "../../../pi/names.ts";
import { groupBy } from "../../../shared/group-by.ts";
import type { Scopes, Site } from "../../../shared/input/scopes.ts";
import { broken, type Judgement } from "../../judgement.ts";
import { lineOf, meaningOf, nameOf, textOf } from "../nodes.ts";
import { type Handler, runsAtLoad } from "../sketch.ts";
import { misfits } from "./handed.ts";
import { type Call, type Inferred, infer, isCall } from "./infer.ts";
import { unknownMembers } from "./members.ts";
import { toolsNamedIn } from "./tool-events.ts";

export function breaches(
  tree: File,
  scopes: Scopes,
  factory: Node | undefined,
  handlers: Handler[],
): Judgement[] {
  const inferred = infer(tree, scopes, factory);
  const calls = scopes.sites.filter((site): site is Site<Call> => isCall(site.node));
  const all = [
    ...calls.flatMap((site) => calledTooEarly(site, factory, inferred)),
    ...calls.flatMap(({ node }) => tooFewArguments(node, calls, scopes, inferred)),
    ...calls.flatMap(({ node }) => commandSentAsText(node, scopes)),
    ...flagsWithDashes(calls, scopes),
    ...endlessTimers(calls, factory),
    ...inferred.handed.flatMap((handed) => misfits(handed, scopes)),
    ...unknownMembers(scopes, inferred),
    ...handlers.flatMap((handler) => misspeltTools(handler, scopes)),
  ];
  const byReason = groupBy(
    all.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)),
    ({ reason }) => reason,
  );
  return [...byReason.values()].flatMap((same) => same.slice(0, 1));
}

function calledTooEarly(
  site: Site<Call>,
  factory: Node | undefined,
  { signaturesOf }: Inferred,
): Judgement[] {
  const method = nameOf(site.node.callee) ?? "";
  const [signature] = signaturesOf(site.node);
  if (!signature || !contract().notAtLoad.includes(method) || !runsAtLoad(site, factory)) return [];
  if (!functionsIn(memberType(API, method)).includes(signature)) return [];
  const reason = `It calls ${method} as it loads, which throws, so Pi will not start.`;
  return [
    broken(
      "load-failure",
      reason,
      "Move the call into a session_start handler.",
      lineOf(site.node),
    ),
  ];
}

function tooFewArguments(
  call: Call,
  calls: Site<Call>[],
  scopes: Scopes,
  { signaturesOf }: Inferred,
): Judgement[] {
  const given = call.arguments;
  const signatures = signaturesOf(call);
  const [signature] = signatures;
  const isEnough = signatures.some(({ required }) => given.length >= required);
  if (!signature || isEnough || given.some(({ type }) => type === "SpreadElement")) return [];

  const method = nameOf(call.callee);
  const left = signature.params.slice(given.length, signature.required);
  // `setStatus(key)` clears what another call has set under that key.
  const clears = left.every((type) => variantsOf(type).includes("undefined"));
  // `done()` of a dialog takes whatever its script likes.
  if (call.callee.type === "Identifier" && left.every(isAny)) return [];
  const keyOf = (node?: Node) => textOf(node, scopes) ?? nameOf(node);
  const setsKey = ({ node }: Site<Call>) =>
    nameOf(node.callee) === method &&
    node.arguments.length > given.length &&
    keyOf(node.arguments[0]) === keyOf(given[0]);
  if (clears && (given.length === 0 || calls.some(setsKey))) return [];
  const wanted = signature.names.slice(0, signature.required);
  const reason = `It calls ${method} without ${wanted.slice(given.length).join(" and ")}.`;
  return [
    broken("wrong-call", reason, `Call it as ${method}(${wanted.join(", ")}).`, lineOf(call)),
  ];
}

function commandSentAsText(call: Call, scopes: Scopes): Judgement[] {
  if (nameOf(call.callee) !== "sendUserMessage") return [];
  const [content, options] = call.arguments.map((one) => meaningOf(one, scopes));
  const start =
    content?.type === "TemplateLiteral" ? content.quasis[0]?.value.raw : textOf(content, scopes);
  const [command] = /^\/[\w:-]+(?= |$)/.exec(start ?? "") ?? [];
  const keys =
    options?.type === "ObjectExpression"
      ? options.properties.map(nameOf)
      : options
        ? [undefined]
        : [];
  if (!command || keys.some((key) => key === undefined || key === "expandPromptTemplates"))
    return [];
  const reason = `It sends ${command} with sendUserMessage, so the model gets that text and no command runs.`;
  return [broken("wrong-call", reason, "Pass { expandPromptTemplates: true }.", lineOf(call))];
}

function flagsWithDashes(calls: Site<Call>[], scopes: Scopes): Judgement[] {
  const named = (method: string) =>
    calls.flatMap(({ node }) =>
      nameOf(node.callee) === method ? { node, name: textOf(node.arguments[0], scopes) ?? "" } : [],
    );
  const registered = named("registerFlag").map(({ name }) => name);
  return named("getFlag")
    .filter(({ name }) => name.startsWith("--") && registered.includes(name.slice(2)))
    .map(({ node, name }) =>
      broken(
        "wrong-call",
        `It asks for the flag "${name}", which is never set.`,
        `Write "${name.slice(2)}".`,
        lineOf(node),
      ),
    );
}

function endlessTimers(calls: Site<Call>[], factory: Node | undefined): Judgement[] {
  const named = (pattern: RegExp) =>
    calls.filter(({ node }) => pattern.test(nameOf(node.callee) ?? ""));
  const started =
    factory && named(/^(unref|clearInterval)$/).length === 0 ? named(/^setInterval$/) : [];
  const reason = "It starts a timer that nothing stops, so `pi -p` never exits.";
  return started
    .filter((site) => runsAtLoad(site, factory))
    .map(({ node }) => broken("wrong-call", reason, "Call .unref() on it.", lineOf(node)));
}

/** Other agents write their tools' names with capitals. */
function misspeltTools({ node: handler, label }: Handler, scopes: Scopes): Judgement[] {
  const named = toolsNamedIn(handler, scopes);
  return named.flatMap(({ name = "", node }) => {
    const meant = name.toLowerCase();
    if (!PI_TOOLS.includes(meant) || named.some((one) => one.name === meant)) return [];
    const reason = `${label} waits for the tool ${name}, which Pi calls ${meant}.`;
    return broken("unknown-member", reason, `Write "${meant}".`, lineOf(node));
  });
}
