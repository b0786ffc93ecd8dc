import type { Proposal } from "../detect/proposals.ts";
import { foundLines } from "../report/found.ts";
import * as ask from "./ask.ts";

export async function tickProposals(proposals: Proposal[]): Promise<Proposal[]> {
  ask.begin();
  const choices = foundLines(proposals).map((label, index) => ({ value: String(index), label }));
  const all = choices.map(({ value }) => value);
  const message = "Add which? (Space to toggle; what you leave out is not proposed again)";
  const ticked = await ask.multiselect(message, choices, all, false);
  return proposals.filter((_proposal, index) => ticked.includes(String(index)));
}
