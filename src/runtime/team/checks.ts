// Checks that are part of a job. One that fails overrules a judge's PASS.
import { runCheck } from "../shared/check.ts";
import { teamLimits } from "../shared/limits.ts";
import type { ShellOptions, ShellResult } from "../shared/shell.ts";
import type { Job } from "./job.ts";
import type { Criterion, Verdict } from "./verdict.ts";

export const NO_TESTS = "The project has no test command.";

/** Shows it as the job's progress, and holds it to a child's time limit. */
export function runJobCheck(
  { pi, ctx, signal, progress }: Job,
  command: string,
  overrides?: Partial<ShellOptions>,
): Promise<ShellResult> {
  const key = crypto.randomUUID();
  progress(key, `running ${command.split("\n")[0]}`);
  const timeoutSeconds = teamLimits().child.minutes * 60;
  const options = { cwd: ctx.cwd, signal, timeoutSeconds, settings: pi.getSettings() };
  return runCheck(command, { ...options, ...overrides }).finally(() => progress(key));
}

/** For a judge to read. */
export const testReport = (command: string, { ok, output }: ShellResult): string =>
  `\`${command}\` ${ok ? "passed" : "failed"}:\n\n${output}`.trim();

export function overrule(verdict: Verdict, failures: Criterion[]): Verdict {
  return failures.length > 0
    ? { ...verdict, verdict: "FAIL", criteria: [...verdict.criteria, ...failures] }
    : verdict;
}
