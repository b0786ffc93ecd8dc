// The words that a script has in its own code, and adds to every prompt.
import type { Node } from "@babel/types";
import type { Scopes } from "../../shared/input/scopes.ts";
import { nodesIn } from "../../shared/input/script.ts";
import { valuesOf } from "./contract/values.ts";
import { meaningOf, memberOf } from "./nodes.ts";
import type { Handler } from "./sketch.ts";

/** Of a handler that has several results, the longest. */
export function addedText(handlers: Handler[], scopes: Scopes): string {
  const longest = (texts: string[]) => texts.sort((a, b) => b.length - a.length).slice(0, 1);
  return handlers
    .filter(({ event }) => event === "before_agent_start")
    .flatMap(({ node }) => longest(valuesOf(node, scopes, true).map((one) => wordsIn(one, scopes))))
    .join("\n");
}

function wordsIn(result: Node, scopes: Scopes): string {
  const parts = new Set(
    ["systemPrompt", "message"].flatMap((key) => memberOf(result, key, scopes) ?? []),
  );
  const texts = new Set<string>();
  for (const part of parts) {
    for (const node of nodesIn(part)) {
      if (node.type === "StringLiteral") texts.add(node.value);
      if (node.type === "TemplateElement") texts.add(node.value.cooked ?? "");
      const meant = node.type === "Identifier" ? meaningOf(node, scopes) : undefined;
      if (meant && !/Function/.test(meant.type)) parts.add(meant);
    }
  }
  // One word alone is a name or a path.
  return [...texts].filter((text) => /\w\s+\w/.test(text)).join("\n");
}
