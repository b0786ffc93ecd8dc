// Reads and writes our entries in a session. What a model was sent is never rewritten, which would break the provider's cache.
import type {
  BeforeAgentStartEvent,
  BeforeAgentStartEventResult,
  ExtensionAPI,
  ExtensionContext,
  SessionEntry,
  ToolCallEvent,
} from "@earendil-works/pi-coding-agent";

/** The data of the custom entries of one type, oldest first. */
export const dataIn = <Data>(entries: SessionEntry[], type: string): Data[] =>
  entries.flatMap((entry) =>
    entry.type === "custom" && entry.customType === type ? [entry.data as Data] : [],
  );

/** The data of this branch's custom entries of one type since its last compaction, oldest first. */
export function storedEntries<Data>({ sessionManager }: ExtensionContext, type: string): Data[] {
  const branch = sessionManager.getBranch();
  return dataIn(branch.slice(branch.findLastIndex((one) => one.type === "compaction") + 1), type);
}

interface Section {
  version: 1;
  text: string;
}

/**
 * Sets a section of the system prompt, from `before_agent_start`. The section keeps its first text.
 * A newer text goes into the message that this returns, and goes again after a compaction.
 */
export function setSection(
  pi: ExtensionAPI,
  { systemPromptOptions }: BeforeAgentStartEvent,
  ctx: ExtensionContext,
  name: string,
  text: string,
): BeforeAgentStartEventResult | undefined {
  const customType = `for-model:${name}`;
  const all = dataIn<Section>(ctx.sessionManager.getBranch(), customType);
  const inPrompt = all[0]?.text;
  systemPromptOptions.sections[name] = inPrompt ?? text;
  // A compaction may have dropped the last replacement, or kept it.
  const isStillSent = text === inPrompt || storedEntries(ctx, customType).length > 0;
  if (all.at(-1)?.text === text && isStillSent) return;
  pi.appendEntry(customType, { version: 1, text } satisfies Section);
  if (inPrompt === undefined) return;
  const content = `This replaces the ${name} section of the system prompt.\n<${name}>\n${text}\n</${name}>`;
  return { message: { customType, content, display: false } };
}

/** Whether a guard that has already judged this call has recorded the user's yes to it. */
export function wasApproved({ toolCallId }: ToolCallEvent, ctx: ExtensionContext): boolean {
  const entries = ctx.sessionManager.getBranch();
  // Some providers use an id again in a later turn.
  const turn = entries.findLastIndex(
    (entry) => entry.type === "message" && entry.message.role === "assistant",
  );
  return dataIn<Record<string, unknown>>(entries.slice(turn + 1), "guard").some(
    ({ toolCallId: id, answer }) =>
      id === toolCallId && (answer === "once" || answer === "session"),
  );
}
