// The tool calls that a session's log holds, each with its result.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { describeCall, textOf } from "../../shared/text.ts";

export interface LoggedCall {
  tool: string;
  /** Such as "bash pytest -q". */
  label: string;
  result: string;
  failed: boolean;
  /** The last result of its batch. Going back to an earlier one would leave calls without results. */
  entryId: string;
  /** A `!` command. */
  isUsers?: true;
}

/** Oldest first. */
export function toolCallsIn(branch: SessionEntry[]): LoggedCall[] {
  const labels = new Map<string, string>();
  const calls: LoggedCall[] = [];
  let batchStart = 0;
  for (const entry of branch) {
    if (entry.type !== "message") continue;
    const { message, id: entryId } = entry;
    if (message.role === "assistant") {
      batchStart = calls.length;
      for (const part of message.content)
        if (part.type === "toolCall") labels.set(part.id, describeCall(part));
    } else if (message.role === "bashExecution" && !message.excludeFromContext) {
      const [label, failed] = [`bash ${message.command}`, message.exitCode !== 0];
      calls.push({ tool: "bash", label, result: message.output, failed, entryId, isUsers: true });
    } else if (message.role === "toolResult") {
      for (const call of calls.slice(batchStart)) if (!call.isUsers) call.entryId = entryId;
      const { toolName: tool, toolCallId, isError: failed } = message;
      const label = labels.get(toolCallId) ?? tool;
      calls.push({ tool, label, result: textOf(message.content), failed, entryId });
    }
  }
  return calls;
}
