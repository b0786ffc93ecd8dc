// How a child asks its parent for something. In RPC mode a dialog is a message to the parent, so it opens one.
import type { ExtensionUIContext, RpcExtensionUIRequest } from "@earendil-works/pi-coding-agent";
import { assignment } from "./lineage.ts";

const TOPICS = ["keys", "take-slot", "give-slot", "spent", "ask"] as const;
type Topic = (typeof TOPICS)[number];

export interface Question {
  id: string;
  topic: Topic;
  text: string;
}

/** A Pi that a child starts from its shell inherits the assignment, but nobody listens to it. */
export const hasParent = assignment?.parentPid === process.ppid;

export async function askParent(
  ui: ExtensionUIContext,
  topic: Topic,
  text?: string,
  signal?: AbortSignal,
) {
  return hasParent ? ui.input(`harness:${topic}`, text, { signal }) : undefined;
}

/** In the parent: the question, if this event is one. */
export function questionIn(event: RpcExtensionUIRequest): Question | undefined {
  if (event.method !== "input") return undefined;
  const topic = TOPICS.find((known) => event.title === `harness:${known}`);
  return topic && { id: event.id, topic, text: event.placeholder ?? "" };
}
