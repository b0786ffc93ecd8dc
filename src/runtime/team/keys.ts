// Hands the key of --api-key to a child. It goes through the child's stdin, so no other process sees it.
import type { ExtensionContext, ModelRuntime } from "@earendil-works/pi-coding-agent";
import { askParent } from "../shared/parent-link.ts";

/** Provider to key. */
export type Keys = Record<string, string>;

/** Local servers take a word such as "none" for a key. Hiding that would garble a child's answer. */
const SHORTEST_SECRET = 12;

/** The keys that only this process has. A child finds the stored ones itself. */
export async function keysInMemory({ modelRegistry }: ExtensionContext): Promise<Keys> {
  const keys: Keys = {};
  for (const provider of new Set(modelRegistry.getAll().map((model) => model.provider))) {
    if (modelRegistry.getProviderAuthStatus(provider).source !== "runtime") continue;
    const key = await modelRegistry.getApiKeyForProvider(provider);
    if (key) keys[provider] = key;
  }
  return keys;
}

/** In a child: does with its parent's keys what --api-key does. */
export async function takeKeys({ ui, modelRegistry }: ExtensionContext): Promise<void> {
  const keys: Keys = JSON.parse((await askParent(ui, "keys")) ?? "{}");
  // Pi gives extensions no way to do this: a key in registerProvider loses to a stored one.
  const runtime: ModelRuntime = Reflect.get(modelRegistry, "runtime");
  for (const [provider, key] of Object.entries(keys)) await runtime.setRuntimeApiKey(provider, key);
}

/** A provider that refuses a key may quote it, and what a child reports is recorded. */
export function withoutKeys(text: string, keys: Keys): string {
  return Object.values(keys)
    .filter((key) => key.length >= SHORTEST_SECRET)
    .reduce((rest, key) => rest.replaceAll(key, "[key]"), text);
}
