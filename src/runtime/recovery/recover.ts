// The three uses of a handoff: compaction, /handoff and /recover.
import fs from "node:fs";
import path from "node:path";
import {
  buildSessionContext,
  type CompactionResult,
  type ExtensionAPI,
  type ExtensionCommandContext,
  type ExtensionContext,
  type SessionBeforeCompactEvent,
} from "@earendil-works/pi-coding-agent";
import { stampOf, storeFolder } from "../../shared/store.ts";
import { oneLine } from "../../shared/text.ts";
import { cancellable, tell } from "../shared/command.ts";
import { appendUsage } from "../shared/pi-version.ts";
import { callsIn, type HandoffDetails } from "./evidence.ts";
import { type Account, askModel, listIn, REJECTED, section, writeHandoff } from "./handoff.ts";

const CHOICES = 10;
/** Their results show nothing about the project. */
const NO_EVIDENCE = ["edit", "write", "tilldone"];

export async function compaction(
  event: SessionBeforeCompactEvent,
  ctx: ExtensionContext,
  pi: ExtensionAPI,
): Promise<CompactionResult> {
  const { preparation, customInstructions, signal } = event;
  const { firstKeptEntryId, tokensBefore } = preparation;
  // The recent messages too, though they stay: what last worked and what comes next are in them.
  const { messages } = buildSessionContext(event.branchEntries);
  const account = await askModel(pi, ctx, messages, customInstructions, signal);
  return { ...(await writeHandoff(ctx, account)), firstKeptEntryId, tokensBefore };
}

/** Of the whole conversation. If the model fails, the facts are still worth having. Undefined if the user cancels. */
async function handoffNow(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  label: string,
  note: string,
) {
  const { messages } = buildSessionContext(ctx.sessionManager.getBranch());
  return cancellable(pi, ctx, label, async (signal) => {
    const account = await askModel(pi, ctx, messages, note, signal).catch(
      (error: Error): Account => {
        if (!signal.aborted)
          tell(ctx, `The handoff holds only the facts. ${error.message}`, "warning");
        return { background: "", good: "Unknown.", rejected: [], next: "Unknown." };
      },
    );
    return signal.aborted ? undefined : { ...(await writeHandoff(ctx, account)), by: account.by };
  });
}

export async function handoff(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  focus: string,
): Promise<void> {
  await ctx.waitForIdle();
  const written = await handoffNow(pi, ctx, "/handoff", focus);
  if (!written) return;
  const { usage, by } = written;
  if (usage && by) appendUsage(pi, ctx, { kind: "handoff", ...by, usage });

  const name = `handoff-${stampOf(new Date().toISOString())}-${crypto.randomUUID().slice(0, 4)}.md`;
  const file = path.join(storeFolder(ctx.cwd), name);
  fs.writeFileSync(file, `${written.summary}\n`);
  const text =
    (await ctx.ui.editor("Correct the handoff", written.summary))?.trim() || written.summary;
  fs.writeFileSync(file, `${text}\n`);
  const corrected = section(text, REJECTED);
  const rejected = corrected === undefined ? written.details.rejected : listIn(corrected);
  pi.appendEntry<HandoffDetails>("handoff", { version: 1, rejected });
  tell(ctx, `The handoff is in .harness/${name}`);
}

export async function recover(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  args: string,
): Promise<void> {
  await ctx.waitForIdle();
  const calls = callsIn(ctx.sessionManager.getBranch())
    .filter(({ tool, result }) => result.trim() && !NO_EVIDENCE.includes(tool))
    .slice(-CHOICES)
    .reverse();
  if (calls.length === 0) throw new Error("No tool call in this session has given evidence yet.");
  const options = calls.map(({ label, result, failed }, index) =>
    oneLine(`${index + 1}. ${oneLine(label, 40)} → ${failed ? "failed: " : ""}${result}`, 74),
  );
  const picked =
    args.trim() ||
    (ctx.hasUI ? await ctx.ui.select("Continue from which call? Newest first.", options) : "0");
  if (picked === undefined) return;
  const call = calls[Number.parseInt(picked, 10) - 1];
  if (!call) throw new Error(`Use /recover <number>:\n${options.join("\n")}`);

  const note = `The work goes back to just after "${oneLine(call.label)}". What followed was a dead end: say what it ruled out.`;
  const summary = await handoffNow(pi, ctx, "/recover", note);
  if (!summary) return;
  const stop = pi.on("session_before_tree", () => ({ summary }));
  const { cancelled } = await ctx.navigateTree(call.entryId, { summarize: true }).finally(stop);
  if (cancelled) return;
  ctx.ui.setEditorText("Take the next smallest safe step.");
  tell(
    ctx,
    "Back at that call, with a handoff. Files are as they were left, and /tree still has the rest.",
  );
}
