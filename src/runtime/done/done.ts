// When the model stops after changing files, runs the project's checks and sends a failure back to it.
import type {
  AgentEndEvent,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { maskSecrets } from "../../guard/masks/secrets.ts";
import { fenced, oneLine } from "../../shared/text.ts";
import { runCheck } from "../shared/check.ts";
import { tell } from "../shared/command.ts";
import { depth, projectRoot } from "../shared/lineage.ts";
import { type Baseline, hasChanged, takeBaseline } from "./baseline.ts";
import { type DoneDetails, forgottenTasks } from "./open-tasks.ts";

interface DonePolicy {
  /** Name to shell command. */
  checks: Record<string, string>;
  /** How often, for one prompt, a failure goes back to the model. */
  retries: number;
  /** For each check. */
  timeoutSeconds: number;
}

interface Failure {
  name: string;
  command: string;
  output: string;
}

/** What is known of the work on one prompt. */
interface Work {
  /** The files before the first call that could change them. The checks start it anew, so what they write never counts. */
  before?: Promise<Baseline>;
  failures: Failure[];
  retried: number;
  /** The checks run even if no file changes: a failure went back, or an error cut the work short. */
  mustRecheck?: boolean;
  usedTools?: boolean;
  /** The model stopped by itself, and nobody has cancelled since. */
  finished?: boolean;
  reminded?: boolean;
}

const NEVER_WRITE = ["read", "grep", "find", "ls", "tilldone"];

export function checkWhenDone(pi: ExtensionAPI, policy: DonePolicy): void {
  if (depth > 0 || Object.keys(policy.checks).length === 0) return;
  let work: Work = { failures: [], retried: 0 };

  pi.on("tool_call", async ({ toolName }, ctx) => {
    work.usedTools = true;
    if (NEVER_WRITE.includes(toolName)) return;
    work.before ??= takeBaseline(projectRoot(ctx.cwd));
    await work.before;
  });

  // The checks run here and not in agent_before_settle, which has no signal: an abort would wait for them to end.
  pi.on("agent_end", async (event, ctx) => {
    const { signal } = ctx;
    work.finished = stoppedByItself(event) && !signal?.aborted;
    if (!(await needsChecks(work, ctx))) return;
    if (!work.finished) {
      work.mustRecheck = !signal?.aborted;
      return ctx.ui.setStatus("done", "not checked");
    }
    work.before = undefined;
    work.mustRecheck = false;
    work.failures = await runChecks(pi, ctx, policy);
    work.finished = !signal?.aborted;
  });

  pi.on("agent_before_settle", ({ outcome, entries }, ctx) => {
    if (outcome !== "completed" || !work.finished) return;
    const parts: string[] = [];
    if (work.failures.length > 0 && work.retried < policy.retries) {
      work.retried++;
      work.mustRecheck = true;
      parts.push(askForFix(work.failures, `retry ${work.retried} of ${policy.retries}`));
    }
    const mayRemind = work.usedTools && !work.reminded && pi.getActiveTools().includes("tilldone");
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
    const { failures, finished, retried, mustRecheck } = work;
    work = { failures: [], retried: 0, mustRecheck };
    if (!finished || failures.length === 0) return;
    const after = retried > 0 ? ` after ${retried} ${retried === 1 ? "retry" : "retries"}` : "";
    const outputs = failures.map((failure) => `${headingOf(failure)}\n${failure.output}`);
    const summary = `Not done: ${namesOf(failures)} failed${after}.`;
    tell(ctx, [summary, ...outputs].join("\n\n"), "error");
    if (!ctx.hasUI) process.exitCode = 1;
  });
}

/** "toolUse" is last when a tool ended the run. */
function stoppedByItself({ messages }: AgentEndEvent): boolean {
  const last = messages.findLast((message) => message.role === "assistant");
  return last?.stopReason === "stop" || last?.stopReason === "toolUse";
}

async function needsChecks({ mustRecheck, before }: Work, ctx: ExtensionContext) {
  if (mustRecheck) return true;
  return !!before && hasChanged(await before, ctx.sessionManager.getSessionFile());
}

/** Runs all of them, so that one retry can fix every failure. */
async function runChecks(
  pi: ExtensionAPI,
  { cwd, signal, ui }: ExtensionContext,
  { checks, timeoutSeconds }: DonePolicy,
): Promise<Failure[]> {
  const options = { cwd, signal, timeoutSeconds, settings: pi.getSettings() };
  let status = "checks could not run";
  try {
    const failures: Failure[] = [];
    for (const [name, command] of Object.entries(checks)) {
      if (signal?.aborted) break;
      ui.setStatus("done", `checking ${name}`);
      const { ok, output } = await runCheck(command, options);
      if (!ok) failures.push({ name, command, output });
    }
    status = failures.length > 0 ? `checks failed: ${namesOf(failures)}` : "checks passed";
    return failures;
  } finally {
    ui.setStatus("done", signal?.aborted ? "checks cancelled" : status);
  }
}

const namesOf = (failures: Failure[]): string => failures.map(({ name }) => name).join(", ");

const headingOf = ({ name, command }: Failure): string =>
  `${name} failed: ${oneLine(maskSecrets(command))}`;

function askForFix(failures: Failure[], attempt: string): string {
  return [
    `The project's checks ran when you stopped, and the work is not done (${attempt}).`,
    ...failures.map((failure) => `${headingOf(failure)}\n${fenced(failure.output)}`),
    "Fix the cause, and do not weaken a check. If your change is not the cause, say so. They run again when you stop.",
  ].join("\n\n");
}

function askAboutTasks(tasks: string[]): string {
  const advice =
    "Finish each, or close it with tilldone. If you are waiting for the user, say for what. End with your whole answer.";
  return `These tasks are still open:\n${tasks.join("\n")}\n${advice}`;
}
