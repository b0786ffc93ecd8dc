import { execFile } from "node:child_process";
import os from "node:os";
import { isOlderThan, OLDEST_PI, tooOld } from "../runtime/project/oldest-pi.ts";

/** The Pi releases that these files are tested on. */
export const TESTED_PI = { oldest: OLDEST_PI, newest: "1.11.0" };

/** A newer Pi is worth a word only if something has failed in it. */
export function versionWarnings(
  version: string,
  hasFailures: boolean,
): { code: "pi-version"; message: string }[] {
  const { newest } = TESTED_PI;
  const needed = tooOld(version);
  if (needed) return [{ code: "pi-version", message: needed }];
  if (!hasFailures || !isOlderThan(newest, version)) return [];
  const message = `Pi ${version} is newer than ${newest}, the newest that these files are tested on, and that may be why one fails. Install a newer create-harness the way you installed this one, and run \`harness update\`.`;
  return [{ code: "pi-version", message }];
}

/** What `pi --version` prints. Nothing if it fails. */
export function askVersion(
  [program = "pi", ...lead]: string[],
  cwd = os.tmpdir(),
  env = {},
): Promise<string> {
  const options = { cwd, env: { ...process.env, PI_OFFLINE: "1", ...env }, timeout: 20_000 };
  return new Promise((resolve) => {
    execFile(program, [...lead, "--version"], options, (error, stdout, stderr) =>
      resolve(error ? "" : stdout + stderr),
    ).stdin?.end();
  });
}

export const piVersion = async (command: string[]): Promise<string | undefined> =>
  /^\d+\.\d+\.\d+\S*/m.exec(await askVersion(command))?.[0];

/** A Pi that is far too old does not speak today's RPC, and so cannot be asked its version that way. */
export async function whyUnusable(command: string[], cause = ""): Promise<string> {
  const version = await piVersion(command);
  return (
    (version && tooOld(version)) ??
    `${command.at(-1)} does not run (Pi needs Node 22.19 or newer). ${cause}`.trim()
  );
}
