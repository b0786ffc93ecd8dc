// One model call outside the conversation, made as Pi makes its own for a compaction.
import { type AssistantMessage, retryAssistantCall, uuidv7 } from "@earendil-works/pi-ai";
import {
  type ExtensionAPI,
  type ExtensionContext,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";

/** Pi's own value for "no timeout". */
const NEVER_MS = 2 ** 31 - 1;

export function summaryCall(
  pi: ExtensionAPI,
  { model, modelRegistry, thinkingLevel }: ExtensionContext,
  content: string,
  signal: AbortSignal,
): Promise<AssistantMessage> {
  if (!model) throw new Error("There is no model.");
  const settings = SettingsManager.inMemory(pi.getSettings());
  const provider = settings.getProviderRetrySettings();
  const request = { messages: [{ role: "user" as const, content, timestamp: Date.now() }] };
  const options = {
    ...provider,
    timeoutMs: provider.timeoutMs ?? (settings.getHttpIdleTimeoutMs() || NEVER_MS),
    websocketConnectTimeoutMs: settings.getWebSocketConnectTimeoutMs(),
    signal,
    reasoning: model.reasoning && thinkingLevel !== "off" ? thinkingLevel : undefined,
    // Nothing will read this prompt again. Some providers need an id, and the session's own belongs to its cache.
    cacheRetention: "none" as const,
    sessionId: uuidv7(),
  };
  // Unlike `complete`, this routes a virtual model. It finds the key and the headers too.
  const call = () => modelRegistry.streamSimple(model, request, options).result();
  return retryAssistantCall(call, settings.getRetrySettings(), signal);
}
