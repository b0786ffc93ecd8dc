import type { Comment, File, Node, Statement } from "@babel/types";
import { isOfTypes, nodesIn, parseScript } from "../../../shared/input/script.ts";
import { isRecord } from "../../../shared/narrow.ts";

const LAYOUT = new Set(["start", "end", "loc", "range", "extra"]);

/** The syntax tree without its layout, and the comments. Throws if the text does not parse. */
export function canonicalScript(file: string, text: string): unknown[] {
  const tree = parseScript(file, text);
  const { interpreter, directives, body } = tree.program;
  const runs = runsOf(body);
  const statements = runs.map((run) => run.flatMap(canonicalStatement).sort());
  // The lines that open a file never move, so their order counts.
  const header = /^(\/\/.*\n){2,}/.exec(text.trimStart())?.[0].replace(/[ \t]+$/gm, "");
  return [canonicalNode([interpreter, directives]), statements, placedComments(tree, runs), header];
}

/** Biome sorts and joins neighbouring imports, and exports, so each name stands for itself. */
function canonicalStatement(statement: Statement): string[] {
  const specifiers = specifiersOf(statement);
  if (specifiers.length === 0) return [JSON.stringify(canonicalNode(statement))];
  return specifiers.map((specifier) => {
    const kind = isOfTypes(statement) || isOfTypes(specifier) ? "type" : "value";
    const kinds = { importKind: kind, exportKind: kind };
    const alone = { ...statement, ...kinds, specifiers: [{ ...specifier, ...kinds }] };
    return JSON.stringify(canonicalNode(alone));
  });
}

/** An import that names nothing runs for its effect, and keeps its place. */
const isSorted = (statement: Statement): boolean =>
  statement.type === "ExportAllDeclaration" || specifiersOf(statement).length > 0;

const specifiersOf = (node: Node): Node[] => ("specifiers" in node && node.specifiers) || [];

/** Neighbouring imports make one run, as do neighbouring exports. Any other statement is its own. */
function runsOf(body: Statement[]): Statement[][] {
  const isImport = ({ type }: Statement) => type === "ImportDeclaration";
  const runs: Statement[][] = [];
  for (const statement of body.filter(({ type }) => type !== "EmptyStatement")) {
    const last = runs.at(-1)?.[0];
    const joins =
      last && isSorted(last) && isSorted(statement) && isImport(last) === isImport(statement);
    if (joins) runs.at(-1)?.push(statement);
    else runs.push([statement]);
  }
  return runs;
}

/** Each comment, with the number of statements and members that start before it. */
function placedComments({ comments, program }: File, runs: Statement[][]): unknown[] {
  const starts = nodesIn(program)
    .filter((node) =>
      /(?<!Empty|Block|Continue)Statement$|Declaration$|Property$|Method$/.test(node.type),
    )
    .filter((node) => !isSorted(node as Statement))
    .map((node) => node.start ?? 0)
    .sort((a, b) => a - b);
  const sortedRuns = runs.filter((run) => run.every(isSorted));
  const fixed: string[] = [];
  const moving: string[] = [];
  let before = 0;
  for (const comment of comments ?? []) {
    const at = comment.start ?? 0;
    while ((starts[before] ?? Infinity) < at) before++;
    const next = starts[before] ?? Infinity;
    // A comment above an import moves with it when Biome sorts.
    const moves = sortedRuns.some(
      (run) => at < (run.at(-1)?.end ?? 0) && (run[0]?.start ?? 0) < next,
    );
    (moves ? moving : fixed).push(`${before} ${canonicalComment(comment)}`);
  }
  return [fixed, moving.sort()];
}

export const canonicalComment = ({ type, value }: Comment): string =>
  `${type} ${value.replace(/[ \t]*\n[ \t]*/g, "\n").trimEnd()}`;

/** A node, or any part of one, without what a formatter may change. */
export function canonicalNode(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => !doesNothing(item)).map(canonicalNode);
  if (!isRecord(value)) return value;
  const node = value as unknown as Node;
  switch (node.type) {
    case "TSParenthesizedType":
      return canonicalNode(node.typeAnnotation);
    case "TSUnionType":
    case "TSIntersectionType":
      return node.types.length === 1 ? canonicalNode(node.types[0]) : fields(value);
    case "LogicalExpression":
      return [node.operator, canonicalNode(operands(node, node.operator))];
    case "RegExpLiteral":
      return [node.type, node.pattern, [...node.flags].sort()];
    case "BigIntLiteral":
      return [node.type, String(BigInt(node.value))];
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return fields({ ...value, body: withoutLastContinue(node.body) });
    case "TSEnumMember":
      return fields({ ...value, id: keyName(node.id) });
    default:
      return fields(
        "key" in node && !value.computed ? { ...value, key: keyName(node.key) } : value,
      );
  }
}

/** Biome drops "use strict", since a module is strict already. */
const doesNothing = (node: Node | null): boolean =>
  node?.type === "EmptyStatement" ||
  (node?.type === "Directive" && node.value.value === "use strict");

/** Biome drops a `continue` that ends a loop's body. */
function withoutLastContinue(node: Statement): Statement {
  if (node.type === "ContinueStatement" && !node.label) return { type: "EmptyStatement" };
  if (node.type === "IfStatement") {
    const alternate = node.alternate && withoutLastContinue(node.alternate);
    return { ...node, consequent: withoutLastContinue(node.consequent), alternate };
  }
  if (node.type !== "BlockStatement") return node;
  const last = node.body.slice(-1).map(withoutLastContinue);
  return { ...node, body: [...node.body.slice(0, -1), ...last] };
}

function fields(node: Record<string, unknown>): unknown {
  const kept = Object.keys(node).filter((key) => !LAYOUT.has(key) && node[key] !== undefined);
  return Object.fromEntries(kept.sort().map((key) => [key, canonicalNode(node[key])]));
}

/** Formatters drop the brackets of `a && (b && c)`. */
const operands = (node: Node, operator: string): Node[] =>
  node.type === "LogicalExpression" && node.operator === operator
    ? [...operands(node.left, operator), ...operands(node.right, operator)]
    : [node];

/** `a`, `"a"` and `'a'` are one key. */
function keyName(key: Node): unknown {
  if (key.type === "Identifier") return key.name;
  return key.type === "StringLiteral" || key.type === "NumericLiteral" ? String(key.value) : key;
}
