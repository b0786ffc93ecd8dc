// Where a Pi runs that must not touch the project or the user's own files.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** A temporary folder. However the work ends, what it gave `onEnd` is called, and then the folder is removed. */
export async function withScratchFolder<Result>(
  work: (folder: string, onEnd: (stop: () => void) => void) => Promise<Result>,
): Promise<Result> {
  const stops: (() => void)[] = [];
  const close = () => {
    for (const stop of stops.splice(0)) stop();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10, retryDelay: 20 });
  };
  const exit = (signal: keyof typeof SIGNALS) => process.exit(SIGNALS[signal]);
  for (const signal of Object.keys(SIGNALS)) process.on(signal, exit);
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "harness-audit-")));
  process.on("exit", close);
  try {
    return await work(folder, (stop) => stops.push(stop));
  } finally {
    close();
    process.off("exit", close);
    for (const signal of Object.keys(SIGNALS)) process.off(signal, exit);
  }
}

/** No credentials: nothing of the user's environment but where programs are. */
export function scratchEnv(home: string, agent: string, tmp: string): NodeJS.ProcessEnv {
  const { PATH, PATHEXT, SystemRoot, LANG } = process.env;
  // Where Node keeps Pi's own code compiled, if Pi has run before. Without it each start takes twice as long.
  const compiled = process.env.NODE_COMPILE_CACHE ?? path.join(os.tmpdir(), "node-compile-cache");
  return {
    ...{ PATH, PATHEXT, SystemRoot, LANG },
    ...{ HOME: home, USERPROFILE: home, TMPDIR: tmp, TEMP: tmp, TMP: tmp },
    NODE_COMPILE_CACHE: fs.existsSync(compiled) ? compiled : undefined,
    PI_CODING_AGENT_DIR: agent,
    PI_OFFLINE: "1",
  };
}
