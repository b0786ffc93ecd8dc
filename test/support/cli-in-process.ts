// The CLI from its source, in this process, which saves starting Node for each command.
import { vi } from "vitest";
import { run } from "../../src/cli/run.ts";
import { enter } from "./this-process.ts";

let isRunning = false;

/** Undefined while another command runs, since they would share the working folder and the output. */
export function runInProcess(args: string[], cwd: string, env: Record<string, string>) {
  if (isRunning) return undefined;
  isRunning = true;
  return capture(args, cwd, env).finally(() => {
    isRunning = false;
  });
}

async function capture(args: string[], cwd: string, env: Record<string, string>) {
  const output = { stdout: "", stderr: "" };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  const leave = enter(cwd, env);
  try {
    await run(args);
    return { code: Number(process.exitCode ?? 0), ...output };
  } finally {
    leave();
    for (const spy of spies) spy.mockRestore();
  }
}
