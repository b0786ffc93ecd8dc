/** Gives a function that runs each piece of work once the one before it has ended, whether that failed or not. */
export function serialQueue(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let queue: Promise<unknown> = Promise.resolve();
  return (work) => {
    const working = queue.then(work);
    queue = working.catch(() => {});
    return working;
  };
}
