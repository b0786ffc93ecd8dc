// Reads a judge's answer. Only a well-formed PASS, with evidence for every claim, passes.
import { isRecord, parseRecord } from "../../shared/narrow.ts";
import { isText } from "./personas.ts";

export interface Criterion {
  claim: string;
  pass: boolean;
  evidence: string;
}

export interface Verdict {
  verdict: "PASS" | "FAIL";
  criteria: Criterion[];
  feedback: string;
}

export const VERDICT_FORMAT = `Your last message must be one JSON object and nothing else:
{"verdict":"PASS"|"FAIL","criteria":[{"claim":"...","pass":true|false,"evidence":"..."}],"feedback":"what to fix"}
PASS needs at least one criterion, and all of them passed with evidence. Any other answer counts as FAIL.`;

const isCriterion = (value: unknown): value is Criterion =>
  isRecord(value) &&
  isText(value.claim) &&
  typeof value.pass === "boolean" &&
  typeof value.evidence === "string";

export function parseVerdict(answer: string): Verdict {
  const { verdict, criteria, feedback } = jsonIn(answer);
  if (
    (verdict !== "PASS" && verdict !== "FAIL") ||
    !Array.isArray(criteria) ||
    !criteria.every(isCriterion)
  ) {
    return {
      verdict: "FAIL",
      criteria: [],
      feedback: `The answer was not a verdict: ${answer.slice(0, 2000)}`,
    };
  }
  const said = isText(feedback) ? feedback : "";
  const flaw = verdict === "PASS" ? flawIn(criteria) : undefined;
  if (flaw)
    return { verdict: "FAIL", criteria, feedback: `A PASS ${flaw} counts as FAIL. ${said}`.trim() };
  return { verdict, criteria, feedback: said };
}

function flawIn(criteria: Criterion[]): string | undefined {
  if (criteria.length === 0) return "with no criteria";
  if (criteria.some(({ pass }) => !pass)) return "with a failed criterion";
  if (criteria.some(({ evidence }) => !isText(evidence))) return "without evidence";
  return undefined;
}

/** Models often put a code fence or a sentence around the object. Two objects do not parse, and so fail. */
export function jsonIn(answer: string): Record<string, unknown> {
  return parseRecord(answer.slice(answer.search(/\{\s*"/), answer.lastIndexOf("}") + 1));
}

export function formatVerdict({ verdict, criteria, feedback }: Verdict): string {
  const lines = criteria.map(
    ({ claim, pass, evidence }) => `- ${pass ? "pass" : "**FAIL**"}: ${claim} (${evidence})`,
  );
  return [`**Verdict: ${verdict}**`, lines.join("\n"), feedback].filter(Boolean).join("\n\n");
}
