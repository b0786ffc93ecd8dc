// The loop behind /pge. `harness pge` drives this same command.

import fs from "node:fs";
import path from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { git } from "../../shared/git.ts";
import { asRecord } from "../../shared/narrow.ts";
import { projectRoot } from "../shared/lineage.ts";
import { hasContent, withoutPlaceholders } from "../shared/placeholders.ts";
import { findAgent } from "../team/agents.ts";
import { NO_TESTS, overrule, runJobCheck, testReport } from "../team/checks.ts";
import { type Job, type Outcome, runCommandJob } from "../team/job.ts";
import { chooseModel } from "../team/models.ts";
import type { Persona } from "../team/personas.ts";
import { listRuns, readRequest } from "../team/run-record.ts";
import { updateRun } from "../team/run-store.ts";
import { runChild } from "../team/runner.ts";
import { formatVerdict } from "../team/verdict.ts";
import {
  PLAN,
  putPlan,
  REJECTED_PLAN,
  reinstatePlan,
  wasRejected,
  withdrawPlan,
} from "./plan-file.ts";
import { type PgeOptions, type PgeResult, parseRequest, UNATTENDED } from "./request.ts";

const ROLES = ["planner", "generator", "evaluator"] as const;
type Team = Record<(typeof ROLES)[number], Persona>;
type Ending = Outcome & Pick<PgeResult, "outcome" | "revisions">;

/** Each role is handed the plan in its task, so that an edit to PLAN.md by one cannot reach the next. */
const as = (role: keyof Team) => ({ env: { HARNESS_PGE: role, HARNESS_PLAN: "off" } });
const failed = ({ text }: Pick<Outcome, "text">, revisions = 0): Ending => ({
  ok: false,
  text,
  outcome: "failed",
  revisions,
});

export async function pge(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  args: string,
  maxRevisions: number,
): Promise<void> {
  const { feature, resume, ...flags } = parseRequest(args);
  const root = projectRoot(ctx.cwd);
  // Whatever would stop a later role is found now, before the planner is paid for.
  const team = Object.fromEntries(ROLES.map((role) => [role, findAgent(root, role)])) as Team;
  for (const persona of Object.values(team)) chooseModel(pi, ctx, persona);

  const earlier = resume ? resumable(root, feature) : undefined;
  const options: PgeOptions = {
    yes: false,
    evaluator: true,
    maxRevisions,
    ...asRecord(asRecord(earlier?.pge).options),
    ...flags,
  };
  const request = earlier ? readRequest(earlier.folder) : feature;

  await runCommandJob(pi, ctx, { kind: "pge", request, run: earlier }, async (job) => {
    updateRun(job.run, { status: "running", pid: process.pid, pge: { options } });
    if (wasRejected(job.run.folder)) reinstatePlan(root, job.run.folder);
    const ending =
      (earlier ? undefined : await plan(job, team, request, options)) ??
      (await build(job, team, options));
    const result: PgeResult = {
      version: 1,
      run: job.run.id,
      outcome: ending.outcome,
      revisions: ending.revisions,
    };
    updateRun(job.run, { pge: { ...result, options } });
    pi.appendEntry("pge", result);
    return ending;
  });
}

/** A run that has a plan and no result: it waits, was cut off, or lost a child. Resuming it approves PLAN.md as it is, or else the plan that was turned down. */
function resumable(root: string, id: string) {
  const planned = listRuns(root).filter(
    ({ kind, folder }) => kind === "pge" && fs.existsSync(path.join(folder, "plan.md")),
  );
  // The others' plans are no longer in PLAN.md, so they are taken up only by name.
  const unrejected = planned.filter(({ folder }) => !wasRejected(folder));
  const run = id
    ? planned.findLast((candidate) => candidate.id.startsWith(id))
    : (unrejected.at(-1) ?? planned.at(-1));
  if (!run)
    throw new Error(`There is no planned pge run ${id}. \`harness trace --list\` shows the runs.`);
  const outcome = String(asRecord(run.pge).outcome);
  if (run.status === "running") throw new Error(`${run.id} is still running.`);
  if (["PASS", "FAIL", "built"].includes(outcome))
    throw new Error(`${run.id} has ended (${outcome}). Start a new run.`);
  if (wasRejected(run.folder)) {
    if (id) return run;
    throw new Error(
      `The plan of ${run.id} was turned down. To build it, use /pge --resume ${run.id}`,
    );
  }
  const latest = unrejected.at(-1) ?? run;
  if (latest !== run && readPlan(root) === readPlan(latest.folder, "plan.md")) {
    throw new Error(
      `${PLAN} is now the plan of ${latest.id}. Copy .harness/${run.id}/plan.md over it first.`,
    );
  }
  return run;
}

function readPlan(folder: string, file = PLAN): string {
  const fullPath = path.join(folder, file);
  return fs.existsSync(fullPath)
    ? withoutPlaceholders(fs.readFileSync(fullPath, "utf8")).trim()
    : "";
}

/** Gives an ending if the run is not to go on. */
async function plan(
  job: Job,
  { planner }: Team,
  feature: string,
  { yes }: PgeOptions,
): Promise<Ending | undefined> {
  const { ctx, root, run, signal } = job;
  const planned = await runChild(job, planner, `Plan this feature:\n\n${feature}`, as("planner"));
  if (!planned.ok) return failed(planned);

  fs.writeFileSync(path.join(run.folder, "plan.md"), `${planned.answer}\n`);
  putPlan(root, run.folder, `${planned.answer}\n`);
  if (yes) return undefined;

  // The plan goes into the transcript: in the dialog, a long one would push Yes and No off the screen.
  ctx.ui.notify(planned.text);
  const waiting = (words: string): Ending => ({
    ok: true,
    status: "waiting",
    text: `${words}\n\n    /pge --resume ${run.id}`,
    outcome: "waiting",
    revisions: 0,
  });
  if (!ctx.hasUI || process.env[UNATTENDED])
    return waiting(`The plan is in ${PLAN}. Read it, edit it, and build it with`);

  const hint = `It is in ${PLAN}. You can edit the file before you answer.`;
  if (await ctx.ui.confirm("Build this plan?", hint, { signal })) return undefined;
  const restored = withdrawPlan(root, run.folder);
  return waiting(
    `${restored} The plan that you turned down is in .harness/${run.id}/${REJECTED_PLAN}. To build that file after all, use`,
  );
}

async function runTests(job: Job, command: string | undefined) {
  if (!command) return { report: NO_TESTS, failures: [] };
  const result = await runJobCheck(job, command);
  const failure = { claim: `\`${command}\` passes`, pass: false, evidence: result.output };
  return { report: testReport(command, result), failures: result.ok ? [] : [failure] };
}

async function build(
  job: Job,
  { generator, evaluator }: Team,
  options: PgeOptions,
): Promise<Ending> {
  const approved = readPlan(job.root);
  if (!hasContent(approved))
    return failed({ text: `${PLAN} is empty. Restore it from the run's plan.md, and resume.` });
  fs.writeFileSync(path.join(job.run.folder, "plan.approved.md"), `${approved}\n`);
  job.pi.events.emit("harness:plan-approved", { run: job.run.id, plan: approved });
  const thePlan = `The plan, from ${PLAN}:\n\n<plan>\n${approved}\n</plan>`;

  const head = () =>
    git(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"], { cwd: job.root }).catch(() => "");
  const before = await head();
  let task = `Build this. ${thePlan}`;
  for (let revisions = 0; ; revisions++) {
    const built = await runChild(job, generator, task, as("generator"));
    if (!built.ok) return failed(built, revisions);
    // A script can do what a tool call may not.
    if ((await head()) !== before)
      return failed(
        { text: `git's HEAD moved during the run. It was ${before.split("\n")[0]}.` },
        revisions,
      );
    const tests = await runTests(job, evaluator.commands?.test);
    if (!options.evaluator) {
      const ok = tests.failures.length === 0;
      return {
        ok,
        outcome: ok ? "built" : "FAIL",
        revisions,
        text: `${built.text}\n\nNot evaluated. ${tests.report}`,
      };
    }

    const judged = await runChild(
      job,
      { ...evaluator, verdict: true },
      `Judge the working tree. ${thePlan}\n\n${tests.report}`,
      {
        ...as("evaluator"),
        review: (verdict) => overrule(verdict, tests.failures),
      },
    );
    const { verdict } = judged;
    if (!verdict) return failed(judged, revisions);
    if (judged.ok || revisions >= options.maxRevisions) {
      return {
        ok: judged.ok,
        outcome: verdict.verdict,
        revisions,
        text: `${judged.text}\n\nRevisions: ${revisions}. Nothing was committed.`,
      };
    }
    const faults = formatVerdict({
      ...verdict,
      criteria: verdict.criteria.filter(({ pass }) => !pass),
    });
    task = `The working tree holds an attempt that failed its evaluation. Fix this:\n\n${faults}\n\n${thePlan}`;
  }
}
