// The words that a script has in its own code, and adds to every prompt.
import type { Node } from "@babel/types";
import { isFunction, type Scopes } from "../../shared/input/scopes.ts";
import { nodesIn } from "../../shared/input/script.ts";
import { valuesOf } from "./contract/values.ts";
import { meaningOf, memberOf, nameOf, textOf } from "./nodes.ts";
import type { Handler } from "./sketch.ts";

export interface Added {
  texts: string[];
  /** The names of what it imports and adds. */
  imported: string[];
}

const KEYS = ["systemPrompt", "message", "messages"];

export function addedText(handlers: Handler[], scopes: Scopes): Added {
  const length = ({ texts, imported }: Added) => texts.join().length + imported.length;
  const all = handlers
    .filter(({ event }) => event === "before_agent_start" || event === "context")
    .flatMap(({ node }) => {
      const results = valuesOf(node, scopes, true).map((result) =>
        wordsIn(
          KEYS.flatMap((key) => memberOf(result, key, scopes) ?? []),
          scopes,
        ),
      );
      // Of several results, the longest.
      const longest = results.sort((a, b) => length(b) - length(a)).slice(0, 1);
      return [...longest, wordsIn(putIntoOptions(node), scopes)];
    });
  return {
    texts: all.flatMap(({ texts }) => texts),
    imported: all.flatMap(({ imported }) => imported),
  };
}

/** What a handler pushes or assigns to a part of `event.systemPromptOptions`. */
function putIntoOptions(handler: Node): Node[] {
  const isOption = (node: Node) =>
    nodesIn(node).some((one) => nameOf(one) === "systemPromptOptions");
  return nodesIn(handler).flatMap((node) => {
    if (node.type === "AssignmentExpression" && isOption(node.left)) return node.right;
    return node.type === "CallExpression" && nameOf(node.callee) === "push" && isOption(node.callee)
      ? node.arguments
      : [];
  });
}

function wordsIn(start: Node[], scopes: Scopes): Added {
  const parts = new Set(start);
  const [texts, imported] = [new Set<string>(), new Set<string>()];
  for (const part of parts) {
    for (const node of nodesIn(part)) {
      if (node.type === "StringLiteral") texts.add(node.value);
      if (node.type === "TemplateElement") texts.add(node.value.cooked ?? "");
      if (node.type !== "Identifier") continue;
      const declared = scopes.bindingOf.get(node)?.site.node;
      if (declared?.type === "ImportSpecifier") imported.add(nameOf(declared.imported) ?? "");
      const meant = meaningOf(node, scopes);
      for (const value of meant && isFunction(meant)
        ? valuesOf(meant, scopes, true)
        : [meant ?? node])
        parts.add(value);
    }
  }
  // One word alone is a name or a path.
  return { texts: [...texts].filter((text) => /\w\s+\w/.test(text)), imported: [...imported] };
}

export function constantsOf(scopes: Scopes): Map<string, string> {
  return new Map(
    scopes.bindings.flatMap(({ name, site: { node, parent } }) => {
      const isExported = parent?.parent?.node.type === "ExportNamedDeclaration";
      const text = isExported && node.type === "VariableDeclarator" && textOf(node.init, scopes);
      return text ? [[name, text] as const] : [];
    }),
  );
}
