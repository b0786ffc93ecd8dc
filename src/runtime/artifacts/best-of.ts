// /best-of: several workers try one task, each in a worktree, and a fresh judge picks the one to apply.
import fs from "node:fs";
import path from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { judgeCall } from "../../guard/judge/judge.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import { resolve } from "../../shared/disk.ts";
import { bullets, fenced, oneLine } from "../../shared/text.ts";
import { placeAt } from "../project/place.ts";
import { rulesReader } from "../project/rules-reader.ts";
import { tell } from "../shared/command.ts";
import { projectRoot } from "../shared/lineage.ts";
import { parseYaml } from "../shared/yaml.ts";
import { findAgent } from "../team/agents.ts";
import { type Job, type Outcome, runCommandJob } from "../team/job.ts";
import { chooseModel } from "../team/models.ts";
import type { Persona } from "../team/personas.ts";
import { listRuns } from "../team/run-record.ts";
import { finishRun, updateRun } from "../team/run-store.ts";
import { runChild } from "../team/runner.ts";
import { askGates } from "../team/veto.ts";
import { copyFailure, type Tested, testCandidate, type Workspace } from "./candidate-tests.ts";
import { Dependencies } from "./dependencies.ts";
import {
  CANDIDATE_VARIABLE,
  type CandidateLocation,
  chooseLocation,
  type Location,
  recordedLocation,
} from "./location.ts";
import { Worktrees } from "./worktrees.ts";

/** Characters of each diff in the judge's task. It can read the rest. */
const DIFF_SHOWN = 20_000;

/** What a run keeps in run.json, under `bestOf`. */
interface BestOfRecord extends Required<Location> {
  /** The commit that every candidate starts from. */
  base: string;
}

interface Candidate extends Tested {
  name: string;
  tree: string;
  /** Where its diff is kept unless it wins. */
  diff: string;
  /** Why it cannot win, if so. */
  unfit?: string;
}

export async function bestOf(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  args: string,
  most: number,
): Promise<void> {
  const root = projectRoot(ctx.cwd);
  await cleanUp(root, ctx);
  const [, amount, task] = /^\s*(\d+)\s+(\S.*)$/s.exec(args) ?? [];
  const count = Number(amount);
  if (!task || count < 2 || count > most)
    throw new Error(`Use /best-of <n> <task>, with n from 2 to ${most}.`);
  askGates(pi, []);
  const [worker, judge] = [findAgent(root, "worker"), findAgent(root, "judge")];
  for (const persona of [worker, judge]) chooseModel(pi, ctx, persona);
  const rules = rulesReader(root, parseYaml)();
  if (rules.problem) throw new Error(rules.problem);
  const place = placeAt(root);
  const isGuarded = (file: string) =>
    [rules.zeroAccessPaths, rules.noDeletePaths].some((globs) =>
      matchPath(globs, resolve(place.root, file), place),
    );

  await runCommandJob(pi, ctx, { kind: "best-of", request: task }, async (job) => {
    const location = await chooseLocation(root, job.run.id);
    const trees = new Worktrees(root, job.run.folder, location);
    const base = await trees.snapshot(isGuarded);
    const record: BestOfRecord = { base, ...location };
    updateRun(job.run, { bestOf: record });
    const saved = new Map<string, string>();
    try {
      const names = Array.from({ length: count }, (_, index) => `candidate-${index + 1}`);
      for (const name of names) await trees.open(name, base);
      // Every worker must have ended before any worktree is closed, so a failure waits for the others.
      const settled = await Promise.allSettled(
        names.map((name) => runCandidate(job, trees, { name, record, task, worker, judge })),
      );
      const candidates = settled.map((result) => {
        if (result.status === "rejected") throw result.reason;
        saved.set(result.value.name, result.value.tree);
        return result.value;
      });
      const { winner, text } = await pick(job, judge, task, candidates);
      const outcome = winner
        ? await applyWinner(job, trees, record, winner)
        : { ok: false, text: "Nothing was applied." };
      const lines = candidates.map(
        ({ name, unfit, report }) => `${name}: ${oneLine(unfit ?? report.split(":\n")[0] ?? "")}`,
      );
      return {
        ok: outcome.ok,
        text: [outcome.text, bullets(lines), text].filter(Boolean).join("\n\n"),
      };
    } finally {
      await trees.closeAll(base, saved);
    }
  });
}

/** A run that was killed has left its worktrees open. Their work goes to `preserved/`. */
async function cleanUp(root: string, ctx: ExtensionContext): Promise<void> {
  for (const run of listRuns(root).filter(
    ({ kind, status }) => kind === "best-of" && status !== "running",
  )) {
    const record = run.bestOf as Partial<BestOfRecord> | undefined;
    const trees = new Worktrees(root, run.folder, recordedLocation(root, run.id, record));
    if (trees.opened().length === 0) continue;
    await trees.closeAll(record?.base ?? "HEAD").catch(() => trees.abandon());
    const text = `${run.id} was cut off. Its candidates' work is in .harness/${run.id}/code/preserved/.`;
    finishRun(run, "failed", text);
    tell(ctx, text, "warning");
  }
}

async function runCandidate(
  job: Job,
  trees: Worktrees,
  given: { name: string; record: BestOfRecord; task: string; worker: Persona; judge: Persona },
): Promise<Candidate> {
  const { name, record, task, worker, judge } = given;
  const { base, top, away } = record;
  const [worktree, cwd] = [trees.worktree(name), trees.rootIn(name)];
  const dependencies = new Dependencies(top, worktree, await trees.folders(base), job.signal);
  const workspace: Workspace = { top, worktree, cwd, dependencies };
  job.progress(name, `${name}: copying the dependencies`);
  workspace.copyFailure = await dependencies.install().then(() => undefined, copyFailure);
  job.progress(name);

  const candidate: CandidateLocation = { top, away, worktree };
  const env = { ...dependencies.env(), [CANDIDATE_VARIABLE]: JSON.stringify(candidate) };
  const result = await runChild(job, worker, task, { cwd, env });
  // Before the tests, so that what they leave behind is no part of the diff.
  const tree = await trees.capture(name, base);
  const diff = trees.at(`losers/${name}/changes.diff`);
  await trees.saveDiff(base, tree, diff);
  const unfit = result.ok
    ? fs.statSync(diff).size === 0
      ? "It changed nothing."
      : undefined
    : result.text;
  const tested = unfit
    ? { passed: false, report: "" }
    : await testCandidate(job, workspace, judge.commands?.test);
  fs.writeFileSync(
    path.join(path.dirname(diff), "report.md"),
    `${result.text}\n\n${tested.report}\n`,
  );
  return { name, tree, diff, unfit, ...tested };
}

/** A candidate whose tests fail is put to the judge only if they all do. */
async function pick(
  job: Job,
  judge: Persona,
  task: string,
  candidates: Candidate[],
): Promise<{ winner?: Candidate; text: string }> {
  const fit = candidates.filter(({ unfit }) => !unfit);
  const eligible = fit.some(({ passed }) => passed) ? fit.filter(({ passed }) => passed) : fit;
  if (eligible.length === 0) return { text: "" };
  const entries = eligible.map(
    ({ name, diff, report }) =>
      `## ${name}\n\n${report}\n\nIts whole diff is ${diff}\n\n${fenced(fs.readFileSync(diff, "utf8").slice(0, DIFF_SHOWN))}`,
  );
  const question = 'Say briefly why, and end with a line such as "WINNER: candidate-1".';
  const { ok, text, answer } = await runChild(
    job,
    judge,
    [`Pick the best attempt at this task:\n\n${task}`, ...entries, question].join("\n\n"),
  );
  const number = [...answer.matchAll(/WINNER\W*(?:candidate\W*)?(\d+)/gi)].at(-1)?.[1];
  const winner = eligible.find(({ name }) => name === `candidate-${number}`);
  return { winner, text: ok && !winner ? `The judge named none of them: ${text}` : text };
}

async function applyWinner(
  { pi, root, run }: Job,
  trees: Worktrees,
  record: BestOfRecord,
  winner: Candidate,
): Promise<Outcome> {
  const diff = trees.at("winner.diff");
  fs.renameSync(winner.diff, diff);
  fs.renameSync(path.join(path.dirname(winner.diff), "report.md"), trees.at("winner.md"));
  fs.rmdirSync(path.dirname(winner.diff));
  if (!trees.inGit) await trees.exportTree(winner.name, winner.tree, trees.at("winner.tree"));
  updateRun(run, { bestOf: { ...record, winner: winner.name } });

  try {
    if (winner.obstacle) throw new Error(`its tests could not run, since ${winner.obstacle}`);
    // A script in the worktree can change what the guard would not let a tool call change.
    const rules = rulesReader(root, parseYaml)();
    const changes = await trees.changes(record.base, winner.tree);
    askGates(
      pi,
      changes.map(({ file }) => file),
    );
    for (const { file, deleted } of changes) {
      const call = { toolName: deleted ? "delete" : "edit", input: { path: `./${file}` } };
      const { decision, reason } = judgeCall(call, rules, placeAt(root));
      if (decision !== "allow") throw new Error(reason);
    }
    await trees.apply(diff);
    return {
      ok: winner.passed,
      text: `${winner.name} won, and is applied.${winner.passed ? "" : " Its tests fail, as did the others'."}`,
    };
  } catch (error) {
    const kept = `It is kept as .harness/${run.id}/code/winner.diff`;
    return {
      ok: false,
      text: `${winner.name} won, but was not applied: ${oneLine((error as Error).message, 400)}. ${kept}`,
    };
  }
}
