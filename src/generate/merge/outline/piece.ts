// An outline cuts a text into pieces that can be compared whatever their layout, and printed again.

/** A statement, a property, a comment or a Markdown block. */
export interface Piece {
  /** What it says apart from its lists, without formatting. */
  shell: string;
  /** Its text before, between and after its lists. */
  chunks: string[];
  lists: List[];
  /** The space that parts it from the piece before. */
  lead: string;
  /** The comma or semicolon after it, if there is one. */
  separator?: string;
  /** A comment after it on its line. */
  remark?: string;
  isComment?: boolean;
  /** Pieces of one name are versions of each other. */
  name?: string;
  line?: number;
}

export interface List {
  kind: "statements" | "entries" | "fields" | "imports" | "names" | "blocks" | "bullets";
  /** The space before the first piece and after the last. */
  open: string;
  close: string;
  pieces: Piece[];
}

/** Biome sorts these, so their order says nothing. */
export const isUnordered = ({ kind }: List): boolean => kind === "imports" || kind === "names";

const keys = new WeakMap<Piece, string>();

/** The same for two pieces that differ only in formatting. */
export function keyOf(piece: Piece): string {
  const listKey = (list: List) => {
    const inner = list.pieces.map(keyOf);
    return `[${isUnordered(list) ? inner.sort() : inner}]`;
  };
  const key = keys.get(piece) ?? JSON.stringify(piece.shell) + piece.lists.map(listKey).join("");
  keys.set(piece, key);
  return key;
}

export const print = ({ chunks, lists }: Piece): string =>
  chunks.map((chunk, at) => chunk + (lists[at] ? printList(lists[at]) : "")).join("");

function printList({ kind, open, close, pieces }: List): string {
  let text = open;
  let previous: Piece | undefined;
  const space = (wanted: string) => {
    const last = previous?.isComment ? previous.chunks[0] : previous?.remark;
    return last?.trimStart().startsWith("//") && !wanted.includes("\n") ? "\n" : wanted;
  };
  for (const [at, piece] of pieces.entries()) {
    const body = print(piece);
    if (previous) text += space(piece.lead);
    // Without semicolons, such a statement would continue the one before.
    const continues = kind === "statements" && /^[[(`]/.test(body) && !piece.lead.includes(";");
    const before = continues ? pieces.slice(0, at).findLast(isCode) : undefined;
    if (before && !before.separator && !print(before).endsWith("}")) text += ";";
    text += body + separatorOf(piece, kind, pieces.slice(at + 1).find(isCode));
    text += piece.remark ?? "";
    previous = piece;
  }
  return text + space(close);
}

export const isCode = (piece: Piece): boolean => !piece.isComment;

/** A piece that was last may need a separator now that another follows. */
function separatorOf(piece: Piece, kind: List["kind"], next: Piece | undefined): string {
  if (piece.separator || piece.isComment || !next) return piece.separator ?? "";
  if (kind === "entries" || kind === "names") return ",";
  return kind === "fields" && !next.lead.includes("\n") ? ";" : "";
}
