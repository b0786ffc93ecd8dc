import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { yamlValue } from "../input/yaml-value.ts";
import { hasPersonalGuard, unguardedNotice, whyUnguarded } from "../personal/installed.ts";
import { differsFromRelease } from "../render/runtime.ts";
import { paint, print, printable, printJson } from "../report/style.ts";
import { checkpointCall } from "../runtime/guard/calls.ts";
import type { Ruling } from "../runtime/guard/judge.ts";
import { setYamlParser } from "../runtime/guard/task.ts";
import { judgeWithCheckpoint } from "../runtime/guard/with-checkpoint.ts";
import { layersReader } from "../runtime/personal/layers.ts";
import { isTrustedOnRecord, personalPlace } from "../runtime/personal/whereabouts.ts";
import type { Place } from "../runtime/rules/activity.ts";
import { placeAt } from "../runtime/rules/paths.ts";
import { type Rules, rulesReader } from "../runtime/rules/rules.ts";
import { outlookOf } from "../runtime/undo/checkpoints.ts";
import { findRoot, requireRoot } from "./root.ts";

const STYLES = { allow: "green", ask: "yellow", block: "red" } as const;

const FORMER_ENGINE = ".pi/lib/guard/programs.ts";
const OTHER_ENGINE =
  "The guard in .pi/lib/ is not this release's, so Pi may answer otherwise. Run `npx create-harness update`.";

interface Guard {
  rules: Rules;
  place: Place;
  notice?: string;
}

/** The same engine as in Pi. It is this release's copy, so no code of the project's runs. */
export async function guard(command: string, { json }: { json?: boolean }): Promise<void> {
  setYamlParser(yamlValue);
  const guards = hasPersonalGuard() ? guardsInPi() : [projectGuard(requireRoot())];
  const verdicts = await Promise.all(guards.map((one) => rulingOf(one, command)));
  const first = (wanted: string) => verdicts.find(({ decision }) => decision === wanted);
  const { decision = "allow", reason = "" } = first("block") ?? first("ask") ?? verdicts[0] ?? {};
  if (json) printJson({ decision, reason });
  else print(`${paint(STYLES[decision], decision)}: ${printable(reason)}`);
  for (const line of guards.flatMap(({ rules, notice }) => [rules.problem, notice])) {
    if (line && !reason.includes(line)) process.stderr.write(`${printable(line)}\n`);
  }
  if (decision !== "allow") process.exitCode = 1;
}

function rulingOf({ rules, place }: Guard, command: string): Promise<Ruling> {
  const call = { toolCallId: "", toolName: "bash", input: { command } };
  const look = (ruling: Ruling) => outlookOf(checkpointCall(call, ruling), rules, place);
  return judgeWithCheckpoint(call, rules, place, look);
}

function projectGuard(root: string): Guard {
  const place = placeAt(realpathSync("."), root);
  const isOther = differsFromRelease(root, "guard") || existsSync(path.join(root, FORMER_ENGINE));
  const notice = unguardedNotice(root, ".") ?? (isOther ? OTHER_ENGINE : undefined);
  return { rules: rulesReader(root, yamlValue)(), place, notice };
}

/** The guards of a Pi started here, in the order in which it asks them. */
function guardsInPi(): Guard[] {
  const root = findRoot();
  const place = personalPlace(".");
  if (root && !whyUnguarded(root, ".")) {
    return [projectGuard(root), { ...layersReader(place, "guarded", yamlValue)(), place }];
  }
  const standing = isTrustedOnRecord(place.root) ? "trusted" : "untrusted";
  return [{ ...layersReader(place, standing, yamlValue)(), place }];
}
