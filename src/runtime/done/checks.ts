// Runs the checks, one after another.
import { runShell, type ShellOptions } from "../shared/shell.ts";
import { excerpt } from "./excerpt.ts";

export interface Failure {
  name: string;
  command: string;
  output: string;
}

/** `runShell` keeps only the end of the output. Failures are looked for in this much of its start too. */
const MOST_BYTES_SEARCHED = 4_000_000;

/** Runs all of them, so that one retry can mend every failure. */
export async function runChecks(
  checks: Record<string, string>,
  options: ShellOptions,
  onStart: (name: string) => void,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const [name, command] of Object.entries(checks)) {
    if (options.signal?.aborted) break;
    onStart(name);
    const start: Buffer[] = [];
    let bytes = 0;
    const onData = (chunk: Buffer) => {
      if (bytes < MOST_BYTES_SEARCHED) start.push(chunk);
      bytes += chunk.length;
    };
    const { ok, output } = await runShell(command, { ...options, onData });
    if (ok) continue;
    const ending = bytes < MOST_BYTES_SEARCHED ? output.split("\n").at(-1) : output;
    const whole = `${Buffer.concat(start).toString().trimEnd()}\n${ending}`;
    failures.push({ name, command, output: excerpt(whole.replace(/^\n/, "")) });
  }
  return failures;
}
