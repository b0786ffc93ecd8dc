import type { Warning } from "../report/warning.ts";

/** The Pi releases on which the whole test suite has passed. */
export const TESTED_PI = { oldest: "1.10.0", newest: "1.10.0" };

const compare = new Intl.Collator("en", { numeric: true }).compare;

export function versionWarnings(version: string): Warning[] {
  const { oldest, newest } = TESTED_PI;
  if (compare(version, oldest) < 0) {
    const message = `Pi ${version} is older than ${oldest}, the oldest that these files are tested on. Run \`pi update\`.`;
    return [{ code: "pi-version", message }];
  }
  if (compare(version, newest) <= 0) return [];
  const message = `Pi ${version} is newer than ${newest}, the newest that these files are tested on. If one fails, install a newer create-harness the way you installed this one, and run \`harness update\`.`;
  return [{ code: "pi-version", message }];
}
