import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { yamlValue } from "../input/yaml-value.ts";
import { hasPersonalGuard, unguardedNotice } from "../personal/installed.ts";
import { differsFromRelease } from "../render/runtime.ts";
import { paint, print, printable, printJson } from "../report/style.ts";
import { checkpointCall } from "../runtime/guard/calls.ts";
import type { Ruling } from "../runtime/guard/judge.ts";
import { setYamlParser } from "../runtime/guard/task.ts";
import { judgeWithCheckpoint } from "../runtime/guard/with-checkpoint.ts";
import { hasPersonalRules, layersReader } from "../runtime/rules/layers.ts";
import { guardedProject, guardPlace, isTrustedOnRecord } from "../runtime/rules/whereabouts.ts";
import { outlookOf } from "../runtime/undo/checkpoints.ts";
import { requireRoot } from "./root.ts";

const STYLES = { allow: "green", ask: "yellow", block: "red" } as const;

const FORMER_ENGINE = ".pi/lib/guard/programs.ts";
const OTHER_ENGINE =
  "The guard in .pi/lib/ is not this release's, so Pi may answer otherwise. Run `npx create-harness update`.";

/** The same engine as in Pi. It is this release's copy, so no code of the project's runs. */
export async function guard(command: string, { json }: { json?: boolean }): Promise<void> {
  setYamlParser(yamlValue);
  const { rules, place, notices } = guardHere();
  const call = { toolCallId: "", toolName: "bash", input: { command } };
  const look = (ruling: Ruling) => outlookOf(checkpointCall(call, ruling), rules, place);
  const { decision, reason } = await judgeWithCheckpoint(call, rules, place, look);
  if (json) printJson({ decision, reason });
  else print(`${paint(STYLES[decision], decision)}: ${printable(reason)}`);
  for (const line of [rules.problem, ...notices]) {
    if (line && !reason.includes(line)) process.stderr.write(`${printable(line)}\n`);
  }
  if (decision !== "allow") process.exitCode = 1;
}

/** The guard of a Pi started here. Without the personal guard it is the project's, though Pi may not load that. */
function guardHere() {
  const cwd = realpathSync(".");
  const isInstalled = hasPersonalGuard();
  const personal = isInstalled && hasPersonalRules();
  const root = (isInstalled && guardedProject(cwd)) || (personal ? undefined : requireRoot());
  const place = guardPlace(cwd, root);
  // Someone who tries their rules wants to see all of them at work, whether or not Pi has asked for trust yet.
  const trust = !personal || isTrustedOnRecord(place.root) ? "trusted" : "untrusted";
  const { rules, notice } = layersReader(
    place,
    { project: root ? trust : undefined, personal },
    yamlValue,
  )();
  if (!root) return { rules, place, notices: [notice] };
  const isOther = differsFromRelease(root, "guard") || existsSync(path.join(root, FORMER_ENGINE));
  const mayDiffer = isOther && trust === "trusted" ? OTHER_ENGINE : undefined;
  return { rules, place, notices: [notice, unguardedNotice(root, ".") ?? mayDiffer] };
}
