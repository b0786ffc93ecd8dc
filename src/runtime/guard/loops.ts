// Ends a run in which the model repeats a call and gets the same result. The model is warned first.
import { createHash } from "node:crypto";
import type { ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import { masked } from "../../shared/masked.ts";
import { describeCall, oneLine } from "../../shared/text.ts";
import { STOPPED } from "../project/phrases.ts";

/** After so many repeats the model is nudged, and after so many the run ends. */
export type Repeats = Record<"nudge" | "stop", number>;

/** More new reads than this between two repeats are progress too. */
const MOST_NEW_READS = 3;
const ONLY_READS = /^(read|grep|find|ls|read_git)$/;

const WAITS = /\bsleep[ (]+(-\w+ )?("?\$|[0.]*[1-9])|\s--(watch|wait)\b(?!=false)/i;
/** A call that takes this long is taken to wait for something, unless it tests, builds or delegates. */
const SLOW_MS = 5000;
const WORKS =
  /^(dispatch|run_check) |^(?!.*(wait|watch|poll)).*((?<!la)test|spec\b|lint|build|\b(make|tsc|mypy|typecheck)\b)/s;

/** What differs between two runs of the same thing: durations, the clock, and the names of logs, checkpoints and children. */
const INCIDENTAL =
  /(?<![\d.])(\d+m)?[\d.]+ ?([nµum]?s|secs?|(milli)?seconds?|m|mins?|minutes?)\b|duration_ms:? [\d.]+|\b\d\d:\d\d:\d\d\b|pi-\w+-\w+\.log|undo \d[\w-]+|-\d+ did not finish/g;

interface Streak {
  call: ToolCall;
  times: number;
  /** The run's progress when it was last seen. */
  seenAt: number;
  isNudged?: boolean;
}

/** Counts each pair of a call and its result, until something happens that could change the result. */
class Streaks {
  private readonly all = new Map<string, Streak>();
  private progress = 0;

  /** Gives the longest streak that this turn adds to. */
  add({ message, toolResults }: TurnEndEvent): Streak | undefined {
    const parts = message.role === "assistant" ? message.content : [];
    const streaks = toolResults.flatMap((result) => {
      const call = parts.find((part) => part.type === "toolCall" && part.id === result.toolCallId);
      return call?.type === "toolCall" ? this.count(call, result) : [];
    });
    return streaks.filter((one) => this.isGoingOn(one)).sort((a, b) => b.times - a.times)[0];
  }

  /** One nudge covers all the calls of a cycle. */
  markNudged(): void {
    for (const streak of this.all.values()) streak.isNudged = streak.times > 1;
  }

  private count(call: ToolCall, result: ToolResultMessage): Streak {
    const key = keyOf(call, result);
    const known = this.all.get(key);
    // Pi gives no duration for a call that was refused. A command that fails may still have written.
    const hasRun = result.durationMs !== undefined;
    const hasFailedToWrite = result.isError && /^(edit|write)$/.test(call.name);
    const mayHaveWritten = hasRun && !hasFailedToWrite && !ONLY_READS.test(call.name);
    if ((!known && mayHaveWritten) || (hasRun && hasWaited(call, result)))
      this.progress += MOST_NEW_READS + 1;
    else if (!known) this.progress++;
    // The first round of a cycle is all new, and still counts.
    const streak = known && this.isGoingOn(known) ? known : { call, times: known ? 1 : 0 };
    const next = { ...streak, times: streak.times + 1, seenAt: this.progress };
    this.all.set(key, next);
    return next;
  }

  private isGoingOn({ seenAt }: Streak): boolean {
    return this.progress - seenAt <= MOST_NEW_READS;
  }
}

function keyOf({ name, arguments: args }: ToolCall, { content }: ToolResultMessage): string {
  const result = content.map((part) =>
    part.type === "text" ? part.text.replace(INCIDENTAL, "") : part,
  );
  const whole = JSON.stringify([name, Object.entries(args).sort(), result]);
  return createHash("sha1").update(whole).digest("hex");
}

const hasWaited = (call: ToolCall, { durationMs = 0 }: ToolResultMessage): boolean =>
  WAITS.test(String(call.arguments.command)) ||
  (durationMs >= SLOW_MS && !WORKS.test(describeCall(call)));

export function stopLoops(pi: ExtensionAPI, { nudge, stop }: Repeats = { nudge: 4, stop: 10 }) {
  let streaks = new Streaks();
  let whyStopped: string | undefined;

  pi.on("agent_settled", () => {
    streaks = new Streaks();
    whyStopped = undefined;
  });

  // Unlike `tool_result`, this also has the calls that were refused.
  pi.on("turn_end", (event, ctx) => {
    const streak = ctx.signal?.aborted ? undefined : streaks.add(event);
    if (!streak || streak.times < nudge || (streak.isNudged && streak.times < stop)) return;
    const call = oneLine(masked(describeCall(streak.call)), 100);
    const fact = `\`${call}\` gave the same result ${streak.times} times.`;
    if (streak.isNudged) {
      whyStopped = STOPPED + fact;
      if (!ctx.hasUI) process.exitCode = 1;
      ctx.abort();
    }
    streaks.markNudged();
    const content =
      whyStopped ??
      `${fact} Repeating it will not help: take a different step, or stop and say what is in the way. If you are waiting for something, sleep between tries. If this goes on, the run is ended.`;
    const message = { type: "custom_message", customType: "loop", content } as const;
    return { entries: [...event.entries, { ...message, display: false }] };
  });

  pi.on("message_end", ({ message }) => {
    if (message.role === "user") streaks = new Streaks();
    // Pi ends an aborted run with an empty message. Its error is what the screen, `pi -p` and a parent all report.
    if (whyStopped && message.role === "assistant")
      return { message: { ...message, stopReason: "error", errorMessage: whyStopped } };
  });
}
