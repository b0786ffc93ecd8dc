// A Vitest pool whose workers run on the Node that can run Pi, whichever Node runs Vitest.
import fs from "node:fs";
import { ForksPoolWorker, type PoolRunnerInitializer } from "vitest/node";
import { inPackage } from "../../src/shared/package.ts";

class PiNodeWorker extends ForksPoolWorker {
  override readonly name = "pi-node";

  override start() {
    // Vitest forks `process.execPath`, at once, and has no option for another.
    const { execPath } = process;
    process.execPath = fs.realpathSync(inPackage(".cache/bin/node"));
    try {
      return super.start();
    } finally {
      process.execPath = execPath;
    }
  }
}

export const piNode: PoolRunnerInitializer = {
  name: "pi-node",
  createPoolWorker: (options) => new PiNodeWorker(options),
};
