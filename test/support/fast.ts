// `npm run test:fast` runs every test up to the point where it asks for Pi or a terminal.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, afterEach, TestRunner } from "vitest";

export const IS_FAST = import.meta.env.MODE === "fast";

/** Skips the rest of this test in a fast run. The helpers that start Pi or a terminal call it. */
export function needsPi() {
  if (IS_FAST) TestRunner.getCurrentTest().context.skip();
}

/** A folder with programs of these names. A test that starts one of them fails. */
export function tripwires(programs: string[]) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "harness-tripwires-"));
  const log = path.join(folder, "started");
  for (const program of programs) {
    const script = `#!/bin/sh\necho ${program} > '${log}'\nexit 1\n`;
    fs.writeFileSync(path.join(folder, program), script, { mode: 0o755 });
  }
  afterEach(() => {
    if (!fs.existsSync(log)) return;
    const program = fs.readFileSync(log, "utf8").trim();
    fs.rmSync(log);
    throw new Error(`This test started ${program}. Call needsPi() of test/support/fast.ts first.`);
  });
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}
