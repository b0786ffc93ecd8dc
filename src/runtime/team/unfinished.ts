// What a child that did not finish leaves behind: what it was doing, and the files that it changed.
import type { ToolCall } from "@earendil-works/pi-ai";
import type { AgentsChange } from "../../guard/checkpoints/agents-work.ts";
import { masked } from "../../shared/masked.ts";
import { bullets, describeCall, oneLine, textOf } from "../../shared/text.ts";
import type { ChildEvent } from "./child-process.ts";

const MOST_SHOWN = { calls: 3, files: 30 };

/** Keeps a child's last words and calls. */
export class LastSteps {
  /** The user's answers of no. Whoever sent the child must know them, or it may send another to try again. */
  readonly refusals: string[] = [];
  private words = "";
  private calls: { call: ToolCall; state: string }[] = [];

  add(event: ChildEvent): void {
    if (event.type === "tool_execution_end") {
      const ended = this.calls.findLast(({ call }) => call.id === event.toolCallId);
      if (ended) ended.state = event.isError ? "failed" : "ok";
    }
    if (event.type !== "message_end" || event.message.role !== "assistant") return;
    const { content } = event.message;
    this.words = textOf(content).trim() || this.words;
    const calls = content.flatMap((call) =>
      call.type === "toolCall" ? { call, state: "not finished" } : [],
    );
    this.calls = [...this.calls, ...calls].slice(-Math.max(MOST_SHOWN.calls, calls.length));
  }

  addRefusal(call: string, why: string | undefined): void {
    const reason = why ? ` They said: ${oneLine(masked(why), 500)}` : "";
    this.refusals.push(`[The user said no to \`${oneLine(masked(call))}\`.${reason}]`);
  }

  describe(): string[] {
    const calls = this.calls.map(
      ({ call, state }) => `${oneLine(masked(describeCall(call)))} (${state})`,
    );
    return [
      ...this.refusals,
      ...(this.words ? [`It last said: ${oneLine(masked(this.words), 500)}`] : []),
      ...(calls.length > 0 ? [`Its last calls:\n${bullets(calls)}`] : []),
    ];
  }
}

/** `changes` is undefined if there is no guard, and so no checkpoint. */
export function describeChanges(changes: AgentsChange[] | undefined): string {
  if (!changes) return "Which files it changed is not known. Look before you go on.";
  if (changes.length === 0) return "No change to a file was seen.";
  const lines = changes
    .toSorted((a, b) => +a.isUnsure - +b.isUnsure)
    .map(
      ({ file, how, isUnsure }) =>
        `${oneLine(file)} (${how}${isUnsure ? ", perhaps by an agent beside it" : ""})`,
    );
  const left = lines.splice(MOST_SHOWN.files).length;
  return `Files that it changed:\n${bullets(left > 0 ? [...lines, `and ${left} more`] : lines)}`;
}
