// A judge's word does not outweigh a command that fails.

import { teamLimits } from "../shared/limits.ts";
import { runShell, type ShellOptions, type ShellResult } from "../shared/shell.ts";
import type { Job } from "./job.ts";
import type { Persona } from "./personas.ts";
import type { Criterion, Verdict } from "./verdict.ts";

export interface Checked {
  /** For the judge to read. */
  report: string;
  failures: Criterion[];
}

const OUTPUT_SHOWN = 4000;

/** Runs a command for a job, with progress, within a child's time limit. */
export async function runCheck(
  job: Job,
  command: string,
  cwd = job.ctx.cwd,
  shell: Pick<ShellOptions, "env" | "settings"> = { settings: job.pi.getSettings() },
): Promise<ShellResult> {
  const key = crypto.randomUUID();
  job.progress(key, `running ${command.split("\n")[0]}`);
  const options = { cwd, signal: job.signal, timeoutSeconds: teamLimits().child.minutes * 60 };
  const result = await runShell(command, { ...options, ...shell });
  job.progress(key);
  return { ...result, output: result.output.slice(-OUTPUT_SHOWN) };
}

/** Runs the `test` among a persona's commands. */
export async function runTests(job: Job, { commands }: Persona, cwd?: string): Promise<Checked> {
  if (!commands?.test) return { report: "The project has no test command.", failures: [] };
  const { ok, output } = await runCheck(job, commands.test, cwd);
  const claim = `\`${commands.test}\` passes`;
  return {
    report: `\`${commands.test}\` ${ok ? "passed" : "failed"}:\n\n${output}`.trim(),
    failures: ok ? [] : [{ claim, pass: false, evidence: output }],
  };
}

export function overrule(verdict: Verdict, failures: Criterion[]): Verdict {
  return failures.length > 0
    ? { ...verdict, verdict: "FAIL", criteria: [...verdict.criteria, ...failures] }
    : verdict;
}
