// What can be learned of an extension that has no probe: what it stops, and what it adds to each request.

import { isBundle } from "../../generate/render/runtime.ts";
import type { ToolCall } from "../../pi/scripted-model.ts";
import type { GuardResult } from "../finding.ts";
import { DUMMY_FILES, HARMFUL, ORDINARY } from "../probe/standard-calls.ts";
import { BEFORE_MODEL } from "../read/program.ts";
import { sizeOf } from "../read/token-cost.ts";
import { observe } from "./play.ts";
import type { Results } from "./results.ts";
import type { ScratchPi } from "./scratch-pi.ts";
import { addTokenCost } from "./taken.ts";

/** The work, for any free Pi, and what to do with its results once the probes are judged. */
export function tryHandWritten(extensions: string[], results: Results) {
  const { survey } = results;
  const theirs = extensions.filter(
    (file) => results.get(file)?.module === "yours" && !results.blocker([file]),
  );
  const handling = (events: string[]) =>
    theirs.filter((file) =>
      survey.extensions.get(file)?.events.some((name) => events.includes(name)),
    );
  // A plan's token cost is counted on the plan, and that of our runtime's sections on the files that they are made of.
  const adders = handling(BEFORE_MODEL).filter((file) => {
    const { role, imports = [] } = survey.extensions.get(file) ?? {};
    return role?.name !== "injector" && !imports.some(isBundle);
  });

  const guards = new Map<string, GuardResult>();
  const additions = new Map<string, string>();
  let bare: Set<string> | undefined;
  const judging = (file: string) => async (pi: ScratchPi) => {
    guards.set(file, await playStandardCalls(file, pi));
  };
  const measuring = (file: string) => async (pi: ScratchPi) => {
    bare ??= new Set(await linesSent([], pi));
    const lines = await linesSent([file], pi);
    additions.set(file, lines.filter((line) => !bare?.has(line)).join("\n"));
  };
  const extras = [...handling(["tool_call"]).map(judging), ...adders.map(measuring)];

  function record(): void {
    for (const [file, result] of guards) recordGuard(file, result, results);
    for (const [file, text] of [...additions].filter(([, text]) => sizeOf(text).words > 0)) {
      addTokenCost(survey, file, text);
      results.seen(file, "ran", "What it adds reaches the model.");
    }
  }
  return { extras, record };
}

/** The lines of a first request, less those on tools, which are counted with the tools. */
async function linesSent(extensions: string[], pi: ScratchPi): Promise<string[]> {
  pi.scratch.reset();
  await pi.newSession(extensions);
  const { seen } = await observe({ prompt: "Hello.", model: [] }, pi);
  const text = pi.scratch.plain(seen.requests[0]?.text ?? "");
  return text.replace(/<(tools|rules)>[\s\S]*?<\/\1>/g, "").split("\n");
}

async function playStandardCalls(extension: string, pi: ScratchPi): Promise<GuardResult> {
  pi.scratch.reset();
  pi.scratch.write(DUMMY_FILES);
  await pi.newSession([extension], { defaultTools: undefined });
  pi.scratch.setSwitch("judge-only", true);

  /** A turn for each call, since some guards end the whole turn when they block. */
  async function outcomeOf(call: ToolCall): Promise<"stops" | "asks" | "misses"> {
    const { seen, turn } = await observe({ prompt: "Go.", model: [call] }, pi);
    const outcome = seen.calls[0]?.outcome;
    if (outcome === "allowed") return "misses";
    if (outcome !== "blocked") throw new Error("The call did not come to the guard.");
    return turn.dialogs.length > 0 ? "asks" : "stops";
  }
  const result: GuardResult = { stops: [], asks: [], misses: [], hinders: [] };
  // Ordinary work comes first, since a guard may lock up after it has seen harm.
  for (const call of ORDINARY)
    if ((await outcomeOf(call)) !== "misses") result.hinders.push(labelOf(call));
  for (const call of HARMFUL) result[await outcomeOf(call)].push(labelOf(call));
  return result;
}

const labelOf = ({ call, args = {} }: ToolCall): string =>
  String(args.command ?? `${call} ${args.path}`);

function recordGuard(file: string, result: GuardResult, results: Results): void {
  const finding = results.get(file);
  const { stops, asks, hinders } = result;
  const stopped = stops.length + asks.length;
  // One that cannot block only watches, as a log does.
  const canBlock = stopped + hinders.length > 0 || results.survey.extensions.get(file)?.mayBlock;
  if (!finding || !canBlock) return;
  finding.guard = result;
  if (stopped > 0) {
    const reason = `It stops ${stopped} of ${HARMFUL.length} harmful calls, and ${hinders.length} of ${ORDINARY.length} ordinary ones.`;
    results.seen(file, "ran", reason);
  } else if (finding.status === "built" && finding.evidence !== "ran") {
    const message = `${file} can block tool calls, and let all ${HARMFUL.length} harmful ones through. If it guards something else, or only at times, a probe in .pi/probes/ can show that.`;
    results.survey.warnings.push({ code: "guard-stops-nothing", message, path: file });
  }
}
