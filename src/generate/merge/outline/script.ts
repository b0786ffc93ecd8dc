import type { Comment, Node } from "@babel/types";
import { childrenOf, parseScript } from "../../../shared/input/script.ts";
import { canonicalComment, canonicalNode } from "../canonical/script.ts";
import type { List, Piece } from "./piece.ts";

/** Where a list lies in the text, inside its brackets. */
interface Span {
  kind: List["kind"];
  members: Node[];
  from: number;
  to: number;
}

const startOf = (node: Node | Comment): number => node.start ?? 0;
const endOf = (node: Node | Comment): number => node.end ?? 0;

/** Cuts a script at its statements, properties, elements and comments. Throws on a syntax error. */
export function outlineScript(file: string, text: string): Piece {
  const { program, comments } = parseScript(file, text);
  const unplaced = new Set(comments);

  function takeComments(from: number, to: number): Comment[] {
    const found = [...unplaced].filter((one) => startOf(one) >= from && endOf(one) <= to);
    for (const comment of found) unplaced.delete(comment);
    return found;
  }

  /** Where a member ends without its separator, which may stand as far off as the next line. */
  function bareEnd(node: Node): number {
    let end = endOf(node);
    if (!/[;,]/.test(text.charAt(end - 1))) return end;
    for (end--; ; ) {
      while (/\s/.test(text.charAt(end - 1))) end--;
      const comment = comments?.find((one) => endOf(one) >= end && startOf(one) < end);
      if (!comment) return end;
      end = startOf(comment);
    }
  }

  function cutPiece(node: Node, from: number, to: number): Piece {
    const name = nameOf(node);
    const spans = spansIn(node, text).sort((a, b) => a.from - b.from);
    const lists = spans.map((span) => cutList({ ...span, to: Math.min(span.to, to) }));
    const starts = [from, ...spans.map((span) => span.to)];
    const chunks = starts.map((start, at) => text.slice(start, spans[at]?.from ?? to));
    // The lists speak for themselves, so the shell is what is left without them.
    for (const span of spans) span.members.length = 0;
    const inside = takeComments(from, to).map(canonicalComment);
    const shell = JSON.stringify([canonicalNode(node), inside]);
    return { shell, chunks, lists, lead: "", name, line: node.loc?.start.line };
  }

  function cutList({ kind, members, from, to }: Span): List {
    const pieces: Piece[] = [];
    let at = from;
    const add = (piece: Piece, start: number, end: number) => {
      pieces.push({ ...piece, lead: text.slice(at, start) });
      at = end;
    };
    const addComments = (until: number) => {
      for (const comment of takeComments(at, until)) {
        const [start, end] = [startOf(comment), endOf(comment)];
        const chunks = [text.slice(start, end)];
        const shell = canonicalComment(comment);
        const line = comment.loc?.start.line;
        add({ shell, chunks, lists: [], lead: "", isComment: true, line }, start, end);
      }
    };
    for (const member of members.filter(({ type }) => type !== "EmptyStatement")) {
      addComments(startOf(member));
      const end = bareEnd(member);
      const piece = cutPiece(member, startOf(member), end);
      const [, separator = "", remark = ""] =
        /^([ \t]*[,;])?([ \t]*\/\/.*)?/.exec(text.slice(end, to)) ?? [];
      const after = end + separator.length + remark.length;
      const shell = piece.shell + takeComments(end, after).map(canonicalComment);
      add({ ...piece, shell, separator, remark }, startOf(member), after);
    }
    addComments(to);
    const open = pieces[0]?.lead ?? "";
    if (pieces[0] && !open.includes("\n")) pieces[0].lead = kind === "statements" ? "\n" : " ";
    return { kind, open, close: text.slice(at, to), pieces: withImportsGrouped(pieces) };
  }

  return cutPiece(program, 0, text.length);
}

/** The outermost lists of a node. */
function spansIn(node: Node, text: string): Span[] {
  const span = spanOf(node, text);
  // A hole in an array has no place in the text, and a member's brackets lie outside it.
  const canCut = span?.members.every((member) => member && !member.extra?.parenthesized);
  return span && canCut ? [span] : childrenOf(node).flatMap((child) => spansIn(child, text));
}

function spanOf(node: Node, text: string): Span | undefined {
  const inside = { from: startOf(node) + 1, to: endOf(node) - 1 };
  switch (node.type) {
    case "Program":
    case "BlockStatement": {
      const whole = node.type === "Program";
      const opening = node.directives.at(-1) ?? (whole ? node.interpreter : undefined);
      const { from, to } = whole ? { from: 0, to: text.length } : inside;
      return { kind: "statements", members: node.body, from: opening?.end ?? from, to };
    }
    case "ObjectExpression":
      return { kind: "entries", members: node.properties, ...inside };
    case "ArrayExpression":
      return { kind: "entries", members: node.elements as Node[], ...inside };
    case "ClassBody":
    case "TSInterfaceBody":
      return { kind: "fields", members: node.body, ...inside };
    case "TSTypeLiteral":
      return { kind: "fields", members: node.members, ...inside };
    case "ImportDeclaration": {
      if (node.specifiers[0]?.type !== "ImportSpecifier") return undefined;
      const from = text.indexOf("{", startOf(node)) + 1;
      const to = text.lastIndexOf("}", startOf(node.source));
      return { kind: "names", members: node.specifiers, from, to };
    }
    default:
      return undefined;
  }
}

const IMPORT = "import ";

function nameOf(node: Node): string | undefined {
  if (node.type === "ImportSpecifier") return node.local.name;
  // An import that names nothing runs for its effect, and keeps its place.
  if (node.type !== "ImportDeclaration" || node.specifiers.length === 0) return undefined;
  return `${IMPORT}${node.importKind} ${node.source.value}`;
}

/** Makes one piece of neighbouring imports and the comments between them. */
function withImportsGrouped(pieces: Piece[]): Piece[] {
  const isImport = (piece: Piece) => piece.name?.startsWith(IMPORT);
  const first = pieces.findIndex(isImport);
  if (first < 0) return pieces;
  const other = pieces.findIndex((one, at) => at > first && !one.isComment && !isImport(one));
  const end = pieces.slice(0, other < 0 ? undefined : other).findLastIndex(isImport) + 1;
  const [head, ...rest] = pieces.slice(first, end) as [Piece, ...Piece[]];
  const imports = [{ ...head, lead: "\n" }, ...rest];
  const group: Piece = {
    shell: "imports",
    name: "imports",
    chunks: ["", ""],
    lists: [{ kind: "imports", open: "", close: "", pieces: imports }],
    lead: head.lead,
    line: head.line,
  };
  return [...pieces.slice(0, first), group, ...withImportsGrouped(pieces.slice(end))];
}
