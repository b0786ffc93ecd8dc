import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { prepareShared } from "./scratch.ts";
import { Stage, type StageSetup } from "./stage.ts";

const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** Two stages, so that probes run side by side. However the audit ends, no process or folder of theirs is left. */
export async function withStages<Result>(
  setup: StageSetup,
  work: (first: Stage, second: Stage) => Promise<Result>,
): Promise<Result> {
  const stages: Stage[] = [];
  const close = () => {
    for (const stage of stages.splice(0)) stage.close();
    rmSync(base, { recursive: true, force: true, maxRetries: 10, retryDelay: 20 });
  };
  const handlers = Object.entries(SIGNALS).map(
    ([signal, code]) => [signal, () => process.exit(code)] as const,
  );
  for (const [signal, handler] of handlers) process.on(signal, handler);
  const base = realpathSync(mkdtempSync(path.join(os.tmpdir(), "harness-audit-")));
  process.on("exit", close);
  const open = async () => {
    const stage = new Stage(base, setup);
    stages.push(stage);
    await stage.open();
    return stage;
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
