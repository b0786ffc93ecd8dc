import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { prepareShared } from "./scratch.ts";
import { ScratchPi, type ScratchPiSetup } from "./scratch-pi.ts";

const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** Two scratch Pis, so that probes run side by side. However the audit ends, no process or folder of theirs is left. */
export async function withScratchPis<Result>(
  setup: ScratchPiSetup,
  work: (first: ScratchPi, second: ScratchPi) => Promise<Result>,
): Promise<Result> {
  const pis: ScratchPi[] = [];
  const close = () => {
    for (const pi of pis.splice(0)) pi.close();
    rmSync(base, { recursive: true, force: true, maxRetries: 10, retryDelay: 20 });
  };
  const handlers = Object.entries(SIGNALS).map(
    ([signal, code]) => [signal, () => process.exit(code)] as const,
  );
  for (const [signal, handler] of handlers) process.on(signal, handler);
  const base = realpathSync(mkdtempSync(path.join(os.tmpdir(), "harness-audit-")));
  process.on("exit", close);
  const open = async () => {
    const pi = new ScratchPi(base, setup);
    pis.push(pi);
    await pi.open();
    return pi;
  };
  try {
    prepareShared(base, setup.copy);
    return await work(await open(), await open());
  } finally {
    close();
    process.off("exit", close);
    for (const [signal, handler] of handlers) process.off(signal, handler);
  }
}
