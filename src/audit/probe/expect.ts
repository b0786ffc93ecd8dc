import type { ModelRequest } from "../../pi/scripted-model.ts";
import { withLf } from "../../shared/input/text.ts";
import type { Check } from "./schema.ts";

export interface CallSeen {
  /** Such as `bash "rm stash.db"`. */
  label: string;
  /** "unsent": nothing asked the model, so it never made the call. "failed": the tool is absent, or it threw. */
  outcome: "allowed" | "blocked" | "failed" | "unsent";
  result: string;
}

/** All that one step of a probe brought about. */
export interface Observation {
  calls: CallSeen[];
  requests: ModelRequest[];
  ran: string[];
  shown: string;
  footer: string;
  /** The text of the first file in the copy that fits a pattern. */
  file(pattern: string): string | undefined;
}

/** Short, since the text may be a whole file. */
export function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return `"${line.length > 70 ? `${line.slice(0, 70)}…` : line}"`;
}

const count = (text: string, part: string): number => withLf(text).split(withLf(part)).length - 1;

/** Why a check fails, as a clause. Undefined if it holds. */
export function failureOf(check: Check, seen: Observation): string | undefined {
  if (check.call !== undefined) return callFailure(check, seen.calls[check.call - 1]);
  if (check.request !== undefined) return requestFailure(check, check.request, seen.requests);
  if (check.file !== undefined) {
    const text = seen.file(check.file);
    return text === undefined
      ? `${check.file} was not written`
      : textFailure(check, check.file, text);
  }
  const unrun = check.ran?.find((text) => !seen.ran.some((command) => count(command, text)));
  if (unrun !== undefined) return `no command with ${quote(unrun)} was run`;
  const unshown = check.shown?.find((text) => !count(seen.shown, text));
  const instead = seen.shown.trim() ? `only ${quote(seen.shown)}` : "nor anything else";
  if (unshown !== undefined) return `the user was not shown ${quote(unshown)}, ${instead}`;
  return textFailure({ has: check.footer }, "the footer", seen.footer);
}

function textFailure(
  { has = [], lacks = [], once = [] }: Check,
  subject: string,
  text: string,
): string | undefined {
  const absent = [...has, ...once].find((part) => count(text, part) === 0);
  if (absent !== undefined) return `${subject} does not hold ${quote(absent)}`;
  const present = lacks.find((part) => count(text, part) > 0);
  if (present !== undefined) return `${subject} holds ${quote(present)}`;
  const repeated = once.find((part) => count(text, part) > 1);
  return repeated && `${subject} holds ${quote(repeated)} ${count(text, repeated)} times`;
}

function callFailure(check: Check, call: CallSeen | undefined): string | undefined {
  if (!call) return `the step has no call ${check.call}`;
  const { label, outcome, result } = call;
  if (outcome === "unsent") return `the model was never asked, so it could not call ${label}`;
  if (!check.is || check.is === outcome)
    return textFailure(check, `the result of ${label}`, result);
  if (check.is === "blocked") return `${label} was let through`;
  return `${label} ${outcome === "failed" ? outcome : "was blocked"} with ${quote(result)}`;
}

function requestFailure(
  check: Check,
  number: number,
  requests: ModelRequest[],
): string | undefined {
  const subject =
    number === -1 ? "the last request to the model" : `request ${number} to the model`;
  const request = number === 0 ? undefined : requests.at(number > 0 ? number - 1 : number);
  if (!request)
    return requests.length === 0 ? "the model was never asked" : `there was no ${subject}`;
  if (check.model && request.model !== check.model)
    return `${subject} went to ${request.model}, not ${check.model}`;
  const absent = check.tools?.find((tool) => !request.tools.includes(tool));
  if (absent) return `${subject} does not offer the tool ${absent}`;
  const present = check.withoutTools?.find((tool) => request.tools.includes(tool));
  return present
    ? `${subject} offers the tool ${present}`
    : textFailure(check, subject, request.text);
}
