// Telling a model what has changed without rewriting what it was sent, which would break the provider's cache.
import type {
  BeforeAgentStartEvent,
  BeforeAgentStartEventResult,
  ExtensionAPI,
  ExtensionContext,
  SessionEntry,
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
  const inPrompt = dataIn<Section>(ctx.sessionManager.getBranch(), customType)[0]?.text;
  systemPromptOptions.sections[name] = inPrompt ?? text;
  const known = storedEntries<Section>(ctx, customType).at(-1)?.text ?? inPrompt;
  if (known === text) return;
  pi.appendEntry(customType, { version: 1, text } satisfies Section);
  if (known === undefined) return;
  const content = `This replaces the ${name} section of the system prompt.\n<${name}>\n${text}\n</${name}>`;
  return { message: { customType, content, display: false } };
}
