// The guard gives a decision two seconds. These spare a test the wait, until it ends.
import { Script } from "node:vm";
import { onTestFinished, vi } from "vitest";

const FASTER = 20;

/** What the guard interrupts, such as a regular expression, is interrupted sooner. */
export function shortenWatchdog() {
  const { runInContext } = Script.prototype;
  vi.spyOn(Script.prototype, "runInContext").mockImplementation(function (context, options) {
    const timeout = options?.timeout && Math.ceil(options.timeout / FASTER);
    return runInContext.call(this, context, { ...options, timeout });
  });
}

/** Also, the clock that the guard's own loops read runs faster. */
export function hurryDeadlines() {
  shortenWatchdog();
  const now = performance.now.bind(performance);
  const start = now();
  // A spy would record each of very many calls.
  performance.now = () => start + (now() - start) * FASTER;
  onTestFinished(() => void delete performance.now);
}
