import { expect, test, vi } from "vitest";
import { startPi } from "../../support/pi.ts";
import { bash, dispatch, resultsIn, runs, taskOf, team } from "./support.ts";

async function capped(most, options = {}) {
  const app = team();
  app.edit(".pi/extensions/dispatch.ts", "MAX_CONCURRENT = 8", `MAX_CONCURRENT = ${most}`);
  return { app, ...(await startPi(app, options)) };
}

/** The most workers that ran at once. Children at every depth write to one trace, in the order of events. */
function mostAtOnce({ trace }) {
  let running = 0;
  const counts = trace
    .filter(({ agent }) => agent === "worker")
    .map(({ type }) => (running += type === "start" ? 1 : -1));
  return Math.max(...counts);
}

test.each([1, 2])("two leads with two workers each have %i at work at once", async (most) => {
  const { app, pi, model } = await capped(most);
  const working = () => model.requests.filter((request) => taskOf(request) === "work").length;
  model.respond(async (request) => {
    if (taskOf(request) === "work")
      await vi.waitUntil(() => working() >= most, { timeout: 60_000 });
    else if (!resultsIn(request).length) return { calls: [dispatch("work"), dispatch("work")] };
    return { say: "ok" };
  });
  await pi.prompt("/lead code,tests job");
  const [run] = runs(app);
  expect(run.nodes.map(({ status }) => status)).toEqual(Array(6).fill("done"));
  expect(mostAtOnce(run)).toBe(most);
});

test("a killed lead frees its workers' slots, and a waiting lead holds none", async () => {
  const { app, pi, model } = await capped(2, { ownProcess: true });
  const asked = (task) => model.requests.filter((request) => taskOf(request) === task).length;
  model.respond(async (request) => {
    const task = taskOf(request);
    if (resultsIn(request).length) return { say: "ok" };
    if (task.startsWith("send ")) return { calls: Array(3).fill(dispatch(task.slice(5))) };
    // No worker goes on until two run side by side.
    await vi.waitUntil(() => asked(task) >= 2, { timeout: 60_000 });
    return task === "stuck" ? bash("ps -o ppid= -p $PPID >> lead; sleep 100") : { say: "ok" };
  });
  const first = pi.prompt("/lead code send stuck");
  const leadPid = () => app.exists("lead") && Number.parseInt(app.read("lead"), 10);
  process.kill(await vi.waitUntil(leadPid, { timeout: 60_000 }), "SIGKILL");
  await first;
  await pi.prompt("/lead code send quick");

  const [killed, next] = runs(app);
  expect([killed.status, asked("stuck")]).toEqual(["failed", 2]);
  expect(next.nodes.map(({ status }) => status)).toEqual(Array(4).fill("done"));
  expect(mostAtOnce(next)).toBe(2);
});
