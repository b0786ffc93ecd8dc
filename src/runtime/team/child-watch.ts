// Gives a child Pi its task and follows it to its answer: logs it, counts it, and holds it to its limits.

import type { AssistantMessage, Usage } from "@earendil-works/pi-ai";
import { masked } from "../../shared/masked.ts";
import { asRecord } from "../../shared/narrow.ts";
import { oneLine, textOf } from "../../shared/text.ts";
import { STOPPED } from "../project/phrases.ts";
import { type Ask, guardOf } from "../shared/guard-link.ts";
import type { Limits } from "../shared/limits.ts";
import { askParent, type Question, questionIn } from "../shared/parent-link.ts";
import { appendUsage, type Spending } from "../shared/pi-version.ts";
import { type ChildEvent, startPi } from "./child-process.ts";
import type { Job, Outcome } from "./job.ts";
import { type Keys, withoutKeys } from "./keys.ts";
import { type Counts, count, DIALOGS } from "./run-record.ts";
import { log } from "./run-store.ts";
import { slotsOfChild } from "./slots.ts";
import { timeLimit } from "./time-limit.ts";
import type { LastSteps } from "./unfinished.ts";

export interface Launch {
  node: string;
  model: string;
  task: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Given when the child asks, and taken out of all that it reports. */
  keys: Keys;
  limits: Limits;
  /** Kept up to date as the child works. */
  counts: Counts;
  steps: LastSteps;
}

const failure = (text: string): Outcome => ({ ok: false, text });

export const CANCELLED = failure("It was cancelled.");

/** Gives the whole answer, or the cause of the failure. By then the child has gone. */
export async function watchChild(job: Job, launch: Launch): Promise<Outcome> {
  const { args, cwd, env, keys, limits } = launch;
  const slots = slotsOfChild(job.signal, job.ctx.ui);
  let end: (outcome: Outcome) => void = () => {};
  const ended = new Promise<Outcome>((resolve) => {
    end = resolve;
  });
  const gone = new AbortController();
  const ask = (text: string) => clock.pausedFor(passOn(job, launch, text, gone.signal));
  const follow = eventHandler(job, launch, slots, ask, (command) => child.send(command));
  const onEvent = (event: ChildEvent) => {
    try {
      if (!gone.signal.aborted) launch.steps.add(event);
      const outcome = follow(event);
      if (outcome) end(outcome);
    } catch (error) {
      end(failure(String(error))); // Thrown from a stream's listener, it would crash the parent.
    }
  };
  const child = startPi(args, cwd, env, onEvent, (text) => withoutKeys(text, keys));
  const clock = timeLimit(limits.minutes, () =>
    end(failure(`It reached its limit of ${limits.minutes} minutes.`)),
  );
  const cancel = () => end(CANCELLED);
  job.signal?.addEventListener("abort", cancel);
  void child.exited.then((how) => end(failure(`Its Pi ended without an answer: ${how}`)));
  child.send({ type: "get_state" });

  const outcome = await ended;
  clock.stop();
  gone.abort();
  job.signal?.removeEventListener("abort", cancel);
  await child.stop();
  await slots.close();
  return outcome;
}

/** Hands a child's ask to this Pi's guard, with the child's name. An empty reply means that there is nobody to ask. */
async function passOn(
  { pi }: Job,
  { node, task, steps }: Launch,
  text: string,
  signal: AbortSignal,
) {
  const ask: Ask = JSON.parse(text);
  ask.child ??= { agents: [], task: oneLine(masked(task), 150) };
  ask.child.agents.unshift(node);
  const reply = await guardOf(pi)?.ask(ask, signal);
  if (reply?.answer === "no") steps.addRefusal(ask.call, reply.why);
  return JSON.stringify(reply);
}

/** Makes the function that takes each of a child's events, and gives an outcome once there is one. */
function eventHandler(
  job: Job,
  { node, model, task, keys, limits, counts }: Launch,
  slots: ReturnType<typeof slotsOfChild>,
  ask: (text: string) => Promise<string>,
  send: (command: object) => void,
) {
  const calls = new Map<string, string>();
  let last: AssistantMessage | undefined;
  let notice = "An extension took the task, so it never reached the model.";
  let spent = 0;

  // Each Pi passes its children's spending up as it happens, so every budget and the footer see all of it.
  function spend(usage: Usage, by: { provider: string; model: string }): void {
    const spending = {
      kind: "subagent",
      provider: by.provider,
      model: by.model,
      usage,
      note: node,
    };
    appendUsage(job.pi, job.ctx, spending);
    // Before Pi 1.8, no entry_appended event tells this Pi's parent.
    if (!job.pi.appendUsage) void askParent(job.ctx.ui, "spent", JSON.stringify(spending));
    spent += usage.cost.total;
  }

  function overBudget(): Outcome | undefined {
    if (spent >= limits.dollars) return failure(`It reached its limit of $${limits.dollars}.`);
    return counts.llmCalls >= limits.turns
      ? failure(`It reached its limit of ${limits.turns} turns.`)
      : undefined;
  }

  function answer({ id, topic, text }: Question): Outcome | undefined {
    const respond = (value = "") => send({ type: "extension_ui_response", id, value });
    if (topic === "take-slot") return void slots.take().then(() => respond());
    if (topic === "ask") return void ask(text).then(respond, () => respond());
    respond(topic === "keys" ? JSON.stringify(keys) : "");
    if (topic === "give-slot") slots.give();
    if (topic !== "spent") return undefined;
    const spending: Spending = JSON.parse(text);
    spend(spending.usage, spending);
    return overBudget();
  }

  return (event: ChildEvent): Outcome | undefined => {
    const question = event.type === "extension_ui_request" && questionIn(event);
    if (question) return answer(question);
    if (isWorthLogging(event)) log(job.run, node, event);
    count(counts, event);
    if (trackCalls(calls, event)) {
      job.progress(
        node,
        `${node} $${spent.toFixed(2)}: ${[...calls.values()].join("") || "thinking"}`,
      );
    }
    switch (event.type) {
      case "response":
        if (!event.success) return failure(event.error);
        if (event.command === "prompt" && event.data.disposition === "handled")
          return failure(notice);
        if (event.command === "get_state") {
          // A provider that only the parent has, such as an SDK host's, is unknown to the child.
          const actual = `${event.data.model?.provider}/${event.data.model?.id}`;
          if (actual !== model)
            return failure(`It does not have ${model}, and would have run on ${actual}.`);
          send({ type: "prompt", message: task.replace(/^\s*\//, "Task: /") }); // Pi runs a leading / as a command.
        }
        break;
      case "extension_ui_request":
        if (event.method === "notify" && event.notifyType === "error") notice = event.message;
        if (DIALOGS.includes(event.method))
          send({ type: "extension_ui_response", id: event.id, cancelled: true });
        break;
      case "message_end":
        if (event.message.role !== "assistant") break;
        last = event.message;
        spend(last.usage, last);
        // An answer that has been paid for is kept.
        return last.content.some((part) => part.type === "toolCall") ? overBudget() : undefined;
      case "compaction_end":
        if (event.result?.usage && last) spend(event.result.usage, last);
        break;
      case "entry_appended":
        if (event.entry.type !== "usage") break;
        spend(event.entry.usage, event.entry);
        return overBudget();
      case "turn_start":
        return overBudget(); // Retries and other extensions can also keep a child going.
      case "answer_too_long":
        return failure("Its answer was too long to read.");
      case "agent_settled":
        return toOutcome(last);
    }
    return undefined;
  };
}

/** Streamed pieces, and the events that repeat a message, would make the log many times longer. */
function isWorthLogging(event: ChildEvent): boolean {
  if (event.type === "message_end") return event.message.role !== "toolResult";
  if (event.type === "extension_ui_request") return [...DIALOGS, "notify"].includes(event.method);
  return /^(tool_execution_end|compaction_end|auto_retry_start|extension_error)$/.test(event.type);
}

/** Keeps a few words on each running tool call, and says whether there is news to show. */
function trackCalls(calls: Map<string, string>, event: ChildEvent): boolean {
  if (event.type === "tool_execution_start" && !event.parentToolCallId) {
    const subject =
      Object.values(asRecord(event.args)).find((value) => typeof value === "string") ?? "";
    calls.set(
      event.toolCallId,
      `${event.toolName} ${subject.slice(0, 60)} `.replace(/[\s\p{Cc}]+/gu, " "),
    );
  } else if (event.type === "tool_execution_update" && event.toolName === "dispatch") {
    calls.set(
      event.toolCallId,
      `\n${event.partialResult.content[0].text}`.replaceAll("\n", "\n  ").trimEnd(),
    );
  } else if (event.type === "tool_execution_end") {
    return calls.delete(event.toolCallId);
  } else {
    return event.type === "turn_start";
  }
  return true;
}

/** Pi settles in the same way after a model error or a cut-off answer as after a good one. */
function toOutcome(message: AssistantMessage | undefined): Outcome {
  const text = textOf(message?.content).trim();
  if (message?.errorMessage?.startsWith(STOPPED)) return failure(message.errorMessage);
  if (message?.stopReason === "error" || message?.stopReason === "aborted") {
    return failure(`The model failed: ${message.errorMessage ?? message.stopReason}`);
  }
  if (message?.stopReason === "length")
    return failure("The model's output limit cut its answer off.");
  return text ? { ok: true, text } : failure("Its answer was empty.");
}
