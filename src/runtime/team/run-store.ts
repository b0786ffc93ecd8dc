// Writes a run's folder, `.harness/<run_id>/`. Children at every depth add to the same one.
import fs from "node:fs";
import path from "node:path";
import { stampOf, storeFolder } from "../../shared/store.ts";
import { type RunInfo, readNodes, type Status, type TraceEvent } from "./run-record.ts";

export interface Run {
  id: string;
  folder: string;
}

export function startRun(root: string, kind: string, request: string): Run {
  const started = new Date().toISOString();
  const id = `${stampOf(started)}-${kind}-${crypto.randomUUID().slice(0, 6)}`;
  const run = { id, folder: path.join(storeFolder(root), id) };
  fs.mkdirSync(path.join(run.folder, "logs"), { recursive: true });
  fs.writeFileSync(path.join(run.folder, "request.md"), `${request}\n`);
  updateRun(run, { version: 1, id, kind, status: "running", pid: process.pid, started });
  return run;
}

/** Merges keys into `run.json`, by a rename so that a reader never finds half of it. */
export function updateRun(run: Run, changes: Partial<RunInfo> & Record<string, unknown>): void {
  const file = path.join(run.folder, "run.json");
  const before = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
  fs.writeFileSync(
    `${file}.${process.pid}`,
    `${JSON.stringify({ ...before, ...changes }, null, 2)}\n`,
  );
  fs.renameSync(`${file}.${process.pid}`, file);
}

const toLine = (record: object) =>
  `${JSON.stringify({ ...record, time: new Date().toISOString() })}\n`;

export const nodeFile = (run: Run, node: string, ending: string) =>
  path.join(run.folder, "logs", node + ending);

export function trace(run: Run, event: TraceEvent): void {
  fs.appendFileSync(path.join(run.folder, "trace.jsonl"), toLine({ version: 1, ...event }));
}

export function log(run: Run, node: string, event: object): void {
  fs.appendFileSync(nodeFile(run, node, ".jsonl"), toLine(event));
}

/** Takes the next free name, such as `worker-2`, by creating its log: other processes are taking names too. */
export function newNode(run: Run, agent: string): string {
  for (let number = 1; ; number++) {
    const node = `${agent.replace(/[^\w-]+/g, "-")}-${number}`;
    try {
      fs.writeFileSync(nodeFile(run, node, ".jsonl"), "", { flag: "wx" });
      return node;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

export function finishRun(run: Run, status: Status, result: string): void {
  const rows = readNodes(run.folder).map((node) => {
    const used = [
      node.llmCalls,
      node.toolCalls,
      node.denied,
      node.tokens,
      `$${node.cost.toFixed(4)}`,
    ];
    return `| ${[node.node, node.status, ...used, `${(node.ms / 1000).toFixed(1)} s`].join(" | ")} |`;
  });
  const head = [
    "| Node | Status | LLM calls | Tool calls | Denied | Tokens | Cost | Time |",
    `|${"---|".repeat(8)}`,
  ];
  const summary = [
    `# ${run.id}: ${status}`,
    "",
    ...(rows.length > 0 ? [...head, ...rows, ""] : []),
    result,
    "",
  ];
  fs.writeFileSync(path.join(run.folder, "run.summary.md"), summary.join("\n"));
  updateRun(run, { status, ended: new Date().toISOString() });
}
