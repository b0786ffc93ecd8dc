import type { Outcome } from "../../generate/pipeline.ts";
import type { Change } from "../../generate/plan/change.ts";
import { some } from "../../shared/input/some.ts";
import { counted } from "../../shared/text.ts";
import { warningLine } from "./changes.ts";
import { printable } from "./style.ts";

/** `fix` is the command that brings the files up to date. Absent if they are. */
export function checkText({ changes, warnings }: Outcome, behind: Change[], fix?: string): string {
  const parts = fix
    ? [behindList(behind), warnings.map(warningLine).join("\n"), advice(behind, fix)]
    : [warnings.map(warningLine).join("\n"), upToDate(changes)];
  return parts.filter(Boolean).join("\n\n");
}

/** Whole paths and no tree, so that a CI log can be searched for one. */
function behindList(behind: Change[]): string {
  if (behind.length === 0) return "";
  const lines = behind.map(({ path, action, note }) => {
    // A conflict's note speaks of a file that this run has not written.
    const why = note && action !== "conflict" ? `: ${note}` : "";
    return printable(`  ${action.padEnd(8)}  ${path}${why}`);
  });
  const heading = `${counted(behind.length, "file")} ${behind.length === 1 ? "is" : "are"} behind:`;
  return [heading, ...lines].join("\n");
}

function advice(behind: Change[], fix: string): string {
  const run = `To bring the harness up to date, run: ${printable(fix)}`;
  return behind.some(({ action }) => action === "conflict")
    ? `${run}\nTo settle a conflict, bring what you want from its .conflict file into your file, delete the .conflict file, and run that again.`
    : run;
}

function upToDate(changes: Change[]): string {
  const others = changes.flatMap(({ path, writes }) => (writes.length > 0 ? printable(path) : []));
  const also = `\`update\` would only fit these to the project's tools or to this checkout: ${some(others)}.`;
  return ["The harness is up to date.", ...(others.length > 0 ? [also] : [])].join("\n");
}
