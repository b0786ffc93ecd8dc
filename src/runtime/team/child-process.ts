// Starts a child Pi, and hands on its events.

import fs from "node:fs";
import path from "node:path";
import {
  getPackageDir,
  type JsonAgentSessionEvent,
  type RpcExtensionUIRequest,
  type RpcResponse,
} from "@earendil-works/pi-coding-agent";
import { masked } from "../../shared/masked.ts";
import { parseRecord } from "../../shared/narrow.ts";
import { PiProcess } from "../project/pi-process.ts";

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
  redact: (text: string) => string,
) {
  const onLine = (line: string) => {
    const event = toEvent(redact(line));
    if (event) onEvent(event);
  };
  const command = [process.execPath, ...piScript()];
  const pi = new PiProcess({ command, args, cwd, env }, onLine, MAX_LINE);
  return {
    /** Gives how it ended. */
    exited: pi.exited.then(() => {
      const { signalCode, exitCode } = pi.process;
      const said = masked(redact(pi.stderr)).slice(-2000);
      return `${signalCode ?? `exit code ${exitCode}`}. ${said}`.trim();
    }),
    stop(): Promise<void> {
      const closed = pi.close(EXIT_GRACE_MS);
      if (process.platform !== "win32") pi.process.kill("SIGTERM");
      return closed;
    },
    send: (record: object) => pi.write(record),
  };
}

function toEvent(line: string): ChildEvent | undefined {
  const record = parseRecord(line);
  if (typeof record.type === "string") return record as ChildEvent;
  // A line that was cut short, or something that an extension printed.
  return line.startsWith('{"type":"message_end","message":{"role":"assistant"')
    ? { type: "answer_too_long" }
    : undefined;
}
