// /undo and /rewind. Both reverse only this session's calls, and those of its children.
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Checkpoints } from "../../guard/checkpoints/checkpoints.ts";
import { describeEntry, listed } from "../../guard/checkpoints/describe.ts";
import { timeOfId, type UndoEntry } from "../../guard/checkpoints/entry.ts";
import {
  allEntries,
  CannotUndo,
  entryNamed,
  isNextToUndo,
  undoEntries,
} from "../../guard/checkpoints/restore.ts";
import { describeRestored, type Restored } from "../../guard/checkpoints/restored.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { counted, oneLine, textOf } from "../../shared/text.ts";

interface UndoContext {
  pi: ExtensionAPI;
  ctx: ExtensionCommandContext;
  checkpoints: Checkpoints;
  rules: Rules;
  tell(text: string): void;
}

const MOST_LISTED = 20;
const REWINDS = {
  both: "Rewind the files and the conversation",
  files: "Rewind only the files",
  no: "Cancel",
};

/** Newest first. A killed Pi's calls, and those of release 0.2, have no session that could undo them. */
async function sessionsEntries({ ctx, checkpoints, rules }: UndoContext): Promise<UndoEntry[]> {
  await ctx.waitForIdle();
  const all = await allEntries(checkpoints.store, checkpoints.place, rules.undo);
  return all.filter(({ session, cutOff }) => session === checkpoints.session || !session || cutOff);
}

const confirmIn = ({ hasUI, ui }: ExtensionCommandContext) =>
  hasUI ? (question: string) => ui.confirm("Undo", question) : undefined;

export async function undoCommand(context: UndoContext, args: string): Promise<void> {
  const { ctx, checkpoints, tell } = context;
  const { store, session } = checkpoints;
  const words = args.split(/\s+/).filter(Boolean);
  const option = words.find(
    (word) => word.startsWith("-") && !/^(--list|--dry-run|--yes|-y)$/.test(word),
  );
  if (option)
    throw new CannotUndo(`${option} is not an option here. Use /undo, /undo list or /undo <id>.`);
  const entries = await sessionsEntries(context);
  if (words.some((word) => /^(--)?list$/i.test(word))) {
    const shown = entries.slice(0, MOST_LISTED).map((entry) => describeEntry(entry));
    return tell(shown.join("\n") || "No call of this session has changed anything.");
  }

  const wanted = words.find((word) => !word.startsWith("-"));
  const entry = wanted
    ? entryNamed(wanted, store)
    : entries.find((one) => one.session === session && isNextToUndo(one));
  if (!entry)
    throw new CannotUndo(
      "No call of this session is left to undo. `npx create-harness undo --list` shows all sessions'.",
    );
  if (!entries.some(({ id }) => id === entry.id))
    throw new CannotUndo(
      `${entry.id} is another session's call. Run \`npx create-harness undo ${entry.id}\`.`,
    );
  tell(describeEntry(entry));
  const dryRun = words.includes("--dry-run");
  const { result } = await undoEntries([entry], store, {
    confirm: dryRun ? undefined : confirmIn(ctx),
    dryRun,
    session,
  });
  // Pi shows only the latest notice, so this one names the call again.
  const hasChanged = result.restored.length + result.removed.length > 0;
  const done = `${dryRun ? "To undo" : hasChanged ? "Undid" : "Nothing was put back for"}: ${oneLine(entry.command)}`;
  tell(`${done}\n${describeRestored(result, "/undo", dryRun)}`);
  if (!dryRun) tellModel(context, result);
}

export async function rewindCommand(context: UndoContext): Promise<void> {
  const { ctx, checkpoints, tell } = context;
  const { store, session } = checkpoints;
  if (!ctx.hasUI)
    throw new CannotUndo("/rewind has a question, and there is nobody to ask. Use /undo.");
  const entries = (await sessionsEntries(context)).filter(
    (one) => one.session === session && isNextToUndo(one),
  );
  const prompts = ctx.sessionManager.getBranch().flatMap((one) => {
    if (one.type !== "message" || one.message.role !== "user") return [];
    const since = Date.parse(one.timestamp);
    const later = entries.filter(({ id }) => timeOfId(id) >= since);
    return { id: one.id, since, later, text: oneLine(textOf(one.message.content), 60) };
  });
  if (prompts.length === 0) throw new CannotUndo("There is no prompt to go back to.");
  const labels = prompts.map(
    ({ text, later }, at) => `${at + 1}. ${text} (${counted(later.length, "call")} to undo)`,
  );
  const picked = await ctx.ui.select("Go back to before which prompt?", labels.toReversed());
  const prompt = prompts[labels.indexOf(picked ?? "")];
  if (!prompt) return;

  const { result: planned } = await undoEntries(prompt.later, store, {
    dryRun: true,
    keepsChanges: true,
    session,
  });
  const dropped = store.info()?.dropped;
  const lines = [
    planned.restored.length > 0 && `Puts back ${listed(planned.restored, 8)}.`,
    planned.removed.length > 0 && `Removes ${listed(planned.removed, 8)}.`,
    planned.skipped.length > 0 &&
      `Leaves what cannot go back, or was changed between calls: ${listed(
        planned.skipped.map(({ name }) => name),
        8,
      )}.`,
    dropped &&
      timeOfId(dropped) >= prompt.since &&
      "Some of these calls are past undo's limits, and no longer kept.",
  ].filter(Boolean);
  const choice = await ctx.ui.select(
    lines.join("\n") || "No file changes.",
    Object.values(REWINDS),
  );
  if (choice !== REWINDS.both && choice !== REWINDS.files) return;

  const { result } = await undoEntries(prompt.later, store, {
    confirm: confirmIn(ctx),
    keepsChanges: true,
    session,
  });
  const hasGoneBack = choice === REWINDS.both && !(await ctx.navigateTree(prompt.id)).cancelled;
  if (!hasGoneBack) tellModel(context, result);
  tell(describeRestored(result, "/undo"));
}

/** Or it would go on from files that are no longer as it left them. */
function tellModel({ pi }: UndoContext, { restored, removed }: Restored): void {
  if (restored.length + removed.length === 0) return;
  const content = `The user undid changes to ${listed([...restored, ...removed], MOST_LISTED)}.`;
  pi.sendMessage({ customType: "undo", content, display: false }, { triggerTurn: false });
}
