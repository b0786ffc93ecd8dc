// The last few things that each child of the latest runs did, read from their logs.
import fs from "node:fs";
import path from "node:path";
import type { Message } from "@earendil-works/pi-ai";
import { parseRecord } from "../../shared/narrow.ts";
import { describeCall, oneLine, textOf } from "../../shared/text.ts";
import { listRuns, readTrace } from "../team/run-record.ts";

const TAIL_BYTES = 64_000;
const TAIL_LINES = 4;

type LogLine = { message?: Message; result?: { content: unknown } };

export function tailAgents(root: string): string {
  const runs = listRuns(root);
  const running = runs.filter(({ status }) => status === "running");
  const parts = (running.length > 0 ? running : runs.slice(-1)).flatMap(
    ({ id, status, folder }) => {
      const trace = readTrace(folder);
      const ends = trace.filter((event) => event.type === "node");
      const nodes = trace
        .filter((event) => event.type === "start")
        .map(({ node }) => {
          const heading = `${node} (${ends.find((end) => end.node === node)?.status ?? status})`;
          return [heading, ...tail(path.join(folder, "logs", `${node}.jsonl`))].join("\n  ");
        });
      return [`${id}: ${status}`, ...nodes];
    },
  );
  return parts.join("\n\n") || "No child agent has run yet.";
}

/** Only the end of the file is read, since this is done twice a second. */
function tail(file: string): string[] {
  const descriptor = fs.openSync(file, "r");
  const buffer = Buffer.alloc(TAIL_BYTES);
  const size = fs.readSync(descriptor, buffer, {
    position: Math.max(0, fs.fstatSync(descriptor).size - TAIL_BYTES),
  });
  fs.closeSync(descriptor);
  const lines = buffer.toString("utf8", 0, size).split("\n").flatMap(describe);
  return lines
    .filter(Boolean)
    .slice(-TAIL_LINES)
    .map((line) => oneLine(line, 72));
}

/** The first line is cut and the last may be half written, so those say nothing. */
function describe(line: string): string[] {
  const { message, result } = parseRecord(line) as LogLine;
  if (result) return [`→ ${textOf(result.content)}`];
  if (message?.role !== "assistant") return [];
  const calls = message.content.filter((part) => part.type === "toolCall");
  return [textOf(message.content), ...calls.map(describeCall)];
}
