// When the model stops after changing files, runs the project's checks and sends a failure back to it.

import type {
  AgentEndEvent,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { textOf } from "../../shared/text.ts";
import { tell } from "../shared/command.ts";
import { depth } from "../shared/lineage.ts";
import { setSection } from "../shared/session-entries.ts";
import type { Baseline } from "./baseline.ts";
import { Checks } from "./checks.ts";
import { offerDone } from "./command.ts";
import { announcement, askAboutTasks, askForFix, NO_CHECKS, report } from "./messages.ts";
import { type DoneDetails, forgottenTasks } from "./open-tasks.ts";
import { NEVER_WRITE, watchOwnRuns } from "./own-runs.ts";
import {
  type Check,
  dueAmong,
  type Failed,
  filesChanged,
  filesNow,
  hasFailed,
  type Result,
} from "./results.ts";
import { isOff } from "./stored.ts";

interface DonePolicy {
  /** By name. */
  checks: Record<string, Check>;
  /** How often, for one prompt, a failure goes back to the model. */
  retries: number;
  /** For each check. */
  timeoutSeconds: number;
}

/** What is known of the work on one prompt. */
interface Work {
  /** The files before the first call that could change them. */
  before?: Promise<Baseline>;
  /** Files have changed: for this prompt, or for one that an error cut short. */
  hasChanged?: boolean;
  /** The checks that ran at the last stop. */
  ran: Result[];
  /** The failures that the model has been sent, and has yet to answer. */
  sent: Result[];
  retried: number;
  usedTools?: boolean;
  /** The model stopped by itself, and nobody has cancelled since. */
  finished?: boolean;
  reminded?: boolean;
  /** The model stopped with a question, so it is waiting for the user. */
  hasAsked?: boolean;
}

export function checkWhenDone(pi: ExtensionAPI, policy: DonePolicy): void {
  if (depth > 0 || Object.keys(policy.checks).length === 0) return;
  const checks = new Checks(pi, policy.checks, policy.timeoutSeconds);
  let work: Work = { ran: [], sent: [], retried: 0 };
  offerDone(pi, checks);
  watchOwnRuns(pi, checks);
  keepFooterTrue(pi, checks);

  pi.on("before_agent_start", (event, ctx) =>
    setSection(pi, event, ctx, "checks", isOff(ctx) ? NO_CHECKS : announcement(checks.results)),
  );

  pi.on("tool_call", async ({ toolName }, ctx) => {
    work.usedTools = true;
    if (NEVER_WRITE.includes(toolName)) return;
    work.before ??= filesNow(ctx);
    checks.watchFrom(work.before);
    await work.before;
  });

  // The checks run here and not in agent_before_settle, which has no signal: an abort would wait for them to end.
  pi.on("agent_end", async (event, ctx) => {
    const { signal } = ctx;
    work.finished = stoppedByItself(event) && !signal?.aborted;
    work.ran = [];
    work.hasAsked = /\?\W*$/.test(textOf(lastReply(event)?.content).trim());
    if (isOff(ctx)) return checks.show(ctx);
    work.hasChanged ||= !!work.before && (await filesChanged(work.before, ctx)).length > 0;
    if (!work.hasChanged) return;
    if (!work.finished) {
      work.hasChanged = !signal?.aborted;
      return checks.show(ctx);
    }
    work.ran = await dueAmong(checks.results, ctx);
    // The model was sent these, and has changed nothing.
    for (const result of work.sent.splice(0))
      if (hasFailed(result) && !work.ran.includes(result)) checks.setAside(result, work.hasAsked);
    await (work.ran.length > 0 ? checks.run(work.ran, ctx, signal) : checks.show(ctx));
    work.finished = !signal?.aborted;
    if (!work.finished) work.hasChanged = false;
  });

  pi.on("agent_before_settle", ({ outcome, entries }, ctx) => {
    if (outcome !== "completed" || !work.finished || isOff(ctx)) return;
    const parts: string[] = [];
    const failures = work.ran.filter(hasFailed).filter(isNews);
    if (failures.length > 0 && work.retried < policy.retries) {
      work.retried++;
      work.sent = failures;
      pi.events.emit("harness:checks-failed", {});
      parts.push(askForFix(failures, `retry ${work.retried} of ${policy.retries}`));
    }
    const mayRemind =
      work.usedTools &&
      !work.reminded &&
      !work.hasAsked &&
      pi.getActiveTools().includes("tilldone");
    const reminded = mayRemind ? forgottenTasks(ctx.sessionManager.getBranch()) : [];
    if (reminded.length > 0) {
      work.reminded = true;
      parts.push(askAboutTasks(reminded));
    }
    if (parts.length === 0) return;
    const details: DoneDetails = { version: 1, reminded };
    const message = { customType: "done", content: parts.join("\n\n"), display: true, details };
    return { entries: [...entries, { type: "custom_message", ...message }], continue: true };
  });

  // A notice and not a message: `pi -p` prints the model's answer only if that is the last message.
  pi.on("agent_settled", (_event, ctx) => {
    const { finished, retried, hasChanged } = work;
    work = { ran: [], sent: [], retried: 0, hasChanged: hasChanged && !finished };
    const failures = checks.results.filter(hasFailed);
    if (!finished || !hasChanged || failures.length === 0 || isOff(ctx)) return;
    tell(ctx, report(failures, retried, ctx.hasUI), failures.some(isNews) ? "error" : "warning");
    if (!ctx.hasUI) process.exitCode = 1;
  });
}

const isNews = ({ outcome }: Failed): boolean => outcome.novelty !== "known";

const lastReply = ({ messages }: AgentEndEvent) =>
  messages.findLast((message) => message.role === "assistant");

/** "toolUse" is last when a tool ended the run. */
function stoppedByItself(event: AgentEndEvent): boolean {
  const last = lastReply(event);
  return last?.stopReason === "stop" || last?.stopReason === "toolUse";
}

/** A child of /lead or /chain changes files outside any turn of this Pi. */
function keepFooterTrue(pi: ExtensionAPI, checks: Checks): void {
  let context: ExtensionContext | undefined;
  const show = () => void (context && checks.show(context).catch(() => {}));
  pi.on("session_start", (_event, ctx) => {
    if (!ctx.hasUI) return;
    context = ctx;
    if (isOff(ctx)) show();
  });
  pi.events.on(
    "harness:job",
    () => context && !checks.isWatching && checks.watchFrom(filesNow(context)),
  );
  pi.events.on("harness:child-ended", show);
  pi.on("session_tree", show);
  pi.on("session_shutdown", () => {
    context = undefined;
    checks.footer.stop();
  });
}
