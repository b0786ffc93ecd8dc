// In the projects that have no Pi, these stand in for the programs that `npm run setup` provides. A test that starts one fails.

import fs from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll } from "vitest";
import { TESTED_PI } from "../../src/pi/version.ts";
import { TRIPWIRES } from "./programs.ts";

const LOG = path.join(TRIPWIRES, "started");

beforeAll(() => {
  fs.mkdirSync(TRIPWIRES, { recursive: true });
  // So that a static audit can read which Pi this is, and need not ask.
  const manifest = { name: "@earendil-works/pi-coding-agent", version: TESTED_PI.newest };
  fs.writeFileSync(path.join(TRIPWIRES, "package.json"), JSON.stringify(manifest));
  for (const program of ["pi", "tmux", "rg", "fd"]) {
    const script = `#!/bin/sh\necho ${program} > '${LOG}'\nexit 1\n`;
    fs.writeFileSync(path.join(TRIPWIRES, program), script, { mode: 0o755 });
  }
});

afterEach(() => {
  if (!fs.existsSync(LOG)) return;
  const program = fs.readFileSync(LOG, "utf8").trim();
  fs.rmSync(LOG);
  throw new Error(`This test started ${program}. Move it to a file named *.pi.test.ts.`);
});

afterAll(() => fs.rmSync(TRIPWIRES, { recursive: true }));
