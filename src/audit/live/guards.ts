// What a project's hand-written guards stop: each alone, and all of its guards together.

import type { ToolCall } from "../../pi/scripted-model.ts";
import { type GuardResult, stoppedBy } from "../finding.ts";
import { DUMMY_FILES, HARMFUL, ORDINARY } from "../probe/standard-calls.ts";
import { observe } from "./play.ts";
import type { Results } from "./results.ts";
import type { ScratchPi } from "./scratch-pi.ts";

/** A guard whose code mentions one of these is meant to stop some of the standard calls. */
const MEANS_TO = /\brm( |\\s)|\.env\b(?<!process\.env)|\bsudo\b|--hard|--force/;

/** The work, for any free Pi, and what to do with its results once the probes are judged. */
export function tryGuards(loaded: string[], theirs: string[], results: Results) {
  const { survey } = results;
  const factsOf = (file: string) => survey.extensions.get(file);
  const alone = new Map<string, GuardResult>();
  const extras = theirs
    .filter((file) => factsOf(file)?.events.includes("tool_call"))
    .map((file) => async (pi: ScratchPi) => {
      alone.set(file, await playStandardCalls([file], pi));
    });

  async function record(pi: ScratchPi): Promise<void> {
    // One that cannot block only watches, as a log does.
    const guards = [...alone].filter(
      ([file, result]) => stoppedBy(result) + result.hinders.length > 0 || factsOf(file)?.mayBlock,
    );
    for (const [file, result] of guards) {
      Object.assign(results.get(file) ?? {}, { guard: result });
      const reason = `It stops ${stoppedBy(result)} of ${HARMFUL.length} harmful calls, and ${result.hinders.length} of ${ORDINARY.length} ordinary ones.`;
      if (stoppedBy(result) > 0) results.seen(file, "ran", reason);
    }
    // A gate that blocks ordinary calls too, such as a task gate, would seem to stop every harmful one.
    const isGate = (file: string) => (alone.get(file)?.hinders.length ?? 0) >= ORDINARY.length - 1;
    const all = loaded.filter(
      (file) => (alone.has(file) && !isGate(file)) || results.get(file)?.module === "guard",
    );
    const always = all.filter((file) => factsOf(file)?.loadedBy !== "flag");
    const isGuard = (file: string) => !alone.has(file) || !!results.get(file)?.guard;
    const together = always.some(isGuard) ? always : all;
    if (!guards.some(([file]) => together.includes(file))) return;

    const [only = "", second] = together;
    const verdict = (!second && alone.get(only)) || (await playStandardCalls(together, pi));
    survey.guards = { ...verdict, files: together.filter(isGuard) };
    for (const [file] of guards.filter(([, result]) => stoppedBy(result) === 0)) {
      const code = results
        .withImports(file)
        .map((part) => survey.texts.get(part))
        .join();
      const finding = results.get(file);
      if (finding?.status !== "built" || finding.evidence === "ran") continue;
      if (stoppedBy(verdict) > 0 && !MEANS_TO.test(code)) continue;
      const message = `${file} can block tool calls, and let all ${HARMFUL.length} harmful ones through. If it guards something else, or only at times, a probe in .pi/probes/ can show that.`;
      survey.warnings.push({ code: "guard-stops-nothing", message, path: file });
    }
  }
  return { extras, record };
}

async function playStandardCalls(extensions: string[], pi: ScratchPi): Promise<GuardResult> {
  pi.scratch.reset();
  pi.scratch.write(DUMMY_FILES);
  await pi.newSession(extensions, { defaultTools: undefined });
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
