// Where a Pi runs that must not touch the project or the user's own files.

import os from "node:os";
import path from "node:path";
import fs from "fs-extra";
import { cacheFolder, nodeCache } from "../../shared/cache-folder.ts";
import { asRecord } from "../../shared/narrow.ts";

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
  const folder = makeFolder();
  process.on("exit", close);
  try {
    return await work(folder, (stop) => stops.push(stop));
  } finally {
    close();
    process.off("exit", close);
    for (const signal of Object.keys(SIGNALS)) process.off(signal, exit);
  }
}

/** It takes the first free number, not a random name: Pi and Node key their caches of compiled code by path. */
function makeFolder(): string {
  for (let slot = 0; ; slot++) {
    const folder = path.join(fs.realpathSync(os.tmpdir()), `harness-audit-${slot}`);
    try {
      fs.mkdirSync(folder, { mode: 0o700 });
      return folder;
    } catch (error) {
      if (asRecord(error).code !== "EEXIST") throw error;
    }
  }
}

/**
 * No credentials: nothing of the user's environment but where programs are. Compiling is half of an audit's time, so the
 * extensions that Pi compiles are kept, and Node's cache of Pi's own code is used, if Pi has made that cache.
 */
export function scratchEnv(base: string, home: string, agent: string): NodeJS.ProcessEnv {
  const { PATH, PATHEXT, SystemRoot, LANG } = process.env;
  const tmp = path.join(base, "tmp");
  const caches = {
    jiti: cacheFolder("extensions"),
    "node-compile-cache": nodeCache(),
  };
  fs.ensureDirSync(tmp);
  for (const [name, cache] of Object.entries(caches)) {
    if (cache && fs.existsSync(cache))
      fs.ensureSymlinkSync(cache, path.join(tmp, name), "junction");
  }
  return {
    ...{ PATH, PATHEXT, SystemRoot, LANG },
    ...{ HOME: home, USERPROFILE: home, TMPDIR: tmp, TEMP: tmp, TMP: tmp },
    PI_CODING_AGENT_DIR: agent,
    PI_OFFLINE: "1",
  };
}
