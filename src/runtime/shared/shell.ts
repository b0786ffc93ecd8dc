// Runs a command in the shell that Pi's bash tool uses. Cancelling it, or its timeout, ends all that it started.
import { stripVTControlCharacters } from "node:util";
import {
  createLocalBashOperations,
  DEFAULT_MAX_BYTES,
  truncateTail,
} from "@earendil-works/pi-coding-agent";
import { masked } from "../../shared/masked.ts";

export interface ShellOptions {
  cwd: string;
  signal?: AbortSignal;
  timeoutSeconds?: number;
  /** Pi's, from `pi.getSettings()`. */
  settings?: { shellPath?: string; shellCommandPrefix?: string };
  /** Added to Pi's own. */
  env?: Record<string, string>;
  /** Sees all of the output as it comes. */
  onData?(chunk: Buffer): void;
}

export interface ShellResult {
  ok: boolean;
  /** null: it was cancelled or timed out. */
  exitCode: number | null;
  /** The end of stdout and stderr together, with secrets masked. Unless `ok`, its last line says how the command ended. */
  output: string;
}

/** Each has a process group of its own, which Ctrl-C does not reach, and Pi does not end it then. */
const liveCommands = new Set<AbortController>();

function endCommands(): void {
  for (const command of liveCommands) command.abort();
}

function interruptCommands(): void {
  endCommands();
  // Listening for the signal has kept it from ending Pi.
  if (process.listenerCount("SIGINT") === 0) process.kill(process.pid, "SIGINT");
}

/** Throws only if the shell cannot start. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellResult> {
  const { cwd, timeoutSeconds } = options;
  const { shellPath, shellCommandPrefix } = options.settings ?? {};
  const script = shellCommandPrefix ? `${shellCommandPrefix}\n${command}` : command;
  const env = options.env && { ...process.env, ...options.env };
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, options.signal ?? []].flat());
  if (liveCommands.size === 0)
    process.prependOnceListener("SIGINT", interruptCommands).once("exit", endCommands);
  liveCommands.add(ended);
  let tail = Buffer.alloc(0);
  let bytes = 0;
  const onData = (chunk: Buffer) => {
    options.onData?.(chunk);
    bytes += chunk.length;
    tail = Buffer.concat([tail, chunk]).subarray(-2 * DEFAULT_MAX_BYTES);
  };

  let exitCode: number | null = null;
  let ending: string;
  try {
    const shell = createLocalBashOperations({ shellPath });
    ({ exitCode } = await shell.exec(script, cwd, {
      onData,
      signal,
      env,
      timeout: timeoutSeconds,
    }));
    ending = exitCode === 0 ? "" : `[exit code ${exitCode}]`;
  } catch (error) {
    if (signal.aborted) ending = "[cancelled]";
    else if (String(error).includes("timeout:"))
      ending = `[stopped after ${timeoutSeconds} seconds]`;
    else throw error;
  } finally {
    liveCommands.delete(ended);
    if (liveCommands.size === 0) process.off("SIGINT", interruptCommands).off("exit", endCommands);
  }

  const text = masked(stripVTControlCharacters(tail.toString()).trimEnd(), true);
  const { content, truncated } = truncateTail(text);
  const cut = truncated || bytes > tail.length ? `[only the end of ${bytes} bytes of output]` : "";
  return {
    ok: exitCode === 0,
    exitCode,
    output: [cut, content, ending].filter(Boolean).join("\n"),
  };
}
