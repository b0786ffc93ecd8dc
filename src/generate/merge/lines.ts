import { diff3Merge } from "node-diff3";

export interface Versions<Value = string> {
  base: Value;
  mine: Value;
  theirs: Value;
}

export type Side = "mine" | "theirs";

/** A merge, with the places where the two sides disagreed. */
export interface Merged {
  text: string;
  conflicts: string[];
}

/** Splits three versions of a list into runs that merge and runs that do not. */
export function regions({
  base,
  mine,
  theirs,
}: Versions<string[]>): (string[] | Versions<string[]>)[] {
  return diff3Merge(mine, base, theirs).map(({ ok, conflict }) =>
    conflict ? { base: conflict.o, mine: conflict.a, theirs: conflict.b } : (ok ?? []),
  );
}

function byLine(
  { base, mine, theirs }: Versions,
  settle: (conflict: Versions<string[]>) => string[],
): Merged {
  // An editor that drops the last newline has not changed the last line.
  const lines = (text: string) => text.replace(/\n$/, "").split("\n");
  const merged: string[] = [];
  const conflicts: string[] = [];
  for (const region of regions({ base: lines(base), mine: lines(mine), theirs: lines(theirs) })) {
    const clean = Array.isArray(region) ? region : sideBySide(region);
    if (!clean) conflicts.push(`line ${merged.length + 1}`);
    for (const line of clean ?? settle(region as Versions<string[]>)) merged.push(line);
  }
  return { text: merged.join("\n") + (mine.endsWith("\n") ? "\n" : ""), conflicts };
}

/**
 * diff3 calls changes to neighbouring lines a conflict. They are none if one side only added lines
 * before or after what the other changed, or if each line was changed by one side at most.
 */
function sideBySide({ base, mine, theirs }: Versions<string[]>): string[] | undefined {
  if (base.length === 0)
    return isList(mine) && isList(theirs) ? [...new Set([...theirs, ...mine])] : undefined;
  for (const [added, changed] of [
    [mine, theirs],
    [theirs, mine],
  ] as const) {
    const start = added.findIndex((_, at) =>
      base.every((line, offset) => added[at + offset] === line),
    );
    if (start >= 0 && (changed.length > 0 || isList(added)))
      return added.toSpliced(start, base.length, ...changed);
  }
  if (mine.length !== base.length || theirs.length !== base.length) return undefined;
  const picked = base.map((line, at) =>
    mine[at] === line ? theirs[at] : [line, mine[at]].includes(theirs[at]) ? mine[at] : undefined,
  );
  return picked.every((line) => line !== undefined) ? picked : undefined;
}

/** Bullets that both sides added in one place can all stay. */
const isList = (lines: string[]): boolean => lines.every((line) => line.startsWith("- "));

export const mergeLines = (versions: Versions, side: Side = "mine"): Merged =>
  byLine(versions, (conflict) => conflict[side]);

/** The merge with git's conflict markers, for a person to settle. */
export function markUpLines(versions: Versions): string {
  const mark = ({ base, mine, theirs }: Versions<string[]>) =>
    [
      "<<<<<<< yours",
      mine,
      "||||||| as last generated",
      base,
      "=======",
      theirs,
      ">>>>>>> template",
    ].flat();
  const { text, conflicts } = byLine(versions, mark);
  if (conflicts.length > 0) return text;
  // The lines merged but the result would not work, so show the whole of each version.
  const whole = (version: string) => [version.trimEnd()];
  return `${mark({ base: whole(versions.base), mine: whole(versions.mine), theirs: whole(versions.theirs) }).join("\n")}\n`;
}
