// Runs a signed spec's checks, has a fresh grader judge each criterion, and shows the review packet.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { changedFiles } from "../../shared/changed-files.ts";
import { fenced, oneLine } from "../../shared/text.ts";
import { COMMAND_NOT_FOUND } from "../shared/check.ts";
import { depth } from "../shared/lineage.ts";
import { findAgent } from "../team/agents.ts";
import { overrule, runJobCheck } from "../team/checks.ts";
import { type Job, runJob } from "../team/job.ts";
import { runChild } from "../team/runner.ts";
import type { Criterion, Verdict } from "../team/verdict.ts";
import { refusalOf } from "./debt.ts";
import type { Controls } from "./draft.ts";
import { ESCALATIONS, readMemory } from "./memory.ts";
import { formatReview, type Review } from "./review.ts";
import type { Session } from "./session.ts";
import { currentSpec, formatSpec, type Spec } from "./store.ts";
import { flagChanges } from "./trajectory.ts";

export async function evaluate(
  session: Session,
  ctx: ExtensionContext,
  controls: Controls,
): Promise<string> {
  const { pi, root } = session;
  const stored = currentSpec(root);
  if (!stored) throw new Error("There is no spec to evaluate against. The spec tool drafts one.");
  const { spec } = stored;
  // Its checks are commands, and the signature is the user's yes to them.
  if (!session.isSigned(stored) || session.state.by !== "user")
    throw new Error(`Spec ${spec.number} is not signed. The user signs with /spec approve.`);
  const grader = { ...findAgent(root, "grader"), verdict: true };
  // Git also shows what a script changed, which no tool call does.
  flagChanges(
    root,
    spec,
    (await changedFiles(root)).filter(({ file }) => !session.state.dirty?.includes(file)),
  );

  const { text } = await runJob(
    pi,
    ctx,
    { kind: "evaluate", request: spec.intent, ...controls },
    async (job) => {
      const { reports, failures } = await runChecks(job, spec);
      const task = [
        `Judge the working tree against this spec.`,
        formatSpec(spec),
        "## What the checks gave",
        ...reports,
      ].join("\n\n");
      const review = (verdict: Verdict) =>
        overrule(verdict, [...failures, ...ungraded(spec, verdict)]);
      const { verdict, text: failure } = await runChild(job, grader, task, { review });
      if (!verdict) throw new Error(failure);

      const events = readMemory(root).filter((memo) => memo.spec === spec.number);
      const noted = (type: string) =>
        events.filter((memo) => memo.type === type).map(({ kind, text }) => `${kind}: ${text}`);
      const packet: Review = {
        version: 1,
        spec: spec.number,
        intent: spec.intent,
        criteria: spec.criteria.length,
        verdict: verdict.verdict,
        feedback: verdict.feedback,
        failed: verdict.criteria
          .filter(({ pass }) => !pass)
          .map(({ claim, evidence }) => `${claim} (${oneLine(evidence.slice(-400), 400)})`),
        flags: noted("flag"),
        escalations: noted("escalation"),
        debt: spec.debt,
      };
      pi.appendEntry("spec-review", packet);
      return { ok: verdict.verdict === "PASS", text: formatReview(packet) };
    },
  );
  return text;
}

async function runChecks(
  job: Job,
  { criteria }: Spec,
): Promise<{ reports: string[]; failures: Criterion[] }> {
  const reports: string[] = [];
  const failures: Criterion[] = [];
  for (const [index, { claim, check }] of criteria.entries()) {
    const refusal = refusalOf(check, job.ctx.cwd);
    const result = refusal ? { output: refusal } : await runJobCheck(job, check);
    // A check that cannot run is debt, and is left to the grader. One that runs and fails is a FAIL.
    if (!("ok" in result) || (result.exitCode === COMMAND_NOT_FOUND && !check.includes("/"))) {
      reports.push(`${index + 1}. Not run: ${result.output}`);
      continue;
    }
    const { ok, output } = result;
    reports.push(`${index + 1}. It ${ok ? "passed" : "failed"}.\n${fenced(output)}`);
    if (!ok) failures.push({ claim, pass: false, evidence: `its check failed: ${output}` });
  }
  return { reports, failures };
}

function ungraded({ criteria }: Spec, verdict: Verdict): Criterion[] {
  if (criteria.length === 0)
    return [{ claim: "The spec has criteria", pass: false, evidence: "it has none" }];
  return criteria
    .slice(verdict.criteria.length)
    .map(({ claim }) => ({ claim, pass: false, evidence: "the grader did not judge it" }));
}

export async function escalate(
  session: Session,
  ctx: ExtensionContext,
  kind: string,
  message: string,
  signal?: AbortSignal,
): Promise<string> {
  if (!ESCALATIONS.includes(kind))
    throw new Error(`kind must be one of ${ESCALATIONS.join(", ")}.`);
  const answer =
    depth === 0
      ? await ctx.ui.input(`${kind}: ${oneLine(message, 600)}`, "Your answer", { signal })
      : undefined;
  session.remember("escalation", kind, answer ? `${message} Answer: ${answer}` : message);
  return answer
    ? `The user answers: ${answer}`
    : "It is recorded, but there is no answer. Do not go past this point: say so, and stop.";
}
