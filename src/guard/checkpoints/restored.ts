// What an undo did, and the same in words.
import { oneLine } from "../../shared/text.ts";
import { listed } from "./describe.ts";

export interface Restored {
  /** What was put back. What was already as it was kept is left out. */
  restored: string[];
  /** What the call had made. */
  removed: string[];
  /** `declined`: the user said no. `busy`: it is worth trying again. */
  skipped: { name: string; reason: string; declined?: true; busy?: true }[];
  /** The entry that holds what was in the way. */
  displaced?: string;
  /** The commit that HEAD has left, where undo leaves that as it is. */
  headWas?: string;
  /** A merge or a rebase that git is half-way through. */
  unfinished?: string;
}

/** `undo` is how the user starts an undo where they are. */
export function describeRestored(result: Restored, undo: string, dryRun = false): string {
  const { restored, removed, skipped, displaced, headWas, unfinished } = result;
  const some = (verb: string, names: string[]) =>
    names.length > 10
      ? [`${verb} ${listed(names, 10)}`]
      : names.map((name) => `${verb} ${oneLine(name)}`);
  const lines = [
    ...some(dryRun ? "Would put back" : "Put back", restored),
    ...some(dryRun ? "Would remove" : "Removed", removed),
    ...skipped
      .slice(0, 10)
      .map(({ name, reason }) => `Left as it is: ${oneLine(name)} ${oneLine(reason, 400)}.`),
    ...(skipped.length > 10 ? [`Left as they are: ${skipped.length - 10} more.`] : []),
  ];
  const back = headWas ? ` Before it, HEAD was at ${headWas.slice(0, 10)}.` : "";
  if (headWas !== undefined)
    lines.push(
      `That call moved HEAD. Undo moves no branch, so its commits and checkouts stand.${back}`,
    );
  if (unfinished)
    lines.push(`Git is half-way through a ${unfinished}. \`git ${unfinished} --abort\` leaves it.`);
  if (lines.length === 0) lines.push("All of it is already as it was kept.");
  if (displaced) lines.push(`\`${undo} ${displaced}\` takes this back.`);
  return lines.join("\n");
}
