import type { Proposal } from "../../generate/learn/items.ts";
import { titleOf } from "../report/learned.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

export async function tick(proposals: Proposal[]): Promise<Proposal[]> {
  const choices = proposals.map((item, index) => ({
    value: String(index),
    label: `${index + 1}. ${titleOf(item)}: ${printable(item.lines[0] ?? "")}`.slice(0, 70),
  }));
  const all = choices.map(({ value }) => value);
  const ticked = await ask.multiselect("Keep which? (Space to toggle)", choices, all, false);
  return proposals.filter((_item, index) => ticked.includes(String(index)));
}
