// A guard blocks every change when its rules have a key that it does not know.
import { LIB_FOLDER } from "../paths.ts";
import { RULES_FILE } from "../runtime/rules/rules.ts";
import type { Change } from "./change.ts";
import { afterwards, hold, runningAfter } from "./hold.ts";
import type { PlanInput } from "./plan.ts";

/** In release 0.1, this file read the rules. It stays while code that was held back imports it. */
export const FORMER_READER = `${LIB_FOLDER}guard/rules.ts`;

/** Holds back rules that the code which stays could not read. */
export function withReadableRules(changes: Change[], { lock, disk }: PlanInput): Change[] {
  const planned = afterwards(changes, disk);
  const reader = planned(FORMER_READER);
  if (!reader?.includes("bashToolPatterns")) return changes;
  if (!runningAfter(changes, disk).has(FORMER_READER)) return changes;

  const keysIn = (text = ""): string[] => text.match(/^\w+(?=:)/gm) ?? [];
  const before = keysIn(disk.read(RULES_FILE)?.text);
  const knows = (key: string) => new RegExp(`["']${key}["']`).test(reader);
  const unknown = keysIn(planned(RULES_FILE)).filter((key) => !before.includes(key) && !knows(key));
  if (unknown.length === 0) return changes;

  const note = `${FORMER_READER} does not know ${unknown.join(", ")}`;
  const message = `${RULES_FILE} stays as it is: ${note}, and would block every change. \`update --force\` replaces that older code, keeping a copy.`;
  const warning = { code: "rules-held", message };
  return changes.map((change) =>
    change.path === RULES_FILE ? { ...hold(change, lock, note), warning } : change,
  );
}
