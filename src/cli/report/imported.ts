import type { Imported } from "../../generate/import/import.ts";
import { groupBy } from "../../shared/group-by.ts";
import { paint, printable, wrap } from "./style.ts";

/** What came over, and last what did not. */
export function importedText({ brought, left }: Imported): string {
  const came = brought.map(
    ({ from, as }) => `  ${printable(from)} ${paint("dim", `→ ${printable(as)}`)}`,
  );
  // Those with the same reason share it.
  const reasons = groupBy(left, ({ why, next }) => `${why} ${next}`);
  const stayed = [...reasons].flatMap(([reason, places]) => [
    ...places.map(({ from }) => `  ${printable(from)}`),
    wrap(printable(reason), "    "),
  ]);
  return [
    came.length > 0
      ? [paint("bold", "Brought over:"), ...came]
      : ["There was nothing to bring over from Claude Code, Cursor or Copilot."],
    stayed.length > 0 ? [paint("bold", "Not brought over, or only in part:"), ...stayed] : [],
  ]
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}
