// What child agents did. They keep no session, so it is read from the runs in `.harness/`.

import path from "node:path";
import { BLOCKED, NOBODY_TO_ASK, RESTORED, SAID_NO } from "../../runtime/project/phrases.ts";
import { entries } from "../../shared/disk.ts";
import { Files } from "../../shared/input/files.ts";
import { asList, asRecord } from "../../shared/narrow.ts";
import { textOf } from "../../shared/text.ts";
import { entriesOf, type SessionEntry } from "./sessions.ts";

export interface Run {
  id: string;
  /** The name of its chain, if it ran one. */
  chain?: string;
  /** The children that no `dispatch` call started. Such a call names its agent itself. */
  started: { agent: string; time: unknown }[];
  /** The children's calls, results and the guard's decisions, as a session would hold them. */
  entries: AsyncIterable<SessionEntry>;
}

/** A run is in one folder, however many sessions name it. Of a damaged one, what is left is read. */
export async function* readRuns(root: string): AsyncGenerator<Run> {
  const store = path.join(root, ".harness");
  for (const { name: id } of entries(store)) {
    const kind = /^\d{8}-\d{6}-(.+)-\w+$/.exec(id)?.[1];
    if (!kind) continue;
    const files = new Files(path.join(store, id));
    const started: Run["started"] = [];
    for await (const { type, parent, agent, time } of entriesOf(files.at("trace.jsonl")))
      if (type === "start" && !parent && kind !== "dispatch" && typeof agent === "string")
        started.push({ agent, time });
    const chain = kind === "chain" ? files.head("request.md").split(":")[0] : undefined;
    yield { id, chain, started, entries: entriesOfChildren(files) };
  }
}

async function* entriesOfChildren(run: Files): AsyncGenerator<SessionEntry> {
  for (const log of run.list("logs").filter((file) => file.endsWith(".jsonl")))
    for await (const event of entriesOf(run.at(log)))
      for (const entry of toEntries(event)) yield { ...entry, timestamp: event.time };
}

function toEntries(event: SessionEntry): SessionEntry[] {
  const { type, message, toolName, toolCallId, isError } = event;
  // A child's task is left out: nobody typed it, though it may quote a prompt or a command.
  if (type === "message_end") return asRecord(message).role === "assistant" ? [{ message }] : [];
  if (type !== "tool_execution_end") return [];

  const { content } = asRecord(event.result);
  const decision = decisionIn(content, isError === true);
  const guard = { type: "custom", customType: "guard", data: { ...decision, toolCallId } };
  const result = { message: { role: "toolResult", toolName, toolCallId, isError, content } };
  // A call that another tool made is in no message, so its failure would have no use to go with.
  return [...(decision ? [guard] : []), ...(event.parentToolCallId ? [] : [result])];
}

function decisionIn(content: unknown, isError: boolean) {
  const reason = textOf(content);
  const wasAsk = [NOBODY_TO_ASK, SAID_NO].some((words) => reason.includes(words));
  if (isError && reason.startsWith(BLOCKED)) return { decision: wasAsk ? "ask" : "block", reason };
  // The first part is the tool's own output.
  return textOf(asList(content).slice(1)).includes(RESTORED) ? { decision: "restore" } : undefined;
}
