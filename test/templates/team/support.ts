import fs from "node:fs";
import { readNodes, readTrace } from "../../../src/runtime/team/run-record.ts";
import { ROUTING } from "../../support/pi.ts";
import { harness } from "../../support/project.ts";

export const team = (answers = {}, files = {}) =>
  harness(
    {
      modules: ["conventions", "routing", "team", "verifier", "chain"],
      routing: ROUTING,
      leads: [{ name: "code" }, { name: "tests" }, { name: "docs" }],
      ...answers,
    },
    files,
  );

export const persona = (frontmatter, body = "Do as asked.") =>
  `---\n${frontmatter}\n---\n${body}\n`;

export const dispatch = (task, agent = undefined) => ({ call: "dispatch", args: { task, agent } });

export const bash = (command) => ({ call: "bash", args: { command } });

export const taskOf = (request) => request.messages[0].text;

export const resultsIn = (request) =>
  request.messages.filter(({ role }) => role === "tool").map(({ text }) => text);

export const verdict = (word, pass = word === "PASS") =>
  JSON.stringify({
    verdict: word,
    criteria: [{ claim: "rows exist", pass, evidence: pass ? "3 rows" : "0 rows" }],
    feedback: pass ? "" : "Commit the insert.",
  });

/** The project's runs, oldest first. */
export function runs(app) {
  const ids = app.exists(".harness")
    ? fs.readdirSync(app.at(".harness")).filter((id) => id !== ".gitignore")
    : [];
  return ids
    .map((id) => {
      const folder = app.at(`.harness/${id}`);
      const info = JSON.parse(app.read(`${folder}/run.json`));
      return { ...info, folder, nodes: readNodes(folder), trace: readTrace(folder) };
    })
    .sort((a, b) => a.started.localeCompare(b.started));
}

export function isAlive(pid) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

/** An extension whose `/in <folder>` runs a worker there, as in a worktree. */
export const IN_FOLDER = `
import { findAgent, runChild, runJob } from "../lib/harness-team.ts";
export default (pi) => pi.registerCommand("in", {
  handler: (cwd, ctx) => runJob(pi, ctx, { kind: "in", request: cwd }, (job) => runChild(job, findAgent(job.root, "worker"), "in", { cwd })),
});`;
