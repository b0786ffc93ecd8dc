// Another agent, such as a child, may be saving to the same file. Only one can create the lock beside it.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const STALE_LOCK_MS = 10_000;

export async function withLock<Result>(file: string, work: () => Result): Promise<Result> {
  const lock = `${file}.lock`;
  while (!fs.mkdirSync(lock, { recursive: true })) {
    const since = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (since && Date.now() - since > STALE_LOCK_MS)
      fs.rmSync(lock, { recursive: true, force: true });
    await sleep(20);
  }
  try {
    return work();
  } finally {
    fs.rmSync(lock, { recursive: true, force: true });
  }
}
