// Processes that have loaded Pi, and run one Pi after another. A start there takes a quarter of the time of a new process.
// The driver gets no pid and can send no signal, so a test of those needs `ownProcess`.
import childProcess, { type ChildProcess } from "node:child_process";
import { EventEmitter } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import { PassThrough } from "node:stream";
import { replace } from "./this-process.ts";

export interface Launch {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** What a driver holds in place of a child process. */
export class PiHandle extends EventEmitter {
  readonly stdin = new PassThrough();
  readonly stdout = new PassThrough();
  readonly stderr = new PassThrough();
  exitCode: number | null = null;
  signalCode: string | null = null;

  /** A driver that has closed Pi's input adds SIGTERM, which asks for the same orderly exit. */
  kill(signal: string) {
    if (signal !== "SIGTERM" || !this.stdin.writableEnded)
      throw new Error(`Only a Pi with ownProcess takes ${signal}.`);
  }

  close(exitCode: number | null, signalCode: string | null = null) {
    Object.assign(this, { exitCode, signalCode });
    this.stdout.end();
    this.stderr.end();
    setImmediate(() => this.emit("close", exitCode));
  }
}

const idle: ChildProcess[] = [];

function startWorker({ HOME, PATH, PI_CODING_AGENT_DIR }: NodeJS.ProcessEnv) {
  return childProcess.fork(new URL("pi-pool-worker.ts", import.meta.url), {
    cwd: import.meta.dirname,
    env: { HOME, PATH, PI_CODING_AGENT_DIR },
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
}

/** Takes the place of `spawn` for Pi's script. */
export function spawnInPool(script: string, args: string[], { cwd, env }: Launch) {
  const worker = idle.pop() ?? startWorker(env);
  const handle = new PiHandle();
  const send = (message: object) => worker.send(message, () => {}); // A dead worker is reported by its exit.
  send({ start: [script, args, { cwd, env: { ...env } }] });
  handle.stdin.on("data", (stdin) => send({ stdin })).on("end", () => send({ stdin: null }));
  worker.on("exit", (code, signal) => handle.close(code, signal));
  worker.on("message", ({ stream, chunk, exitCode }) => {
    if (stream) return void handle[stream].write(chunk);
    handle.stdin.removeAllListeners("data").removeAllListeners("end");
    idle.push(worker.removeAllListeners("exit").removeAllListeners("message"));
    handle.close(exitCode);
  });
  return handle;
}

/** Sends each start of Pi in RPC mode that `isWanted` to the pool. The result stops that, and closes their input. */
export function poolStarts(script: string, isWanted = (_launch: Launch) => true) {
  const { spawn } = childProcess;
  const handles: PiHandle[] = [];
  const restore = replace(childProcess, {
    spawn(program: string, args: string[], launch: Launch) {
      const from = Array.isArray(args) ? args.indexOf("--mode") : -1;
      if (from < 0 || args[from + 1] !== "rpc" || !isWanted(launch))
        return spawn(program, args, launch);
      handles.push(spawnInPool(script, args.slice(from), launch));
      return handles.at(-1);
    },
  });
  syncBuiltinESMExports();
  return () => {
    restore();
    syncBuiltinESMExports();
    for (const { stdin } of handles) stdin.end();
  };
}
