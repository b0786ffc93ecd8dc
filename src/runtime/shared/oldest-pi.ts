// The oldest Pi that this harness runs on. Nothing here needs Pi, so `audit` says the same.
export const OLDEST_PI = "1.6.0";

export function tooOld(version: string): string | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const [neededMajor = 0, neededMinor = 0] = OLDEST_PI.split(".").map(Number);
  if (major > neededMajor || (major === neededMajor && minor >= neededMinor)) return undefined;
  return `This harness needs Pi ${OLDEST_PI} or newer, and this is ${version}. Run \`pi update\`.`;
}
