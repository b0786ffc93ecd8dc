// /pge <feature>: a planner writes PLAN.md, you approve it, a generator builds it, and a fresh evaluator judges it.
// Reads the three personas from .pi/agents/. Nothing is committed. Delete this file to turn it off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { once, reportingErrors } from "../lib/harness-shared.ts";

/** How often the generator may try again after a FAIL, unless --max-revisions says otherwise. */
const MAX_REVISIONS = 2;

const loop = once(() => import("../lib/harness-pge.ts"));

export default async function (pi: ExtensionAPI) {
  if (process.env.HARNESS_PGE) (await loop()).restrictChild(pi, process.env.HARNESS_PGE);

  pi.registerCommand("pge", {
    description:
      "Plan, build and evaluate: [--yes] [--no-evaluator] [--max-revisions N] <feature>, or --resume [run]",
    handler: reportingErrors(async (args, ctx) => (await loop()).pge(pi, ctx, args, MAX_REVISIONS)),
  });
}
