// Runs child agents.
export { findAgent, roster } from "../team/agents.ts";
export { keepUnderCeiling } from "../team/ceiling.ts";
export { setUpChild } from "../team/in-child.ts";
export { runJob } from "../team/job.ts";
export { runChild } from "../team/runner.ts";
export { COMMANDS, complete, dispatch } from "../team/team.ts";
export { askGates } from "../team/veto.ts";
