// Changes that no tool call carries, such as applying a diff, are put to the other extensions' gates through Pi's event bus.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export const WILL_CHANGE = "harness:will-change";

export interface Intent {
  /** From the project's root. Empty while they are not known yet. */
  files: string[];
  /** A listener that objects sets this, before it returns. */
  refusal?: string;
}

/** Throws if an extension objects. */
export function askGates(pi: ExtensionAPI, files: string[]): void {
  const intent: Intent = { files };
  pi.events.emit(WILL_CHANGE, intent);
  if (intent.refusal) throw new Error(intent.refusal);
}
