// Keeps a local model under a ceiling from the personal settings.
// An extension cannot change Pi's compaction settings, but at the end of a turn it may add a compaction.
import {
  type ExtensionAPI,
  type ExtensionContext,
  findCutPoint,
  generateSummaryWithUsage,
  type TurnEndEvent,
  type TurnEndEventResult,
} from "@earendil-works/pi-coding-agent";
import { tellOnce } from "../shared/command.ts";
import { personalCeiling } from "../shared/roles.ts";

/** The share of the ceiling that stays word for word, as under a committed ceiling. */
const KEPT_SHARE = 0.25;

export async function keepUnderCeiling(
  pi: ExtensionAPI,
  event: TurnEndEvent,
  ctx: ExtensionContext,
): Promise<TurnEndEventResult | undefined> {
  const { model, modelRegistry, signal } = ctx;
  const ceiling = personalCeiling(ctx);
  if (!model || !ceiling || event.outcome !== "completed") return undefined;
  if ((ctx.getContextUsage()?.tokens ?? 0) <= ceiling) return undefined;
  if (pi.getSettings().compaction?.enabled === false) return undefined;
  // A child that has answered makes no more requests.
  if (process.env.HARNESS_CHILD && event.toolResults.length === 0) return undefined;

  const projected = event.context.contextEntries;
  const entries = projected.map(({ sourceEntry }) => sourceEntry);
  const lastIndex = entries.findIndex(({ type }) => type === "compaction");
  const last = entries[lastIndex];
  const cut = findCutPoint(entries, lastIndex + 1, entries.length, ceiling * KEPT_SHARE);
  const firstKept = entries[cut.firstKeptEntryIndex];
  const older = projected
    .slice(lastIndex + 1, cut.firstKeptEntryIndex)
    .flatMap(({ messages }) => messages)
    .filter(({ role }) => role !== "system");
  if (!firstKept || older.length === 0) return undefined;

  try {
    const { text, usage } = await generateSummaryWithUsage(
      older,
      model,
      model.maxTokens,
      undefined,
      undefined,
      signal,
      undefined,
      last?.type === "compaction" ? last.summary : undefined,
      undefined,
      (...request) => modelRegistry.streamSimple(...request),
    );
    if (signal?.aborted || !text.trim()) return undefined;
    const compaction = { summary: text, firstKeptEntryId: firstKept.id, usage };
    return { entries: [...event.entries, { type: "compaction", ...compaction }] };
  } catch (error) {
    if (!signal?.aborted)
      tellOnce(ctx, `The context is over its ceiling and could not be compacted. ${error}`);
    return undefined;
  }
}
