// A guard blocks every change when its rules have a key that it does not know.
import { isSeq, parseDocument } from "yaml";
import { LIB_FOLDER } from "../paths.ts";
import { RULES_FILE } from "../runtime/rules/rules.ts";
import type { Change } from "./change.ts";
import { afterwards, hold, runningAfter } from "./hold.ts";
import type { PlanInput } from "./input.ts";

/** In release 0.1, this file read the rules. It stays while code that was held back imports it. */
export const FORMER_READER = `${LIB_FOLDER}guard/rules.ts`;

const FORMER_PATH_KEYS = ["zeroAccessPaths", "readOnlyPaths", "noDeletePaths"];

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
  const message = `${RULES_FILE} keeps its older form: ${note}, and would block every change. \`update --force\` replaces that older code, keeping a copy.`;
  const warning = { code: "rules-held", message };
  const tightened = withNewPaths(disk.read(RULES_FILE)?.text ?? "", planned(RULES_FILE) ?? "");
  return changes.map((change) => {
    if (change.path !== RULES_FILE) return change;
    const held = { ...hold(change, lock, note), warning };
    if (!tightened) return held;
    const writes = [{ path: RULES_FILE, bytes: Buffer.from(tightened) }];
    return { ...held, action: "merge", note: "takes only the newly guarded paths", writes };
  });
}

/** Rules that are held back still take each newly guarded path. Gives nothing if there is none. */
function withNewPaths(current: string, planned: string): string | undefined {
  const [mine, theirs] = [parseDocument(current), parseDocument(planned)];
  if (mine.errors.length > 0) return undefined;
  let isChanged = false;
  for (const key of FORMER_PATH_KEYS) {
    const [have, wanted] = [mine.get(key), theirs.get(key)];
    if (!isSeq(have) || !isSeq(wanted)) continue;
    for (const glob of wanted.toJSON()) {
      if (String(glob).startsWith("!") || have.toJSON().includes(glob)) continue;
      have.add(glob);
      isChanged = true;
    }
  }
  return isChanged ? mine.toString({ lineWidth: 0 }) : undefined;
}
