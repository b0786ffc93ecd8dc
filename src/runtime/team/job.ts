// A job is one piece of delegated work: a run to record it, a signal to cancel it, and its children's progress.
import path from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { truncateToWidth } from "@earendil-works/pi-tui";
import { cancellable, show } from "../shared/command.ts";
import { assignment, projectRoot } from "../shared/lineage.ts";
import { finishRun, type Run, startRun } from "./run-store.ts";

export interface Job {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  root: string;
  run: Run;
  signal?: AbortSignal;
  /** Sets what a child is doing now. Without `text`, the child has ended. */
  progress(node: string, text?: string): void;
}

export interface Outcome {
  ok: boolean;
  text: string;
  /** The job has stopped for the user, and can be taken up again. */
  status?: "waiting";
}

export interface JobOptions {
  /** One word, for the run's id. */
  kind: string;
  request: string;
  /** A run to go on with. Absent: a new one, or in a child its parent's. */
  run?: Run;
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

export async function runJob<Result extends Outcome>(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  { kind, request, signal, onProgress, ...options }: JobOptions,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const root = projectRoot(ctx.cwd);
  const run = options.run ?? assignment?.run ?? startRun(root, kind, request);
  const statusLines = new Map<string, string>();
  const progress = (node: string, text?: string) => {
    if (text) statusLines.set(node, text);
    else statusLines.delete(node);
    onProgress?.([...statusLines.values()].join("\n"));
  };
  const finish = ({ ok, text, status }: Outcome) => {
    if (run === assignment?.run) return; // The Pi that started a run ends it.
    const failure = signal?.aborted ? "cancelled" : "failed";
    finishRun(run, status ?? (ok ? "done" : failure), text);
  };
  pi.events.emit("harness:job", {});
  try {
    const result = await work({ pi, ctx, root, run, signal, progress });
    finish(result);
    return result;
  } catch (error) {
    finish({ ok: false, text: String(error) });
    throw error;
  } finally {
    if (statusLines.size > 0) onProgress?.("");
  }
}

/** A job for a slash command: progress above the editor, Escape to cancel, and the outcome in the transcript. */
export function runCommandJob<Result extends Outcome>(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  options: Pick<JobOptions, "kind" | "request" | "run">,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const widget = `progress-${crypto.randomUUID()}`;
  const onProgress = (text: string) => {
    const width = (process.stdout.columns ?? 80) - 2;
    ctx.ui.setWidget(
      widget,
      text ? text.split("\n").map((line) => truncateToWidth(line, width)) : undefined,
    );
  };
  return cancellable(pi, ctx, `/${options.kind}`, (signal) =>
    runJob(pi, ctx, { ...options, signal, onProgress }, async (job) => {
      const result = await work(job);
      const { id, folder } = job.run;
      const record = folder === path.join(job.root, ".harness", id) ? `.harness/${id}` : folder;
      show(pi, ctx, options.kind, `${result.text}\n\nRecord: ${record}/`);
      if (!result.ok && !ctx.hasUI) process.exitCode = 1;
      return result;
    }),
  );
}
