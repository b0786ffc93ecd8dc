// The pipeline's render and plan for the personal guard. It has no answers file: `harness.yaml` there is the user's.

import { parseRules } from "../../guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { agentFolder } from "../../pi/locate.ts";
import { inAgentFolder, PERSONAL, PERSONAL_TRACE } from "../../runtime/project/agent-folder.ts";
import { asPersonal, hasPersonalRules } from "../../runtime/project/layers.ts";
import { UserError } from "../../shared/errors.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { LOCK } from "../../shared/paths.ts";
import type { Warning } from "../../shared/warning.ts";
import { writeTarget } from "../apply/inside.ts";
import type { Outcome } from "../pipeline.ts";
import { type Change, changeText, changeTo, writesOf } from "../plan/change.ts";
import type { Disk } from "../plan/disk.ts";
import type { PlanInput } from "../plan/input.ts";
import { entryFor, refuseNewerRelease } from "../plan/lock.ts";
import { plan, planLock } from "../plan/plan.ts";
import { loadLock } from "../plan/recover.ts";
import {
  inAgent,
  PERSONAL_EXTENSION,
  PERSONAL_MODULE,
  personalCatalog,
  personalDisk,
  renderPersonal,
} from "./files.ts";
import { whyNotLoaded } from "./installed.ts";

export interface PersonalRequest extends Pick<PlanInput, "choose"> {
  verb: "init" | "update" | "remove";
  /** false: add no rules file. One that is there stays. */
  rules?: boolean;
}

/** What a run would change, with paths from the agent folder. */
export async function previewPersonal({
  verb,
  rules = true,
  choose,
}: PersonalRequest): Promise<Outcome> {
  const disk = personalDisk();
  const withRules = verb === "init" ? rules || !!disk.read(RULES_FILE) : hasPersonalRules();
  const catalog = personalCatalog(withRules);
  const rendered = renderPersonal(catalog);
  refuseNewerRelease(disk.read(LOCK)?.text, inAgentFolder(PERSONAL.lock));
  const { lock, state } = loadLock(disk);
  const isOurs = disk.read(PERSONAL_EXTENSION)?.text.includes("lib/harness-personal");
  if (verb !== "init" && !lock.has(PERSONAL_EXTENSION) && !isOurs) throw notInstalled();
  // With the lock lost, what is here counts as written by this release, and any difference as an edit.
  for (const file of isOurs && state !== "whole" ? rendered : []) {
    if (!lock.has(file.path) && disk.read(file.path)) lock.set(file.path, entryFor(file));
  }

  const modules = verb === "remove" ? [] : [PERSONAL_MODULE];
  const files = await plan({
    catalog,
    modules,
    files: verb === "remove" ? [] : rendered,
    lock,
    disk,
    restore: verb === "init" ? modules : [],
    // Not even --force replaces a file that was here before.
    choose: (file) => (lock.has(file.path) ? choose?.(file) : undefined),
  }).catch((error) => {
    if (error instanceof UserError)
      error.message = error.message
        .replace(/^\.pi\//gm, () => `${inAgentFolder()}/`)
        .replace(`add ${PERSONAL_MODULE}`, `init --global${withRules ? "" : " --no-rules"}`);
    throw error;
  });
  const warnings = files.flatMap((change) => warningsOf(change, disk, state === "absent"));
  const ours = files.map((change) => (change.foreign ? disowned(change) : change));
  const changes = [...ours, ...personalLock(ours, disk), planTrace(disk)].map(relocated);
  for (const write of writesOf(changes)) writeTarget(agentFolder(), write.path, !write.bytes);

  const hidden = verb !== "remove" && whyNotLoaded();
  if (hidden) warnings.push({ code: "not-loaded", message: hidden });
  return { modules, changes, warnings };
}

export const notInstalled = (): UserError =>
  new UserError(
    `There is no personal guard in ${agentFolder()}. Install it with \`npx create-harness init --global\`.`,
  );

/** The lock has no claim on a file that was here before, so no later run changes or deletes it. */
const disowned = (change: Change): Change => ({ ...change, foreign: false, entry: undefined });

/** It goes with the last of our files. */
function personalLock(changes: Change[], disk: Disk): Change[] {
  if (changes.some(({ entry }) => entry)) return [planLock(changes, disk)];
  return disk.read(LOCK) ? [changeTo(LOCK, undefined, disk)] : [];
}

function planTrace(disk: Disk): Change {
  const file = PERSONAL_TRACE.replace(PERSONAL.data, ".harness");
  const text =
    "While this file is here, `init` and `update` do not put back a personal guard that you removed.\n";
  return changeText(file, disk.read(file)?.text ?? text, disk);
}

function warningsOf({ path, foreign, warning }: Change, disk: Disk, isFirst: boolean): Warning[] {
  if (warning) return [{ ...warning, message: reworded(warning.message) }];
  if (!foreign) return [];
  const file = inAgentFolder(inAgent(path));
  if (path !== RULES_FILE) throw new UserError(`${file}  is your own. Rename it, then run again.`);
  // Rules with a mistake would block every change in every folder.
  const { problem } = parseRules(disk.read(path)?.text ?? "", yamlValue);
  if (problem && isFirst)
    throw new UserError(`${asPersonal(problem)} Or move the file away, to get the default rules.`);
  const message = `${file} is your own, so the personal guard enforces it and not the default rules. To get those, move it away and run \`init --global\`.`;
  return [{ code: "own-rules", message }];
}

function relocated(change: Change): Change {
  const { path, copy, note, writes } = change;
  return {
    ...change,
    path: inAgent(path),
    copy: copy && inAgent(copy),
    note: note && reworded(note),
    writes: writes.map((write) => ({
      ...write,
      path: inAgent(write.path),
      modeOf: write.modeOf && inAgent(write.modeOf),
    })),
  };
}

const reworded = (text: string): string =>
  text
    .replaceAll(".pi/", "")
    .replace("`add` its module", "run `init --global`")
    .replace(`remove ${PERSONAL_MODULE}`, "remove --global");
