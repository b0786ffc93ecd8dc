import { expect, onTestFinished, test, vi } from "vitest";
import { timeLimit } from "../../../src/runtime/team/time-limit.ts";

function started() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const onReached = vi.fn();
  const clock = timeLimit(1, onReached);
  const waitFor = (seconds) =>
    clock.pausedFor(new Promise((end) => setTimeout(end, seconds * 1000)));
  return {
    clock,
    onReached,
    waitFor,
    pass: (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000),
  };
}

test("waits for the user, also two at once, do not count towards a child's minutes", async () => {
  const { onReached, waitFor, pass } = started();
  await pass(40);
  waitFor(100);
  waitFor(500);
  await pass(519);
  expect(onReached).not.toHaveBeenCalled();
  await pass(2);
  expect(onReached).toHaveBeenCalledOnce();
});

test("an answer that comes after the child has ended starts no timer", async () => {
  const { clock, waitFor, pass } = started();
  waitFor(10);
  clock.stop();
  await pass(11);
  expect(vi.getTimerCount()).toBe(0);
});
