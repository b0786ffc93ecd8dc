// `npm run test:fast` runs every test up to the point where it asks for Pi or a terminal.
import os from "node:os";
import path from "node:path";
import { TestRunner } from "vitest";

export const IS_FAST = import.meta.env.MODE === "fast";
/** The folder that tripwires.ts fills. */
export const TRIPWIRES = path.join(os.tmpdir(), `harness-tripwires-${process.pid}`);

/** Skips the rest of this test in a fast run. The helpers that start Pi or a terminal call it. */
export function needsPi() {
  if (IS_FAST) TestRunner.getCurrentTest().context.skip();
}
