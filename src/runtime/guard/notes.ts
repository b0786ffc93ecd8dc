// Notes in one Pi: when they are sent, and /remember. What they say comes from ../notes/.
import type { ExtensionAPI, ExtensionContext, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import type { Activity } from "../../guard/rules/activity.ts";
import { child, stat, withDiskCache } from "../../shared/disk.ts";
import { asList, asRecord } from "../../shared/narrow.ts";
import type * as Engine from "../engine/index.ts";
import { FOLDER_FILES, type Instructions } from "../notes/instructions.ts";
import { asSent, formatNotes, type Note, type SentNote } from "../notes/note.ts";
import { remember } from "../notes/remember.ts";
import { notesAtStart, notesFor } from "../notes/select.ts";
import { Sources } from "../notes/sources.ts";
import { type Touch, touchedBy } from "../notes/touched.ts";
import { offerCommand, reportingErrors, show } from "../shared/command.ts";
import { piFlags } from "../shared/pi-flags.ts";
import { setSection } from "../shared/session-entries.ts";
import type { ActiveRules } from "./active-rules.ts";

/** What notes need of the guard's session. */
interface Guard {
  pi: ExtensionAPI;
  activeRules: ActiveRules;
  onAllowed: ((id: string, activity: Activity) => void) | undefined;
  load(ctx: ExtensionContext): Promise<{ engine: typeof Engine }>;
}

const MESSAGE_TYPE = "notes";
const OPENING = "The project's notes for the files that you just used. Follow them, and carry on.";
/** So many of the session's latest calls say which lead a lesson is for. */
const RECENT_CALLS = 100;

const sourcesOf = (guard: Guard, ctx: ExtensionContext) =>
  new Sources(guard.activeRules.place(ctx), guard.activeRules.read(ctx));

/** A child in a worktree trusts no folder, but has a parent that does. */
const isTrusted = (ctx: ExtensionContext) => !!process.env.HARNESS_CHILD || ctx.isProjectTrusted();

export function watchForNotes(guard: Guard): void {
  const { pi } = guard;
  const allowed = new Map<string, Activity>();
  const touches: Touch[] = [];
  let atStart: Instructions | undefined;
  let isOff = false;

  pi.on("before_agent_start", (event, ctx) => {
    const [sources, loaded] = [sourcesOf(guard, ctx), event.systemPromptOptions.contextFiles];
    // A program that embeds Pi turns context files off with no flag.
    const isPassedOver = (name: string) => stat(child(sources.place.cwd, name))?.isFile();
    const hasNone = loaded.length === 0 && FOLDER_FILES.flat().some(isPassedOver);
    isOff = !isTrusted(ctx) || !!piFlags().noContextFiles || hasNone;
    if (isOff) return;
    const { text, sent } = withDiskCache(() => notesAtStart(sources, loaded));
    atStart = sent;
    return setSection(pi, event, ctx, "notes", text);
  });

  guard.onAllowed = (id, activity) => allowed.set(id, activity);
  // Another extension may still block an allowed call, which then has no result.
  pi.on("tool_result", ({ toolCallId }) => {
    const activity = allowed.get(toolCallId);
    if (activity) touches.push(...touchedBy(activity));
  });

  // One message after all the turn's results leaves those as they are, for code mode too, and needs no request of its own.
  pi.on("turn_end", (event, ctx) => {
    allowed.clear();
    const used = touches.splice(0);
    if (isOff || !isTrusted(ctx) || used.length === 0) return;
    const [sources, earlier] = [sourcesOf(guard, ctx), sentNotes(event)];
    const notes = unsent(
      withDiskCache(() => notesFor(used, sources, atStart)),
      earlier,
    );
    if (notes.length === 0) return;
    const message = {
      type: "custom_message",
      customType: MESSAGE_TYPE,
      content: `${OPENING}\n${formatNotes(notes, sources.place, earlier)}`,
      display: false,
      details: { version: 1, notes: notes.map(asSent) },
    } as const;
    return { entries: [...event.entries, message] };
  });
}

/** From what the model is sent now, so a compaction, a fork or a move in the tree needs no record of ours. */
function sentNotes({ context }: TurnEndEvent): SentNote[] {
  return context.contextMessages.flatMap((message) =>
    message.role === "custom" && message.customType === MESSAGE_TYPE
      ? (asList(asRecord(message.details).notes) as SentNote[])
      : [],
  );
}

function unsent(notes: Note[], earlier: SentNote[]): Note[] {
  const keyOf = ({ hash, scope }: SentNote) => `${hash} ${scope}`;
  const known = new Set(earlier.map(keyOf));
  return notes.filter((note) => !known.has(keyOf(asSent(note))) && known.add(keyOf(asSent(note))));
}

export function offerRemember(guard: Guard): void {
  const { pi } = guard;
  const handler = reportingErrors(async (args, ctx) => {
    // The model could get round the guard on the conventions, by typing this into a Pi that it starts.
    if (process.env.HARNESS_CHILD || process.env.HARNESS_FIRST_PI !== String(process.pid))
      throw new Error("Nothing was written: /remember works only in a Pi that you started.");
    const touches = await sessionTouches(guard, ctx);
    show(pi, ctx, "remember", await remember(args, touches, sourcesOf(guard, ctx)));
  });
  const description = "Keep a lesson, with the lead that it is about or in the conventions";
  offerCommand(pi, "remember", { description, handler }, isTrusted);
}

/** From the session's log, so that it holds after a resume. */
async function sessionTouches(guard: Guard, ctx: ExtensionContext): Promise<Touch[]> {
  const { engine } = await guard.load(ctx);
  const place = guard.activeRules.place(ctx);
  const messages = ctx.sessionManager
    .getBranch()
    .flatMap((entry) => (entry.type === "message" ? entry.message : []));
  const succeeded = new Set(
    messages.flatMap((one) => (one.role === "toolResult" && !one.isError ? one.toolCallId : [])),
  );
  return messages
    .flatMap((message) => (message.role === "assistant" ? message.content : []))
    .flatMap((part) => (part.type === "toolCall" && succeeded.has(part.id) ? part : []))
    .slice(-RECENT_CALLS)
    .flatMap((call) =>
      touchedBy(engine.activityOf({ toolName: call.name, input: call.arguments }, place)),
    );
}
