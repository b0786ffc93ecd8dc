// The tool calls that are under way. Those of one turn run at once, so they share the net.
import { changesAnything, type Place } from "../rules/activity.ts";
import type { Rules } from "../rules/rules.ts";
import { type Kept, keep } from "../undo/keep.ts";
import type { Verdict } from "./judge.ts";
import { Net } from "./net.ts";
import { withoutClosedLines } from "./search.ts";

const SEARCH = /^(git grep|[efz]?grep|rg|ag|ack)\b/;
const MOVES_HEAD = /^git (checkout|switch|merge|pull|rebase|reset|revert|cherry-pick|bisect)\b/;

interface RunningCall {
  toolCallId: string;
  parentToolCallId?: string;
  toolName?: string;
  input?: object;
}

export class Calls {
  private readonly running = new Map<string, Verdict>();
  private readonly kept = new Map<string, Kept>();
  private readonly place: Place;
  private readonly net: Net;

  constructor(place: Place) {
    this.place = place;
    this.net = new Net(place);
  }

  has(id: string): boolean {
    return this.running.has(id);
  }

  /** After each judged call; `verdict` is absent if it was refused. Gives the files that the net could not hold. */
  begin(call: RunningCall, verdict: Verdict | undefined, rules: Rules): string[] {
    const changing = () =>
      [...this.running.values()].some(({ activity }) => changesAnything(activity));
    // A call that another tool made may come while others run. Holding anew would forget what those have deleted.
    const midway = call.parentToolCallId && changing();
    if (verdict) this.running.set(call.toolCallId, verdict);
    const kept =
      verdict && isFirstToKeep(call) && keep(labelOf(call), verdict.activity, rules, this.place);
    if (kept) this.kept.set(call.toolCallId, kept);

    // What the user approved is never undone.
    if ([...this.running.values()].some(({ consentsToLoss }) => consentsToLoss)) this.net.release();
    else if (changing() && !midway) return this.net.hold(rules.noDeletePaths);
    return [];
  }

  /** What the user should know of the copies that were kept for a call, if anything. */
  noticeOf(id: string): string | undefined {
    return this.kept.get(id)?.notice;
  }

  /** A call's output, less the lines that a search found in no-access files. */
  screen(
    { toolCallId, toolName }: { toolCallId: string; toolName: string },
    output: string,
    rules: Rules,
  ): string {
    const activity = this.running.get(toolCallId)?.activity;
    const searched = toolName === "grep" || activity?.texts.some(({ text }) => SEARCH.test(text));
    return activity && searched
      ? withoutClosedLines(output, activity, rules.zeroAccessPaths, this.place)
      : output;
  }

  /** Puts back what is gone, and says so. Empty if nothing was. */
  restore(): string {
    const commands = [...this.running.values()].flatMap(({ activity }) => activity.texts);
    return this.net.restore(commands.some(({ text }) => MOVES_HEAD.test(text))).join(" ");
  }

  /** Ends one call, or with no id all. Between calls nothing is held. */
  end(id?: string): void {
    for (const [keptFor, kept] of this.kept) {
      if (id !== undefined && id !== keptFor) continue;
      this.kept.delete(keptFor);
      kept.settle();
    }
    if (id === undefined) this.running.clear();
    else this.running.delete(id);
    if (this.running.size === 0) this.net.release();
  }
}

// On the process, since the project's guard and the personal one each load their own engine.
const amongGuards = globalThis as { harnessKeptCalls?: WeakSet<RunningCall> };

/** Pi gives each guard the same event, and one copy is enough. */
function isFirstToKeep(call: RunningCall): boolean {
  amongGuards.harnessKeptCalls ??= new WeakSet();
  if (amongGuards.harnessKeptCalls.has(call)) return false;
  amongGuards.harnessKeptCalls.add(call);
  return true;
}

/** A call as the list of what was kept shows it. */
function labelOf({ toolName = "", input = {} }: RunningCall): string {
  if ("command" in input) return String(input.command);
  return `${toolName} ${"path" in input ? input.path : JSON.stringify(input)}`;
}
