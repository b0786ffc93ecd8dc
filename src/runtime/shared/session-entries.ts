// Telling a model what has changed without rewriting what it was sent, which would break the provider's cache.
import type {
  BeforeAgentStartEvent,
  BeforeAgentStartEventResult,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";

/** The data of this branch's custom entries of one type since its last compaction, oldest first. */
export function storedEntries<Data>({ sessionManager }: ExtensionContext, type: string): Data[] {
  const found: Data[] = [];
  let entry = sessionManager.getLeafEntry();
  while (entry && entry.type !== "compaction") {
    if (entry.type === "custom" && entry.customType === type) found.push(entry.data as Data);
    entry = entry.parentId ? sessionManager.getEntry(entry.parentId) : undefined;
  }
  return found.reverse();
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
  const first = ctx.sessionManager
    .getBranch()
    .find((entry) => entry.type === "custom" && entry.customType === customType);
  const inPrompt = first?.type === "custom" ? (first.data as Section).text : undefined;
  systemPromptOptions.sections[name] = inPrompt ?? text;
  const known = storedEntries<Section>(ctx, customType).at(-1)?.text ?? inPrompt;
  if (known === text) return;
  pi.appendEntry(customType, { version: 1, text } satisfies Section);
  if (known === undefined) return;
  const content = `This replaces the ${name} section of the system prompt.\n<${name}>\n${text}\n</${name}>`;
  return { message: { customType, content, display: false } };
}
