import type { Proposal } from "../../generate/learn/items.ts";
import { DEFAULT_BUDGET } from "../offers.ts";
import { titleOf } from "../report/learned.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

export const offerLearn = (): Promise<boolean> =>
  ask.confirm(
    `Have your Pi's model draft conventions from the code? It stops at $${DEFAULT_BUDGET.dollars}.`,
    true,
  );

export async function tick(proposals: Proposal[]): Promise<Proposal[]> {
  const choices = proposals.map((item, index) => ({
    value: String(index),
    label: `${index + 1}. ${titleOf(item)}: ${printable(item.lines[0] ?? "")}`.slice(0, 70),
  }));
  const all = choices.map(({ value }) => value);
  const ticked = await ask.multiselect("Keep which? (Space to toggle)", choices, all, false);
  return proposals.filter((_item, index) => ticked.includes(String(index)));
}
