import { spawnSync } from "node:child_process";
import os from "node:os";
import { OLDEST_PI, tooOld } from "../runtime/project/oldest-pi.ts";

/** The Pi releases that these files are tested on. */
export const TESTED_PI = { oldest: OLDEST_PI, newest: "1.11.0" };

const compare = new Intl.Collator("en", { numeric: true }).compare;

export function versionWarnings(version: string): { code: "pi-version"; message: string }[] {
  const { newest } = TESTED_PI;
  const needed = tooOld(version);
  if (needed) return [{ code: "pi-version", message: needed }];
  if (compare(version, newest) <= 0) return [];
  const message = `Pi ${version} is newer than ${newest}, the newest that these files are tested on. If one fails, install a newer create-harness the way you installed this one, and run \`harness update\`.`;
  return [{ code: "pi-version", message }];
}

/** A Pi that is far too old does not speak today's RPC, and so cannot be asked its version that way. */
export function whyUnusable([program = "", ...args]: string[], cause: string): string {
  const options = { cwd: os.tmpdir(), encoding: "utf8", timeout: 10_000 } as const;
  const { stdout, stderr } = spawnSync(program, [...args, "--version"], options);
  const version = /^\d+\.\d+\.\d+$/.exec(`${stdout}${stderr}`.trim())?.[0];
  return (
    (version && tooOld(version)) ??
    `${args.at(-1) ?? program} does not run (Pi needs Node 22.19 or newer). ${cause}`.trim()
  );
}
