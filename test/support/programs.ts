// Where a test finds the programs that `npm run setup` provides.
import os from "node:os";
import path from "node:path";
import { inject } from "vitest";
import { inPackage } from "../../src/shared/package.ts";

/** The folder that tripwires.ts fills. */
export const TRIPWIRES = path.join(os.tmpdir(), `harness-tripwires-${process.pid}`);

const PROGRAMS = inPackage(".cache/bin");
/** Where the `pi` under test is. `npm run test:pi` sets it. */
const PI_FOLDER = inject("hasPi") ? (process.env.HARNESS_TEST_PI ?? PROGRAMS) : TRIPWIRES;

export const PI = path.join(PI_FOLDER, "pi");

export const PATH = [PI_FOLDER, ...(inject("hasPi") ? [PROGRAMS] : []), process.env.PATH].join(
  path.delimiter,
);
