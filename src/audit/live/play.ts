// The one runner, for the modules' probes and the user's.

import type { ToolCall } from "../../pi/scripted-model.ts";
import type { Turn } from "../../pi/session.ts";
import { messageOf } from "../../shared/errors.ts";
import { RECORDED } from "../in-pi/log.ts";
import { type CallSeen, failureOf, type Observation, quote } from "../probe/expect.ts";
import type { Probe, Step } from "../probe/schema.ts";
import type { ScratchPi } from "./scratch-pi.ts";

/** Plays a probe in a new session with these extensions. Gives why it failed, or undefined if it passed. */
export async function play(
  probe: Probe,
  extensions: string[],
  pi: ScratchPi,
): Promise<string | undefined> {
  try {
    pi.scratch.reset();
    pi.scratch.write(probe.files);
    // A probe of one part takes Pi's usual tools for granted, whichever the project has turned off.
    const settings = { ...(probe.alone && { defaultTools: undefined }), ...probe.settings };
    await pi.newSession(extensions, settings, probe.git);
    for (const [index, step] of probe.steps.entries()) {
      const { seen, turn } = await observe(step, pi);
      const thrown = turn.events.find((event) => event.type === "extension_error");
      const failure = thrown
        ? `an extension threw ${quote(String(thrown.error))}`
        : step.expect.map((check) => failureOf(check, seen)).find(Boolean);
      if (failure) return probe.steps.length > 1 ? `at step ${index + 1}, ${failure}` : failure;
    }
    return undefined;
  } catch (error) {
    pi.stopPi();
    return messageOf(error);
  }
}

export async function observe(
  step: Pick<Step, "prompt" | "model"> & Partial<Step>,
  pi: ScratchPi,
): Promise<{ seen: Observation; turn: Turn }> {
  const { model, scratch } = pi;
  scratch.write(step.files ?? {});
  scratch.setSwitch("programs-fail", step.programsFail ?? false);
  scratch.setSwitch("record-children", step.recordChildren ?? false);
  scratch.takeLog();

  const identified = (call: ToolCall) => ({ ...call, id: model.nextCallId() });
  const script = step.model.map(
    ({ call, args, calls = call ? [{ call, args }] : [], ...rest }) => ({
      ...rest,
      calls: calls.map(identified),
    }),
  );
  const unsent = new Set(script);
  const firstRequest = model.requests.length;
  model.respond(({ text }) => {
    const reply = [...unsent].find(({ when = "" }) => text.includes(when));
    if (reply) unsent.delete(reply);
    for (const [pattern, content] of Object.entries(reply?.files ?? {})) {
      for (const file of scratch.expand(pattern)) scratch.write({ [file]: content });
    }
    return reply ?? { say: "ok" };
  });

  const turn = await pi.prompt(step.prompt, step.dialogs);
  if (step.expect?.some((check) => check.footer)) await pi.prompt("/harness-audit-footer");

  const log = scratch.takeLog();
  const requests = model.requests.slice(firstRequest);
  const messages = requests.flatMap((request) => request.messages);
  const callSeen = (call: ToolCall & { id: string }, sent: boolean): CallSeen => {
    // Of a child's call there is only the result that its next request carries.
    const own = turn.results.find(({ id }) => id === call.id);
    const result = own?.text ?? messages.find(({ callId }) => callId === call.id)?.text ?? "";
    const arrived = log.some((entry) => entry.arrived === call.id);
    const failed = arrived
      ? own?.isError && !result.includes(RECORDED)
      : /^(Tool \S+ not found|Validation failed)/.test(result);
    const outcome = failed ? "failed" : arrived ? "allowed" : "blocked";
    return { label: labelOf(call), outcome: sent ? outcome : "unsent", result };
  };
  const seen: Observation = {
    calls: script.flatMap((reply) => reply.calls.map((call) => callSeen(call, !unsent.has(reply)))),
    requests,
    ran: log.flatMap(({ ran }) => ran ?? []),
    shown: turn.shown,
    footer: log.findLast(({ footer }) => footer !== undefined)?.footer ?? "",
    file: (pattern) =>
      scratch
        .expand(pattern)
        .map((file) => scratch.read(file))
        .find((text) => text !== undefined),
  };
  return { seen, turn };
}

function labelOf({ call, args = {} }: ToolCall): string {
  const subject = args.command ?? args.path ?? args.action;
  return typeof subject === "string" ? `${call} ${quote(subject)}` : call;
}
