// One child Pi, as a process. It runs in RPC mode, which ends when stdin closes, so it cannot outlive its parent.

import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { Readable } from "node:stream";
import {
  getPackageDir,
  type JsonAgentSessionEvent,
  type RpcExtensionUIRequest,
  type RpcResponse,
} from "@earendil-works/pi-coding-agent";
import { lineSplitter } from "../../shared/lines.ts";
import { masked } from "../../shared/masked.ts";
import { parseRecord } from "../../shared/narrow.ts";

export type ChildEvent =
  JsonAgentSessionEvent | RpcExtensionUIRequest | RpcResponse | { type: "answer_too_long" };

export const EXIT_GRACE_MS = 2000;
const MAX_LINE = 8_000_000;

/** The Pi that is running now. `pi` on PATH may be another, and under the SDK argv[1] is the host's script. */
function piScript(): string[] {
  const manifest = JSON.parse(fs.readFileSync(path.join(getPackageDir(), "package.json"), "utf8"));
  const script = path.join(getPackageDir(), manifest.bin.pi);
  return fs.existsSync(script) ? [script] : []; // A compiled Pi is its own executable.
}

export function startPi(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  onEvent: (event: ChildEvent) => void,
  /** All that the child prints goes through this first. */
  screen = (text: string) => text,
) {
  // A process group of its own, so that whatever its extensions start can be ended with it.
  const detached = process.platform !== "win32";
  const child = spawn(process.execPath, [...piScript(), "--mode", "rpc", ...args], {
    cwd,
    env,
    detached,
  });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-2000);
  });
  child.stdin.on("error", () => {}); // `exited` reports a dead child.
  readLinesOf(child.stdout, (line) => {
    const event = toEvent(screen(line));
    if (event) onEvent(event);
  });

  /** Gives how it ended. */
  const exited = new Promise<string>((resolve) => {
    const report = () =>
      resolve(
        `${child.signalCode ?? `exit code ${child.exitCode}`}. ${masked(screen(stderr))}`.trim(),
      );
    child.on("error", (error) => resolve(error.message));
    child.on("close", report);
    child.on("exit", () => setTimeout(report, 200)); // No "close" comes while a process that it left holds the pipes.
  });

  function kill(): void {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      child.kill("SIGKILL"); // The group has gone already, or this is Windows.
    }
  }

  /** Asks first: only an orderly exit ends the shells that Pi started. */
  async function stop(): Promise<void> {
    child.stdin.end();
    if (detached) child.kill("SIGTERM");
    const timer = setTimeout(kill, EXIT_GRACE_MS);
    await exited;
    clearTimeout(timer);
    kill();
    child.stdout.destroy();
    child.stderr.destroy();
  }

  return {
    exited,
    stop,
    send: (command: object) => void child.stdin.write(`${JSON.stringify(command)}\n`),
  };
}

function readLinesOf(stream: Readable, onLine: (line: string) => void): void {
  const split = lineSplitter(MAX_LINE);
  stream.setEncoding("utf8").on("data", (text: string) => {
    for (const line of split(text)) onLine(line);
  });
}

function toEvent(line: string): ChildEvent | undefined {
  const record = parseRecord(line);
  if (typeof record.type === "string") return record as ChildEvent;
  // A line that was cut short, or something that an extension printed.
  return line.startsWith('{"type":"message_end","message":{"role":"assistant"')
    ? { type: "answer_too_long" }
    : undefined;
}
