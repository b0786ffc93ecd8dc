// One Pi process in RPC mode. That mode ends when stdin closes, so the process cannot outlive its parent.
import {
  type ChildProcessWithoutNullStreams,
  type SpawnOptionsWithoutStdio,
  spawn,
} from "node:child_process";
import { attempt } from "../../shared/disk.ts";
import { lineSplitter } from "../../shared/lines.ts";

export interface PiLaunch {
  command: string[];
  args?: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Starts Pi in some other way than as a child process. */
  start?(
    program: string,
    args: string[],
    options: SpawnOptionsWithoutStdio,
  ): ChildProcessWithoutNullStreams;
}

export class PiProcess {
  readonly process: ChildProcessWithoutNullStreams;
  readonly exited: Promise<void>;
  /** The end of it. */
  stderr = "";

  constructor(
    { command: [program = "pi", ...lead], args = [], cwd, env, start = spawn }: PiLaunch,
    onLine: (line: string) => void,
    longestLine?: number,
  ) {
    // A process group of its own, so that `kill` also reaches what its extensions start.
    const detached = process.platform !== "win32";
    const child = start(program, [...lead, "--mode", "rpc", ...args], { cwd, env, detached });
    this.process = child;
    this.exited = new Promise((resolve) => {
      child.on("close", () => resolve());
      // No "close" comes while a process that it left behind holds the pipes.
      child.on("exit", () => setTimeout(resolve, 200).unref());
      child.on("error", (error) => {
        this.stderr += error.message;
        resolve();
      });
    });
    child.stdin.on("error", () => {}); // `exited` reports a dead Pi.
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-20_000);
    });
    const split = lineSplitter(longestLine);
    child.stdout.setEncoding("utf8").on("data", (text: string) => split(text).forEach(onLine));
  }

  write(record: object): void {
    this.process.stdin.write(`${JSON.stringify(record)}\n`);
  }

  /** Asks first, since only an orderly exit ends the shells that Pi started. Then ends whatever is left. */
  async close(graceMs = 5000): Promise<void> {
    this.process.stdin.end();
    const timer = setTimeout(() => this.kill(), graceMs);
    await this.exited;
    clearTimeout(timer);
    this.kill();
    this.process.stdout.destroy();
    this.process.stderr.destroy();
  }

  kill(): void {
    const { pid, exitCode, signalCode } = this.process;
    if (pid) killGroup(pid, exitCode === null && signalCode === null);
  }
}

/** Ends a process's group. One that leads none, as on Windows, is ended alone, unless its number may be another's by now. */
export function killGroup(pid: number, isAlive = true): void {
  const kill = (target: number) => attempt(() => process.kill(target, "SIGKILL"));
  if (!kill(-pid) && isAlive) kill(pid);
}
