import { harness } from "../support/project.ts";

/** Each run adds a line to runs.log, in the project: what a check writes must not set off another run. */
export const TEST = `echo "run $HARNESS_CHILD" >> runs.log; test ! -e broken || { cat broken; exit 3; }`;

export const checked = (answers = {}, files = {}) =>
  harness(
    { modules: ["tools"], commands: { test: TEST }, done: { checks: ["test"] }, ...answers },
    files,
  );

export const runsIn = (app) =>
  app.exists("runs.log") ? app.read("runs.log").split("\n").length - 1 : 0;

export const statuses = ({ events }) =>
  events.filter(({ statusKey }) => statusKey === "done").map(({ statusText }) => statusText);
