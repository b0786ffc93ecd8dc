// What the session log shows, whatever the model remembers.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { asRecord } from "../../shared/narrow.ts";
import { bullets, oneLine, textOf } from "../../shared/text.ts";
import { type LoggedCall, toolCallsIn } from "../shared/tool-calls.ts";

const NEVER_RAN = /^(Blocked by |No task is in progress|Tool \S+ not found|Validation failed)/;

/** The branch's tool calls that ran, oldest first, with the user's own `!` commands. */
export const callsIn = (branch: SessionEntry[]): LoggedCall[] =>
  toolCallsIn(branch).filter(
    ({ failed, result, isUsers }) => isUsers || !failed || !NEVER_RAN.test(result),
  );

/** Where a handoff keeps its list of rejected hypotheses: an entry's details, or the data of a `handoff` entry. */
export interface HandoffDetails {
  version: 1;
  rejected: string[];
}

/** The latest list. Each holds the ones before it, less what the user struck out. */
export function rejectedIn(branch: SessionEntry[]): string[] {
  const lists = branch.map((entry): string[] | undefined => {
    const isSummary = entry.type === "compaction" || entry.type === "branch_summary";
    const stored = isSummary
      ? entry.details
      : entry.type === "custom" && entry.customType === "handoff" && entry.data;
    const { rejected } = asRecord(stored);
    return Array.isArray(rejected) ? rejected : undefined;
  });
  return lists.findLast(Boolean) ?? [];
}

/** The user's first and latest words, so that a handoff never loses what the work is for. */
export function requestsIn(branch: SessionEntry[]): string {
  const said = branch.flatMap((entry) =>
    entry.type === "message" && entry.message.role === "user" ? textOf(entry.message.content) : [],
  );
  const kept = [...new Set([...said.slice(0, 1), ...said.slice(-3)])].map((text) =>
    oneLine(text, 1000),
  );
  return kept.length > 0 ? `The user asked:\n${bullets(kept)}` : "";
}
