import { isDeepStrictEqual as equal } from "node:util";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parse,
  parseDocument,
  type ToStringOptions,
} from "yaml";
import { isRecord } from "../narrow.ts";
import { asPiReads } from "./text.ts";

export const yamlValue = (text: string): unknown =>
  parse(asPiReads(text), { merge: true, logLevel: "error" });

/** Changes YAML text to hold `wanted`, keeping its comments, its order and the lines that need not change. */
export function editYaml(text: string, wanted: unknown): string {
  const document: Document = parseDocument(asPiReads(text), { merge: true });
  if (equal(document.toJS(), wanted)) return text;
  const style = styleOf(document, text);
  document.contents = reshape(document, document.contents, wanted) as Document["contents"];
  const printed = document.toString(style);

  // Printing evens out spacing. Where a line differs from one of the user's only in that, theirs goes back.
  const squeezed = (line: string) => line.replace(/(?<=\S)\s+/g, "");
  const originals = new Map(text.split("\n").map((line) => [squeezed(line), line]));
  const restored = printed.replace(/^.+$/gm, (line) => originals.get(squeezed(line)) ?? line);
  return equal(yamlValue(restored), yamlValue(printed)) ? restored : printed;
}

/** The indentation that prints this document most like its source. */
function styleOf(document: Document, text: string): ToStringOptions {
  const lines = new Set(text.split("\n"));
  const styles = [2, 4].flatMap((indent) =>
    [true, false].map((indentSeq) => ({
      indent,
      indentSeq,
      lineWidth: 0,
      doubleQuotedAsJSON: true,
    })),
  );
  const misses = styles.map(
    (style) =>
      document
        .toString(style)
        .split("\n")
        .filter((line) => !lines.has(line)).length,
  );
  return styles[misses.indexOf(Math.min(...misses))] ?? {};
}

function reshape(document: Document, node: unknown, wanted: unknown): unknown {
  const holds = (candidate: unknown, value: unknown) =>
    isNode(candidate) && equal(candidate.toJS(document), value);
  if (holds(node, wanted)) return node;
  if (isMap(node) && isRecord(wanted)) {
    const nameOf = (key: unknown) => String(isScalar(key) ? key.value : key);
    if (node.items.length === 0) node.flow = false;
    node.items = node.items.filter((pair) => Object.hasOwn(wanted, nameOf(pair.key)));
    for (const [key, value] of Object.entries(wanted)) {
      const pair = node.items.find((item) => nameOf(item.key) === key);
      if (pair) pair.value = reshape(document, pair.value, value);
      else node.add(document.createPair(key, value));
    }
    return node;
  }
  if (isSeq(node) && Array.isArray(wanted)) {
    if (node.items.length === 0) node.flow = false;
    const spare = [...node.items];
    const take = (matches: (item: unknown) => boolean) => {
      const index = spare.findIndex(matches);
      return index < 0 ? undefined : spare.splice(index, 1)[0];
    };
    const same = wanted.map((value) => take((item) => holds(item, value)));
    node.items = wanted.map(
      (value, index) => same[index] ?? reshape(document, isRecord(value) && take(isMap), value),
    );
    return node;
  }
  const created = document.createNode(wanted);
  return isNode(node)
    ? Object.assign(created, { comment: node.comment, commentBefore: node.commentBefore })
    : created;
}
