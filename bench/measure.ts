import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { inPackage } from "../src/shared/package.ts";

/** One line of the benchmark's table. */
export interface Row {
  what: string;
  beside: string;
  /** The two figures, with their unit. */
  figures: string;
  ratio: string;
  target: string;
  met: boolean;
}

export interface Sample {
  ms: number;
  /** The peak resident memory of the largest process. */
  megabytes?: number;
}

export type Subject = () => Promise<Sample>;

export const HARNESS = inPackage("bin/harness.js");

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/** Runs a command to its end under GNU time. Any exit code but 0 fails the benchmark. */
export async function timed(
  command: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<Sample> {
  const report = path.join(env.HOME ?? cwd, "peak-memory");
  const started = performance.now();
  const child = spawn("time", ["-f", "%M", "-o", report, ...command], {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const errors = child.stderr.toArray();
  const [code] = await once(child, "exit");
  const ms = performance.now() - started;
  if (code !== 0)
    throw new Error(`${command.join(" ")} exited ${code}: ${(await errors).join("")}`);
  return { ms, megabytes: Number(readFileSync(report, "utf8")) / 1024 };
}

export interface Comparison {
  what: string;
  beside: string;
  ours: Subject;
  theirs: Subject;
  runs: number;
  /** The most that ours may take, as a multiple of theirs. Below 1, it is shown as a speed-up. */
  most: number;
}

/** Medians of runs that take turns, after one of each to warm the caches, so that both meet the same machine. */
export async function compare({
  what,
  beside,
  ours,
  theirs,
  runs,
  most,
}: Comparison): Promise<Row> {
  const pairs: [Sample, Sample][] = [];
  for (let run = 0; run <= runs; run++) pairs.push([await ours(), await theirs()]);
  const summary = (side: 0 | 1) => {
    const samples = pairs.slice(1).map((pair) => pair[side]);
    const ms = median(samples.map((sample) => sample.ms));
    const peak = Math.max(...samples.map((sample) => sample.megabytes ?? 0));
    return {
      ms,
      text: `${ms >= 10 ? ms.toFixed(0) : ms.toPrecision(2)} ms${peak ? `, ${peak.toFixed(0)} MB` : ""}`,
    };
  };
  const [mine, other] = [summary(0), summary(1)];
  const ratio = mine.ms / other.ms;
  return {
    what,
    beside,
    figures: `${mine.text} / ${other.text}`,
    ratio: most < 1 ? `${(1 / ratio).toFixed(1)}× faster` : `${ratio.toFixed(2)}×`,
    target: most < 1 ? `≥ ${+(1 / most).toFixed(1)}× faster` : `≤ ${most}×`,
    met: ratio <= most,
  };
}
