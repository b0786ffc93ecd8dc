import type { Versions } from "../lines.ts";
import { align } from "./align.ts";
import { isCode, isUnordered, keyOf, type List, type Piece } from "./piece.ts";

const same = (a: Piece[], b: Piece[]): boolean => `${a.map(keyOf)}` === `${b.map(keyOf)}`;

/** Merges three outlines, in the user's layout. `side` wins each conflict, and each is named. */
export function mergeOutlines(
  outlines: Versions<Piece>,
  side: keyof Versions,
): { outline: Piece; conflicts: string[] } {
  const conflicts: string[] = [];

  function conflict(versions: Versions<Piece[]>): Piece[] {
    conflicts.push(`line ${(versions.mine[0] ?? versions.base[0])?.line ?? 1}`);
    return versions[side];
  }

  /** Merges what the two sides have in one place: nothing, one piece or several. */
  function mergePlace(versions: Versions<Piece[]>): Piece[] {
    const { base, mine, theirs } = versions;
    if (same(base, theirs) || same(mine, theirs)) return mine;
    const [old, own, fresh] = [base, mine, theirs].map((all) => all.length === 1 && all[0]);
    const merged = old && own && fresh && mergeInside({ base: old, mine: own, theirs: fresh });
    if (merged) return [merged];
    return same(base, mine) ? theirs : conflict(versions);
  }

  /** Undefined if both sides changed the shell, or its lists are no longer the same ones. */
  function mergeInside({ base, mine, theirs }: Versions<Piece>): Piece | undefined {
    const keepsMine = base.shell === theirs.shell || mine.shell === theirs.shell;
    if (!keepsMine && base.shell !== mine.shell) return undefined;
    if (new Set([base, mine, theirs].map(({ lists }) => `${lists.map(kindOf)}`)).size > 1)
      return undefined;
    const lists = mine.lists.map((list, at) =>
      mergeList({ base: base.lists[at] ?? list, mine: list, theirs: theirs.lists[at] ?? list }),
    );
    return { ...(keepsMine ? mine : theirs), lead: mine.lead, lists };
  }

  function mergeList({ base, mine, theirs }: Versions<List>): List {
    const versions = { base: base.pieces, mine: mine.pieces, theirs: theirs.pieces };
    const pieces = isUnordered(mine) ? mergeByName(versions) : mergeInOrder(versions, mine.kind);
    if (mine.pieces.length === 0) return { ...(pieces.length > 0 ? theirs : mine), pieces };
    return { ...mine, pieces: endingLike(mine, pieces) };
  }

  function mergeInOrder(versions: Versions<Piece[]>, kind: List["kind"]): Piece[] {
    const { base } = versions;
    const [mine, theirs] = [align(base, versions.mine), align(base, versions.theirs)];
    return mine.added.flatMap((own, at) => {
      const added = { base: [], mine: own, theirs: theirs.added[at] ?? [] };
      const isInAGap = ({ became }: typeof mine) =>
        at > 0 && became[at]?.length === 0 && became[at - 1]?.length !== 1;
      const addsToWhatIsGone =
        (added.mine.length > 0 && isInAGap(theirs)) || (added.theirs.length > 0 && isInAGap(mine));
      const merge = kind === "bullets" ? both : addsToWhatIsGone ? conflict : mergePlace;
      const kept = {
        base: base.slice(at, at + 1),
        mine: mine.became[at] ?? [],
        theirs: theirs.became[at] ?? [],
      };
      return [...merge(added), ...mergePlace(kept)];
    });
  }

  /** The user's order stays, and a new piece follows the one that it follows in the template. */
  function mergeByName(versions: Versions<Piece[]>): Piece[] {
    const [base, mine, theirs] = [versions.base, versions.mine, versions.theirs];
    const nameOf = (piece: Piece) => piece.name ?? keyOf(piece);
    const names = [...new Set(mine.map(nameOf))];
    let after = -1;
    for (const name of theirs.map(nameOf)) {
      if (!names.includes(name)) names.splice(after + 1, 0, name);
      after = names.indexOf(name);
    }
    return names.flatMap((name) => {
      const named = (pieces: Piece[]) => pieces.filter((piece) => nameOf(piece) === name);
      return mergePlace({ base: named(base), mine: named(mine), theirs: named(theirs) });
    });
  }

  const { base, mine, theirs } = outlines;
  const [outline = mine] = mergePlace({ base: [base], mine: [mine], theirs: [theirs] });
  return { outline, conflicts };
}

const kindOf = ({ kind }: List): string => kind;

/** Bullets that both sides added in one place can all stay. */
const both = ({ mine, theirs }: Versions<Piece[]>): Piece[] => [
  ...theirs.filter((piece) => !mine.some((own) => keyOf(own) === keyOf(piece))),
  ...mine,
];

/** The last entry has a comma only if the user's last one had. */
function endingLike({ kind, pieces: own }: List, pieces: Piece[]): Piece[] {
  if (kind !== "entries" && kind !== "names") return pieces;
  const last = pieces.findLast(isCode);
  const separator = own.findLast(isCode)?.separator;
  return pieces.map((piece) => (piece === last ? { ...piece, separator } : piece));
}
