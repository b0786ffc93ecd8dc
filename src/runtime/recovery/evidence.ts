// What the session log shows, whatever the model remembers.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { asRecord } from "../../shared/narrow.ts";
import { bullets, describeCall, oneLine, textOf } from "../../shared/text.ts";

export interface Call {
  tool: string;
  /** Such as "bash pytest -q". */
  label: string;
  result: string;
  failed: boolean;
  /** The last result of its batch. Going back to an earlier one would leave calls without results. */
  entryId: string;
}

/** The branch's tool calls that ran, oldest first, with the user's own `!` commands. */
export function callsIn(branch: SessionEntry[]): Call[] {
  const labels = new Map<string, string>();
  const calls: Call[] = [];
  let batch: Call[] = [];
  for (const entry of branch) {
    if (entry.type !== "message") continue;
    const { message, id: entryId } = entry;
    if (message.role === "assistant") {
      batch = [];
      for (const part of message.content)
        if (part.type === "toolCall") labels.set(part.id, describeCall(part));
    } else if (message.role === "bashExecution" && !message.excludeFromContext) {
      calls.push({
        tool: "bash",
        label: `bash ${message.command}`,
        result: message.output,
        failed: message.exitCode !== 0,
        entryId,
      });
    } else if (message.role === "toolResult") {
      for (const call of batch) call.entryId = entryId;
      const { toolName: tool, toolCallId, isError: failed } = message;
      const call = {
        tool,
        label: labels.get(toolCallId) ?? tool,
        result: textOf(message.content),
        failed,
        entryId,
      };
      if (failed && NEVER_RAN.test(call.result)) continue;
      batch.push(call);
      calls.push(call);
    }
  }
  return calls;
}

const NEVER_RAN = /^(Blocked by |No task is in progress|Tool \S+ not found|Validation failed)/;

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
