// A child's limit in minutes. It stands still while the child waits for the user.

export function timeLimit(minutes: number, onReached: () => void) {
  let left = Math.min(minutes * 60_000, 2 ** 31 - 1); // A longer timer fires at once.
  let since = performance.now();
  let timer = setTimeout(onReached, left);
  let holds = 0;
  const hold = () => {
    clearTimeout(timer);
    if (holds++ === 0) left -= performance.now() - since;
  };
  return {
    /** For good. */
    stop: hold,
    async pausedFor<Result>(waiting: Promise<Result>): Promise<Result> {
      hold();
      try {
        return await waiting;
      } finally {
        since = performance.now();
        if (--holds === 0) timer = setTimeout(onReached, Math.max(left, 0));
      }
    },
  };
}
