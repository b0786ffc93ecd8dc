// The tool calls that are under way. Those of one turn run at once, so they share the net.

import { isFolder, lstat } from "../../shared/disk.ts";
import { type CheckedCall, predictedLosses } from "../checkpoints/reach.ts";
import { Net } from "../net/net.ts";
import { type Activity, type Effect, isChange, type Place, UNKNOWN } from "../rules/activity.ts";
import type { Rules } from "../rules/rules-format.ts";
import { withCheckpointsClosed } from "../rules/state-folder.ts";
import { withoutClosedLines } from "./closed-lines.ts";
import type { Ruling } from "./judge.ts";

const SEARCH = /^(git grep|[efz]?grep|rg|ag|ack)\b/;

interface RunningCall {
  toolCallId: string;
  parentToolCallId?: string;
  toolName?: string;
  input?: object;
}

export class Calls {
  private readonly running = new Map<string, Ruling>();
  /** The calls that may delete a guarded file, and have given no result yet. */
  private readonly risky = new Set<string>();
  private readonly place: Place;
  private readonly net: Net;
  private needsFinalRestore = false;

  constructor(place: Place) {
    this.place = place;
    this.net = new Net(place);
  }

  has(id: string): boolean {
    return this.running.has(id);
  }

  /** After each judged call; `ruling` is absent if it was refused. Gives the files that the net could not hold. */
  begin(call: RunningCall, ruling: Ruling | undefined, rules: Rules): string[] {
    this.net.clearAbandoned();
    // A nested call may start while others run. Holding the files again would miss those that are already deleted.
    const midway = call.parentToolCallId && this.risky.size > 0;
    if (ruling) this.running.set(call.toolCallId, ruling);
    if (ruling && mayDeleteUnseen(ruling.activity)) this.risky.add(call.toolCallId);

    // What the user approved is never undone.
    if ([...this.running.values()].some(({ consentsToLoss }) => consentsToLoss)) this.net.release();
    else if (this.risky.size > 0 && !midway) return this.net.hold(rules.noDeletePaths);
    return [];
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
      ? withoutClosedLines(
          output,
          activity,
          withCheckpointsClosed(rules, this.place).zeroAccessPaths,
          this.place,
        )
      : output;
  }

  /** Puts back what is gone once the call `id` has its result, and says so. Empty if nothing was. */
  restore(id: string): string {
    this.risky.delete(id);
    const midway = this.risky.size > 0;
    this.needsFinalRestore = midway;
    return this.net.restore(midway).join(" ");
  }

  /** What the user should know of files that the net has set aside. Each is given once. */
  netNotices(): string[] {
    return this.net.notices.splice(0);
  }

  /** Ends one call, or with no id all. Between calls nothing is held. */
  end(id?: string): void {
    if (id === undefined) this.running.clear();
    else this.running.delete(id);
    for (const one of this.risky) if (!this.running.has(one)) this.risky.delete(one);
    if (this.running.size > 0) return;
    if (this.needsFinalRestore) this.net.notices.push(...this.net.restore());
    this.needsFinalRestore = false;
    this.net.release();
  }
}

/** Whether the call may delete files that the guard did not predict. If not, someone else deleted any file that vanishes. */
function mayDeleteUnseen({ opaque, doubts, unseen, effects }: Activity): boolean {
  return opaque || doubts.length > 0 || unseen.length > 0 || effects.some(mayReachFurther);
}

function mayReachFurther(effect: Effect): boolean {
  if (effect.action === "delete") return !lstat(effect.path)?.isFile();
  return isChange(effect) && (effect.path.includes(UNKNOWN) || isFolder(effect.path));
}

// On the process, where a guard of release 0.2 marks the calls that it has seen.
const amongGuards = globalThis as { harnessKeptCalls?: WeakSet<RunningCall> };

/** A guard of 0.2 copies only what a call is predicted to destroy. Those calls need no second copy. */
export function needsOurCheckpoint(call: RunningCall, { activity }: Ruling): boolean {
  amongGuards.harnessKeptCalls ??= new WeakSet();
  if (amongGuards.harnessKeptCalls.has(call)) return predictedLosses(activity).length === 0;
  amongGuards.harnessKeptCalls.add(call);
  return true;
}

export function checkpointCall(call: RunningCall, { activity }: Ruling): CheckedCall {
  const { toolCallId: id, parentToolCallId: parent, toolName: tool = "" } = call;
  return { id, parent, tool, label: labelOf(call), activity };
}

/** A call as the list of what was kept shows it. */
function labelOf({ toolName = "", input = {} }: RunningCall): string {
  if ("command" in input) return String(input.command);
  return `${toolName} ${"path" in input ? input.path : JSON.stringify(input)}`;
}
