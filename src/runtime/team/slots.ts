// Keeps the agents at work, at every depth, to the number that may run at once.
// The top Pi has the only count. A child's first worker runs in the child's own slot, and for each further one the
// child asks its parent. So whoever holds a slot is working, never waiting for another, and nothing can deadlock.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { teamLimits } from "../shared/limits.ts";
import { askParent, hasParent } from "../shared/parent-link.ts";

// Each extension gets its own copy of this file, so the count lives on the process.
const shared = globalThis as { harnessSlots?: { taken: number; waiting: Set<() => void> } };
shared.harnessSlots ??= { taken: 0, waiting: new Set() };
const slots = shared.harnessSlots;

/** In the top Pi an abort ends the wait, and the slot is then taken all the same. */
async function takeSlot(signal: AbortSignal | undefined, ui: ExtensionUIContext): Promise<void> {
  if (hasParent) return void (await askParent(ui, "take-slot"));
  while (slots.taken >= teamLimits().concurrent && !signal?.aborted) {
    await new Promise<void>((wake) => {
      slots.waiting.add(wake);
      signal?.addEventListener("abort", () => wake(), { once: true });
    });
  }
  slots.taken++;
}

function giveSlot(ui: ExtensionUIContext): void {
  if (hasParent) return void askParent(ui, "give-slot");
  slots.taken--;
  for (const wake of slots.waiting) wake();
  slots.waiting.clear();
}

/** An abort ends the wait, and `work` is then called to report it. */
export async function withSlot<Result>(
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
  ui: ExtensionUIContext,
): Promise<Result> {
  // In a child, `taken` counts its workers. The first gets the child's slot, and the last leaves it one.
  if (!hasParent || slots.taken++ > 0) await takeSlot(signal, ui);
  try {
    return await work();
  } finally {
    if (!hasParent || --slots.taken > 0) giveSlot(ui);
  }
}

/** The parent's account of one child's slots, which outlasts the child, however that ends. */
export function slotsOfChild(signal: AbortSignal | undefined, ui: ExtensionUIContext) {
  let held = 1;
  let hasEnded = false;
  return {
    async take(): Promise<void> {
      await takeSlot(signal, ui);
      if (hasEnded) giveSlot(ui);
      else held++;
    },
    give(): void {
      if (hasEnded || held === 0) return;
      held--;
      giveSlot(ui);
    },
    /** Leaves the one slot that `withSlot` gives back. */
    async close(): Promise<void> {
      hasEnded = true;
      for (; held > 1; held--) giveSlot(ui);
      if (held === 0) await takeSlot(signal, ui);
    },
  };
}
