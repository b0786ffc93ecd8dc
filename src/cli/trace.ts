import {
  type Counts,
  listRuns,
  noCounts,
  readNodes,
  readRequest,
  readTrace,
  type StoredRun,
} from "../runtime/team/run-record.ts";
import { UserError } from "../shared/errors.ts";
import { paint, print, printable, printJson } from "./report/style.ts";
import { drawTable } from "./report/table.ts";
import { requireRoot } from "./root.ts";

export function trace(
  wanted: string | undefined,
  { list, json }: { list?: boolean; json?: boolean },
): void {
  const runs = listRuns(requireRoot());
  if (list) {
    const summaries = runs
      .map(describe)
      .map(({ nodes: _nodes, verdicts: _verdicts, ...summary }) => summary);
    if (json) printJson({ version: 1, runs: summaries });
    else if (runs.length === 0) print("There are no runs in .harness/ yet.");
    else
      print(
        drawTable(
          ["Run", "Status", "Cost", "Request"],
          summaries.map((run) => [run.id, run.status, dollars(run.total.cost), run.request]),
        ),
      );
    return;
  }
  const run = describe(pick(runs, wanted));
  if (json) printJson({ version: 1, ...run });
  else print(runText(run));
}

function pick(runs: StoredRun[], wanted = ""): StoredRun {
  const id = wanted.replace(/^(.*\/)?\.harness\/|\/$/g, "");
  const matches = runs.filter((run) => run.id.includes(id));
  const run = matches.at(-1);
  if (!run)
    throw new UserError(
      id
        ? `There is no run ${id}. \`trace --list\` shows the runs.`
        : "There are no runs in .harness/ yet.",
    );
  if (id && matches.length > 1)
    throw new UserError(
      `${id} fits ${matches.length} runs. Give more of its id; \`trace --list\` shows them.`,
    );
  if (run.version > 1)
    throw new UserError(
      `.harness/${run.id}/run.json  is a newer format than this release reads: upgrade create-harness.`,
    );
  return run;
}

function describe({ id, kind, status, started, ended, folder }: StoredRun) {
  const nodes = readNodes(folder).map((one) => {
    const { node, agent, model, parent, llmCalls, toolCalls, denied, tokens, cost, ms, output } =
      one;
    return {
      ...{ node, agent, model, parent, llmCalls, toolCalls, denied, tokens, cost, ms, output },
      status: one.status === "running" && status !== "running" ? "cut off" : one.status,
    };
  });
  const total = noCounts();
  for (const node of nodes)
    for (const key of Object.keys(total) as (keyof Counts)[]) total[key] += node[key];
  const verdicts = readTrace(folder)
    .filter((event) => event.type === "verdict")
    .map(({ node, verdict, criteria, feedback }) => ({ node, verdict, criteria, feedback }));
  return { id, kind, status, started, ended, request: readRequest(folder), nodes, verdicts, total };
}

const dollars = (cost: number): string => `$${cost.toFixed(4)}`;
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

function runText({
  id,
  status,
  started,
  ended,
  request,
  nodes,
  verdicts,
  total,
}: ReturnType<typeof describe>): string {
  const nameOf = ({ node, parent }: (typeof nodes)[number]) => (parent ? `  ${node}` : node);
  const work = nodes.map((node) => {
    const verdict = verdicts.find((event) => event.node === node.node);
    const said = verdict ? `${verdict.verdict} ${verdict.feedback}` : node.output;
    return [
      nameOf(node),
      node.llmCalls,
      node.toolCalls,
      node.denied,
      node.status === "done" ? said : `(${node.status}) ${said}`,
    ];
  });
  const spending = nodes.map((node) => [
    nameOf(node),
    node.tokens,
    dollars(node.cost),
    seconds(node.ms),
    node.model,
  ]);
  const took = ended
    ? Date.parse(ended) - Date.parse(started)
    : Math.max(0, ...nodes.map((node) => node.ms));
  return [
    `${paint("bold", printable(id))}: ${status}\n${printable(request).slice(0, 200)}`,
    drawTable(
      ["Node", "LLM calls", "Tool calls", "Denied", "Output"],
      [...work, ["total", total.llmCalls, total.toolCalls, total.denied, ""]],
    ),
    drawTable(
      ["Node", "Tokens", "Cost", "Time", "Model"],
      [...spending, ["total", total.tokens, dollars(total.cost), seconds(took), ""]],
    ),
  ].join("\n\n");
}
