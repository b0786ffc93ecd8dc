// Keeps a Pi's children to the number that may run at once.
import { teamLimits } from "../shared/limits.ts";

// Each extension gets its own copy of this file, so the count lives on the process.
const shared = globalThis as { harnessSlots?: { taken: number; waiting: Set<() => void> } };
shared.harnessSlots ??= { taken: 0, waiting: new Set() };
const slots = shared.harnessSlots;

/** An abort ends the wait, and `work` is then called to report it. */
export async function withSlot<Result>(
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  while (slots.taken >= teamLimits().concurrent && !signal?.aborted) {
    await new Promise<void>((wake) => {
      slots.waiting.add(wake);
      signal?.addEventListener("abort", () => wake(), { once: true });
    });
  }
  slots.taken++;
  try {
    return await work();
  } finally {
    slots.taken--;
    for (const wake of slots.waiting) wake();
    slots.waiting.clear();
  }
}
