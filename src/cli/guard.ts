import { realpathSync } from "node:fs";
import { hasPersonalGuard, unguardedNotice } from "../generate/personal/installed.ts";
import { hasOtherEngine } from "../generate/render/runtime.ts";
import { previewOf } from "../guard/checkpoints/checkpoints.ts";
import { checkpointCall } from "../guard/judge/calls.ts";
import type { Ruling } from "../guard/judge/judge.ts";
import { judgeWithCheckpoint } from "../guard/judge/with-checkpoint.ts";
import { hasPersonalRules, layersReader } from "../runtime/project/layers.ts";
import { guardedProject, guardPlace, isTrustedOnRecord } from "../runtime/project/whereabouts.ts";
import { yamlValue } from "../shared/input/yaml-value.ts";
import { paint, print, printable, printJson } from "./report/style.ts";
import { requireRoot } from "./root.ts";

const STYLES = { allow: "green", ask: "yellow", block: "red" } as const;

const OTHER_ENGINE =
  "The guard in .pi/lib/ is not this release's, so Pi may answer otherwise. Run `npx create-harness update`.";

/** The same engine as in Pi. It is this release's copy, so no code of the project's runs. */
export async function guard(command: string, { json }: { json?: boolean }): Promise<void> {
  const { rules, place, notices } = guardHere();
  const call = { toolCallId: "", toolName: "bash", input: { command } };
  const look = (ruling: Ruling) => previewOf(checkpointCall(call, ruling), rules, place);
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
  const place = guardPlace(cwd, root, yamlValue);
  // Someone who tries their rules wants to see all of them at work, whether or not Pi has asked for trust yet.
  const trust = !personal || isTrustedOnRecord(place.root) ? "trusted" : "untrusted";
  const { rules, notice } = layersReader(
    place,
    { project: root ? trust : undefined, personal },
    yamlValue,
  )();
  if (!root) return { rules, place, notices: [notice] };
  const mayDiffer = trust === "trusted" && hasOtherEngine(root) ? OTHER_ENGINE : undefined;
  return { rules, place, notices: [notice, unguardedNotice(root, ".") ?? mayDiffer] };
}
