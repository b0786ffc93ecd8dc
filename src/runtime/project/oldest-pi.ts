// The Pi releases that this harness runs on. Nothing here needs Pi, so `audit` says the same.
export const OLDEST_PI = "1.6.0";

/** Inside Pi, pi-version.ts fills this in. Elsewhere the newest Pi is assumed. */
export const runningPi: { version?: string } = {};

/** Compares major, minor and patch numbers. A suffix such as `-rc.1` does not count. */
export function isOlderThan(version: string, other: string): boolean {
  const part = (text: string, at: number) => Number.parseInt(text.split(".")[at] ?? "0", 10);
  const differences = [0, 1, 2].map((at) => part(version, at) - part(other, at));
  return (differences.find(Boolean) ?? 0) < 0;
}

export function tooOld(version: string): string | undefined {
  if (!isOlderThan(version, OLDEST_PI)) return undefined;
  return `This harness needs Pi ${OLDEST_PI} or newer, and this is ${version}. Run \`pi update\`.`;
}
