// /undo, /undo list and /undo <id>.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Place } from "../rules/activity.ts";
import type { Rules } from "../rules/rules.ts";
import { describeEntry, describeRestored, findEntry, restore } from "./restore.ts";
import { UndoStore } from "./store.ts";

const LISTED = 20;

/** Gives what to tell the user. */
export async function undoCommand(
  args: string,
  ctx: ExtensionCommandContext,
  rules: Rules,
  place: Place,
): Promise<string> {
  await ctx.waitForIdle();
  const store = new UndoStore(place.root, !!place.personal);
  const words = args.split(/\s+/).filter(Boolean);
  if (words.some((word) => /^(--)?list$/i.test(word))) {
    return (
      store.list().slice(0, LISTED).map(describeEntry).join("\n") || "The guard has kept nothing."
    );
  }
  const entry = findEntry(
    store,
    words.find((word) => !word.startsWith("-")),
  );
  // It asks nothing: the user has just typed it, and it can be undone in turn.
  return describeRestored(restore(store, entry, rules, place));
}
