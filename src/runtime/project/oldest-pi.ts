// The Pi releases that this harness runs on. Nothing here needs Pi, so `audit` says the same.
export const OLDEST_PI = "1.6.0";

/** Inside Pi, pi-version.ts fills this in. Elsewhere the newest Pi is assumed. */
export const runningPi: { version?: string } = {};

/** Compares major and minor numbers. */
export function isOlderThan(version: string, other: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const [otherMajor = 0, otherMinor = 0] = other.split(".").map(Number);
  return major < otherMajor || (major === otherMajor && minor < otherMinor);
}

export function tooOld(version: string): string | undefined {
  if (!isOlderThan(version, OLDEST_PI)) return undefined;
  return `This harness needs Pi ${OLDEST_PI} or newer, and this is ${version}. Run \`pi update\`.`;
}
