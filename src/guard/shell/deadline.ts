// The time limit of one decision. Our own loops check it as they go.
// Only `node:vm` can interrupt a regular expression, and it starts a thread, so it is kept for what may need it.
import { createContext, Script } from "node:vm";
import { attempt, withDiskCache } from "../../shared/disk.ts";

const DEADLINE_MS = 2000;
/** Following the project's scripts leaves this much, to judge what was seen of them. */
const LEFT_BY_SCRIPTS_MS = 1000;
const TAKES_TOO_LONG = "it takes too long to check";
/** On a text up to this long, the parser and our own regular expressions are quick whatever it holds. */
export const SHORT_TEXT = 1000;
/** A repeated group, or three places at which a glob or a regular expression has a choice. */
const MANY_CHOICES = /\)[*+{]|(?:[*+?{|][^*+?{|]*){3}/;

const context = createContext({});
const script = new Script("work()");

const clock = { callEnds: Number.POSITIVE_INFINITY, isInterruptible: false, spared: 0 };
const timeLeft = (): number => clock.callEnds - clock.spared - performance.now();

/** Runs work that only looks at the disk. If it throws or takes too long, says why. */
export function withDeadline(work: () => void): string | undefined {
  Object.assign(clock, { callEnds: performance.now() + DEADLINE_MS, spared: 0 });
  try {
    withDiskCache(work);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TAKES_TOO_LONG;
    return error instanceof RangeError ? "it is nested too deeply to follow" : message;
  }
}

export function checkDeadline(): void {
  if (timeLeft() <= 0) throw new Error(TAKES_TOO_LONG);
}

/** Follows a project's script for as long as there is time. Neither a failure nor the end of that time is an error. */
export function asFarAsPossible(work: () => void): void {
  const { spared } = clock;
  clock.spared = LEFT_BY_SCRIPTS_MS;
  attempt(work);
  clock.spared = spared;
}

/** Whether a word is long, or could take long as a pattern. */
export const mayBeSlow = (word: string): boolean =>
  word.length > SHORT_TEXT || MANY_CHOICES.test(word);

/** With `isNeeded`, the work is interrupted at the deadline. */
export function interruptible<T>(isNeeded: boolean, work: () => T): T {
  if (!isNeeded || clock.isInterruptible) return work();
  checkDeadline();
  const before = { ...clock };
  clock.isInterruptible = true;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: Math.ceil(Math.max(timeLeft(), 1)) });
  } finally {
    Object.assign(clock, before);
  }
}
