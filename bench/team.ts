import { setTimeout as sleep } from "node:timers/promises";
import { compare, type Row } from "./measure.ts";
import { stash } from "./projects.ts";

const THINKING_MS = 3000;

export async function* team(): AsyncGenerator<Row> {
  const { model, startPi } = await stash();
  const pi = startPi(["--no-session"]);
  await pi.prompt("/tilldone off");
  const call = { call: "dispatch", args: { task: "Work." } };
  const dispatching = (turns: (typeof call)[][]) => async () => {
    const replies = turns.map((calls) => ({ calls }));
    model.respond((request) =>
      request.model === "acme/small"
        ? sleep(THINKING_MS, { say: "Done." })
        : (replies.shift() ?? { say: "Done." }),
    );
    const started = performance.now();
    const { results } = await pi.prompt("Go.");
    if (results.filter((result) => !result.isError).length !== 8)
      throw new Error(`Not every worker answered: ${results[0]?.text}`);
    return { ms: performance.now() - started };
  };
  yield await compare({
    what: `8 workers at once, with a model that takes ${THINKING_MS / 1000} s`,
    beside: "8 in a row",
    ours: dispatching([Array(8).fill(call)]),
    theirs: dispatching(Array(8).fill([call])),
    runs: 1,
    most: 0.5,
  });
  await pi.close();
  model.close();
}
