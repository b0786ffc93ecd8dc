// The one way to run a child agent: a fresh Pi with a persona, the conventions and the guard, recorded in a run.
import fs from "node:fs";
import path from "node:path";
import { attempt } from "../../shared/disk.ts";
import { tell } from "../shared/command.ts";
import { guardOf } from "../shared/guard-link.ts";
import { teamLimits } from "../shared/limits.ts";
import { assignment, childEnv, depth } from "../shared/lineage.ts";
import { oldPiNotice } from "../shared/pi-version.ts";
import { committedRoles } from "../shared/roles.ts";
import { withinBounds } from "./bounds.ts";
import { harnessArgs, promptArgs, toolArgs } from "./child-setup.ts";
import { CANCELLED, type Launch, watchChild } from "./child-watch.ts";
import { inheritance, thinkingLevel } from "./inheritance.ts";
import type { Job, Outcome } from "./job.ts";
import { keysInMemory } from "./keys.ts";
import { keepLessons } from "./lessons.ts";
import { chooseModel } from "./models.ts";
import type { Persona } from "./personas.ts";
import { noCounts } from "./run-record.ts";
import { newNode, nodeFile, trace } from "./run-store.ts";
import { withSlot } from "./slots.ts";
import { describeChanges, LastSteps } from "./unfinished.ts";
import { formatVerdict, parseVerdict, VERDICT_FORMAT, type Verdict } from "./verdict.ts";

export interface ChildOptions {
  /** Where it works, such as a git worktree. Absent: where its parent does. */
  cwd?: string;
  /** Added to its environment, for extensions that act on it there. */
  env?: Record<string, string>;
  /** Has the last word on a verdict, before it is recorded. */
  review?(verdict: Verdict): Verdict;
  /** Whether an answer means that the task was not done. The child is then recorded as failed. */
  isFailure?(answer: string): boolean;
  /** Its result is kept from other extensions, which may write it down in the project. */
  isUnannounced?: boolean;
}

/** `ok`: it answered, and a verdict was PASS. `text`: the answer within its limit, or the cause of the failure. */
export interface ChildResult extends Outcome {
  node: string;
  /** The whole answer. Empty if there was none. */
  answer: string;
  /** Only where the persona gives verdicts and the child answered. */
  verdict?: Verdict;
}

/** Throws if the child cannot be started at all. Whatever goes wrong later is in the result. */
export async function runChild(
  job: Job,
  persona: Persona,
  task: string,
  options: ChildOptions = {},
) {
  if (oldPiNotice) throw new Error(oldPiNotice);
  const { persona: bounded, lost } = withinBounds(persona, inheritance(job.pi).bounds);
  const lack = `${persona.name} runs without ${lost.join(", ")}, because of the flags that Pi was started with.`;
  if (lost.length > 0) {
    tell(job.ctx, lack, "warning");
    bounded.prompt += `\n\nYou do not have ${lost.join(", ")} this time. Say what you could not do or check without.`;
  }
  const result = await startAndFollow(job, bounded, task, options);
  if (lost.length > 0) result.text += `\n\n[${lack}]`;
  // For other extensions, such as one that keeps a memory of verdicts and failures.
  if (!job.signal?.aborted && !options.isUnannounced) job.pi.events.emit("harness:child", result);
  // For the guard, which tells of what the child destroyed, also if it was cancelled.
  attempt(() => job.pi.events.emit("harness:child-ended", {}));
  return result;
}

async function startAndFollow(job: Job, persona: Persona, task: string, options: ChildOptions) {
  if (depth >= teamLimits().depth)
    throw new Error(`Agents nest only ${teamLimits().depth} deep. Do this task yourself.`);
  if (depth === 0 && !job.ctx.isProjectTrusted()) {
    throw new Error(
      "This project is not trusted, so a child would run unguarded. Trust it, or pass --approve.",
    );
  }
  const model = chooseModel(job.pi, job.ctx, persona);

  const keys = await keysInMemory(job.ctx);

  const work = async (): Promise<ChildResult> => {
    const launch = prepare(job, persona, model, task, options);
    const { node, counts, limits, steps, env, cwd } = launch;
    const start = { node, agent: persona.name, model, parent: assignment?.node };
    const began = Date.now();
    trace(job.run, { type: "start", ...start });
    job.progress(node, `${node}: starting`);
    const { ok, text } = job.signal?.aborted
      ? CANCELLED
      : await watchChild(job, { ...launch, keys });
    const failure = job.signal?.aborted ? "cancelled" : "failed";
    const succeeded = ok && !options.isFailure?.(text);
    const ending = {
      status: succeeded ? "done" : failure,
      ms: Date.now() - began,
      output: text.slice(0, 500),
    } as const;
    trace(job.run, { type: "node", ...start, ...counts, ...ending });
    job.progress(node);
    const changes = async () => {
      const looking = guardOf(job.pi)?.changesBy(String(env.HARNESS_AGENT), began, cwd);
      return describeChanges(await looking?.catch(() => undefined));
    };
    if (!ok) {
      const report = [`${node} did not finish. ${text}`, await changes(), ...steps.describe()];
      return { ok, node, answer: "", text: report.join("\n\n") };
    }

    const file = nodeFile(job.run, node, ".answer.md");
    fs.writeFileSync(file, `${text}\n`);
    let note = "";
    try {
      if (persona.expertise) await keepLessons(persona.expertise, text);
    } catch (error) {
      note = `\n\nIts lessons could not be saved. ${error}`;
    }
    note += steps.refusals.map((refusal) => `\n\n${refusal}`).join("");
    if (!succeeded && !persona.verdict) note += `\n\n${await changes()}`;
    if (!persona.verdict)
      return { ok: succeeded, node, answer: text, text: cut(text, limits.output, file) + note };

    const verdict = options.review?.(parseVerdict(text)) ?? parseVerdict(text);
    trace(job.run, { type: "verdict", node, ...verdict });
    const shown = cut(formatVerdict(verdict), limits.output, file);
    return { ok: verdict.verdict === "PASS", node, answer: text, text: shown, verdict };
  };
  return withSlot(job.signal, work, job.ctx.ui);
}

function prepare(
  { pi, ctx, root, run }: Job,
  persona: Persona,
  model: string,
  task: string,
  options: ChildOptions,
): Omit<Launch, "keys"> {
  const cwd = path.resolve(ctx.cwd, options.cwd ?? ".");
  const node = newNode(run, persona.name);
  const promptFile = nodeFile(run, node, ".prompt.md");
  fs.writeFileSync(
    promptFile,
    persona.verdict ? `${persona.prompt}\n\n${VERDICT_FORMAT}\n` : `${persona.prompt}\n`,
  );
  const args = ["--no-session", "--model", model];
  const thinking = persona.thinking ?? thinkingLevel(pi, ctx);
  if (thinking) args.push("--thinking", thinking);
  const inherited = inheritance(pi);
  args.push(...toolArgs(persona, inherited.bounds), ...promptArgs(root, promptFile, inherited));
  args.push(...harnessArgs(root, cwd, inherited));
  const { tools = [], commands = {} } = persona;
  const env = childEnv(root, {
    run,
    node,
    parentPid: process.pid,
    inherited,
    tools,
    commands,
    roles: committedRoles(pi),
  });
  return {
    node,
    model,
    task,
    args,
    cwd,
    env: { ...env, ...options.env },
    limits: { ...teamLimits().child, ...persona.limits },
    counts: noCounts(),
    steps: new LastSteps(),
  };
}

function cut(text: string, limit: number, file: string): string {
  if (text.length <= limit) return text;
  const start = text.slice(0, limit).replace(/[\ud800-\udbff]$/, ""); // Providers refuse half of a character.
  return `${start}\n\n[Cut at ${limit} of ${text.length} characters. All of it is in ${file}]`;
}
