// Reads whether a chain's step says that it failed. Nothing here needs Pi or the disk.
import { jsonIn } from "./verdict.ts";

export const HOW_TO_FAIL = `You are a step of a chain. If you could not do your task, make FAIL the first line of your last message and say why below it: that stops the chain. Tests that you were asked to find or report as failing are no such case.`;

const FAIL_MARK = /^(FAIL(ED)?\b(?![-']\w)|Fail(ed)?($|[.!:]| [-–—]))/;
/** A test runner names a test or a file next. After a colon, such a name may also begin a reason. */
const RUNNER_LINE =
  /^\w+(\s+(\S*(\w[_/.:]+\w|[a-z][A-Z]))|:\s+\S*(\w[_/.:]+\w|[a-z][A-Z])\S*( \(.*\))?$)/;
/** "Failed: 0" counts tests. */
const TALLY = /^\w+:? (\d+|none)\.?$/i;
/** An answer may open with the word as code. */
const MARK_AS_CODE = /^\s*(`+)(\w*\n)?FAIL\s*\1/;
const FAIL_LABEL = /^(final )?(verdict|status|result|outcome): fail(ed)?($|[.!,:]| [-–—(])/i;

const GAVE_UP =
  /(^|[.!,;:] |\b(so|and|but) )(I('ve|'m|'ll| have| am| had to| have to| must)? (gave|give|given|giving) up|^(gave|giving) up)\b(?<rest>[^.!]*)/i;
/** "I gave up on the regex and wrote a parser" is a report of work done. */
const WENT_ON = /\b(instead|in favou?r|and (?!stop|revert|left)\w+|so I (?!stop|revert|left))/i;
const COULD_NOT =
  /(^|[.!,;:] )I( could not| couldn't| cannot| can't| (was|am) (unable|not able) to| failed to) (complete|finish|do) (it|this|(the|this|my|your) (task|step|request|job|work))($|[.!,:;]| because| as | since| without)/i;

/** Only its first and last line count, outside code and quotes. In between it may tell of any failure. */
export function saysItFailed(answer: string): boolean {
  if (/^\s*(```\w*\s*)?\{/.test(answer) && jsonIn(answer).verdict === "FAIL") return true;
  if (MARK_AS_CODE.test(answer)) return true;
  const lines = answer
    .replace(/^[ \t]*(```|~~~)[\s\S]*?^[ \t]*\1/gm, "(code)")
    .split("\n")
    .filter((line) => line.trim());
  return [lines[0], lines.at(-1)].some((line = "") => {
    if (/^(\s*>| {4}|\t)/.test(line)) return false;
    const words = line
      .replace(/"[^"]*"|“[^”]*”|`[^`]*`/g, "(quote)")
      .replace(/^[^\p{L}\p{N}(-]+|\*+/gu, "")
      .replaceAll("’", "'")
      .trim();
    const rest = GAVE_UP.exec(words)?.groups?.rest;
    if (rest !== undefined && !WENT_ON.test(rest)) return true;
    const isMark = FAIL_MARK.test(words) && !RUNNER_LINE.test(words) && !TALLY.test(words);
    return isMark || FAIL_LABEL.test(words) || COULD_NOT.test(words);
  });
}
