import type { Warning } from "../report/warning.ts";
import { OLDEST_PI, tooOld } from "../runtime/shared/oldest-pi.ts";

/** The Pi releases that these files are tested on. */
export const TESTED_PI = { oldest: OLDEST_PI, newest: "1.10.0" };

const compare = new Intl.Collator("en", { numeric: true }).compare;

export function versionWarnings(version: string): Warning[] {
  const { newest } = TESTED_PI;
  const needed = tooOld(version);
  if (needed) return [{ code: "pi-version", message: needed }];
  if (compare(version, newest) <= 0) return [];
  const message = `Pi ${version} is newer than ${newest}, the newest that these files are tested on. If one fails, install a newer create-harness the way you installed this one, and run \`harness update\`.`;
  return [{ code: "pi-version", message }];
}
