import type { Proposal } from "../../generate/detect/proposals.ts";
import { foundLines, roomForRow } from "../report/found.ts";
import * as ask from "./ask.ts";

/** The tick box and the frame. The prompt counts the frame's colour codes too, and breaks what is wider. */
const MARGIN = 16;

export async function tickProposals(proposals: Proposal[]): Promise<Proposal[]> {
  ask.begin();
  const choices = foundLines(proposals, roomForRow(MARGIN)).map((row, index) => ({
    value: String(index),
    label: row.replaceAll("\n", "\n  "),
  }));
  const all = choices.map(({ value }) => value);
  const message = "Add which? (Space to toggle; what you leave out is not proposed again)";
  const ticked = await ask.multiselect(message, choices, all, false);
  return proposals.filter((_proposal, index) => ticked.includes(String(index)));
}
