// `npm run bench [name…]`: prints a Markdown table of ratios, each measured within this one run.
import os from "node:os";
import { audit } from "./audit.ts";
import { cost } from "./cost.ts";
import { done } from "./done.ts";
import { generate, scale, update } from "./generate.ts";
import { falseAlarms, guard, rivals } from "./guard.ts";
import { inPi, start } from "./in-pi.ts";
import { masks } from "./masks.ts";
import type { Row } from "./measure.ts";
import { team } from "./team.ts";
import { undo } from "./undo.ts";

const BENCHMARKS: Record<string, () => AsyncGenerator<Row>> = {
  generate,
  update,
  audit,
  scale,
  start,
  inPi,
  cost,
  guard,
  falseAlarms,
  rivals,
  masks,
  undo,
  done,
  team,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${os.type()}\n`);
console.log("| what | beside | ours / theirs | ratio | target |\n|---|---|---|---|---|");
for (const name of names) {
  const benchmark = BENCHMARKS[name];
  if (!benchmark) throw new Error(`${name} is not one of ${Object.keys(BENCHMARKS).join(", ")}.`);
  for await (const { what, beside, figures, ratio, target, met } of benchmark()) {
    console.log(
      `| ${what} | ${beside} | ${figures} | ${ratio} | ${target}${met ? "" : ", **missed**"} |`,
    );
  }
}
