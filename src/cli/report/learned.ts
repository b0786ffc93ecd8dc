import type { Dropped, Item } from "../../generate/learn/items.ts";
import type { Spent } from "../../generate/learn/study.ts";
import { counted } from "../../shared/text.ts";
import { paint, printable, wrap } from "./style.ts";

export const titleOf = ({ kind, name }: Item): string => printable(name ? `${kind} ${name}` : kind);

/** Each item in full, since the user must be able to read all that they keep. */
export function learnedText(items: Item[], dropped: Dropped[], { dollars, turns }: Spent): string {
  const indented = (text: string) => wrap(printable(text), "   ");
  const shown = items.map((item, index) =>
    [
      paint("bold", `${index + 1}. ${titleOf(item)}`),
      ...(item.owns ? [indented(`Owns ${item.owns.join(", ")}`)] : []),
      ...item.lines.map(indented),
      ...(item.files.length > 0 ? [paint("dim", indented(`From ${item.files.join(", ")}`))] : []),
    ].join("\n"),
  );
  const gone = dropped.map((item) => {
    const line = `Dropped ${titleOf(item)} "${item.lines[0]?.slice(0, 60)}": ${item.why}.`;
    return paint("dim", wrap(printable(line), ""));
  });
  return [
    `The study took ${counted(turns, "turn")} and $${dollars.toFixed(2)}.`,
    ...shown,
    gone.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
