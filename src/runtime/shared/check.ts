// Runs one check, such as the project's tests, and trims its output for a model.
import { excerpt } from "./excerpt.ts";
import { runShell, type ShellOptions, type ShellResult } from "./shell.ts";

/** `runShell` keeps only the end of the output. Failures are looked for in this much of its start too. */
const MOST_BYTES_SEARCHED = 4_000_000;
const PASSING_OUTPUT_SHOWN = 4000;
export const COMMAND_NOT_FOUND = 127;

export interface CheckResult extends ShellResult {
  /** Of a failure: all that was searched, with its secrets not masked. */
  whole?: string;
}

/** The output is its end if the check passed, and otherwise an excerpt with the lines that report failures. */
export async function runCheck(command: string, options: ShellOptions): Promise<CheckResult> {
  const start: Buffer[] = [];
  let bytes = 0;
  const onData = (chunk: Buffer) => {
    if (bytes < MOST_BYTES_SEARCHED) start.push(chunk);
    bytes += chunk.length;
  };
  const { ok, exitCode, output } = await runShell(command, { ...options, onData });
  if (ok) return { ok, exitCode, output: output.slice(-PASSING_OUTPUT_SHOWN) };
  const ending = bytes < MOST_BYTES_SEARCHED ? output.split("\n").at(-1) : output;
  const whole = `${Buffer.concat(start).toString().trimEnd()}\n${ending}`.replace(/^\n/, "");
  return { ok, exitCode, output: excerpt(whole), whole };
}
