// What a run leaves in `.harness/<run_id>/`, and how to read it back. Nothing here needs Pi.

import fs from "node:fs";
import path from "node:path";
import { asRecord, parseRecord, valueAt } from "../../shared/narrow.ts";
import { isProcessAlive } from "../../shared/owner.ts";
import type { Verdict } from "./verdict.ts";

export type Status = "running" | "waiting" | "done" | "failed" | "cancelled";

/** `run.json`. A run that says "running" after its process has gone was cut off. */
export interface RunInfo {
  version: 1;
  id: string;
  kind: string;
  status: Status;
  pid: number;
  started: string;
  ended?: string;
}

/** A child's own use. Its children are nodes too, so nodes add up to the run's total. */
export interface Counts {
  llmCalls: number;
  toolCalls: number;
  denied: number;
  tokens: number;
  cost: number;
}

/** One child. `node` names its files in `logs/`; `parent` is the node that started it. */
interface NodeStart {
  node: string;
  agent: string;
  model: string;
  parent?: string;
}

export interface RunNode extends NodeStart, Counts {
  status: Status;
  ms: number;
  /** The start of its answer, or why it failed. */
  output: string;
}

/** A line of `trace.jsonl`, which also has `version` and `time`. */
export type TraceEvent =
  | ({ type: "start" } & NodeStart)
  | ({ type: "node" } & RunNode)
  | ({ type: "verdict"; node: string } & Verdict);

/** A line of a child's log: one of Pi's RPC events. Only the fields that are counted are named. */
export interface LogEvent {
  type: string;
  message?: unknown;
  result?: unknown;
  isError?: boolean;
  method?: string;
}

export const DIALOGS = ["select", "confirm", "input", "editor"];
const DENIAL = /^(Blocked by |Tool \S+ not found)/;

export const noCounts = (): Counts => ({
  llmCalls: 0,
  toolCalls: 0,
  denied: 0,
  tokens: 0,
  cost: 0,
});

export function count(counts: Counts, event: LogEvent): void {
  const { role, usage } = asRecord(event.message ?? event.result);
  if (event.type === "tool_execution_end") {
    counts.toolCalls++;
    if (event.isError && DENIAL.test(String(valueAt(event.result, ["content", 0, "text"]))))
      counts.denied++;
  } else if (event.type === "extension_ui_request" && DIALOGS.includes(event.method ?? "")) {
    counts.denied++;
  } else if (
    usage &&
    (event.type === "compaction_end" || (event.type === "message_end" && role === "assistant"))
  ) {
    counts.llmCalls++;
    counts.tokens += Number(valueAt(usage, ["totalTokens"]));
    counts.cost += Number(valueAt(usage, ["cost", "total"]));
  }
}

/** Passes over a line that a crash left half written. */
export function readLines<Line>(file: string): Line[] {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
  return lines.map(parseRecord).filter((line) => Object.keys(line).length > 0) as Line[];
}

export const readTrace = (folder: string) =>
  readLines<TraceEvent & { time: string }>(path.join(folder, "trace.jsonl"));

export const readRequest = (folder: string): string =>
  fs.readFileSync(path.join(folder, "request.md"), "utf8").trim();

/** What a module keeps in `run.json` is here too, under its own key. */
export interface StoredRun extends Omit<RunInfo, "status">, Record<string, unknown> {
  folder: string;
  status: Status | "cut off";
}

/** A project's runs, oldest first. */
export function listRuns(root: string): StoredRun[] {
  const store = path.join(root, ".harness");
  const runs = (fs.existsSync(store) ? fs.readdirSync(store) : []).flatMap((id): StoredRun[] => {
    try {
      const info: RunInfo = JSON.parse(fs.readFileSync(path.join(store, id, "run.json"), "utf8"));
      const status =
        info.status === "running" && !isProcessAlive(info.pid) ? "cut off" : info.status;
      return [{ ...info, id, folder: path.join(store, id), status, started: String(info.started) }];
    } catch {
      return []; // Not a run: the store holds backups and handoffs too.
    }
  });
  return runs.sort((a, b) => a.started.localeCompare(b.started));
}

/** A run's children in the order that they started. One that never ended is counted from its log. */
export function readNodes(folder: string): RunNode[] {
  const trace = readTrace(folder);
  const ended = new Map(
    trace.filter((event) => event.type === "node").map((event) => [event.node, event]),
  );
  return trace
    .filter((event) => event.type === "start")
    .map(({ node, agent, model, parent, time }): RunNode => {
      const end = ended.get(node);
      if (end) return end;
      const log = readLines<LogEvent & { time: string }>(
        path.join(folder, "logs", `${node}.jsonl`),
      );
      const counts = noCounts();
      for (const event of log) count(counts, event);
      const ms = Date.parse(log.at(-1)?.time ?? time) - Date.parse(time);
      return { node, agent, model, parent, ...counts, status: "running", ms, output: "" };
    });
}
