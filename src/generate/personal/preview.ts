// The pipeline's render and plan for the personal guard. It has no answers file: `harness.yaml` there is the user's.

import { parseRules } from "../../guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { agentFolder } from "../../pi/locate.ts";
import { inAgentFolder, PERSONAL, PERSONAL_TRACE } from "../../runtime/project/agent-folder.ts";
import { asPersonal, hasPersonalRules } from "../../runtime/project/layers.ts";
import { UserError } from "../../shared/errors.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import { ANSWERS, LOCK } from "../../shared/paths.ts";
import type { Warning } from "../../shared/warning.ts";
import { writeTarget } from "../apply/inside.ts";
import type { Outcome } from "../pipeline.ts";
import { type Change, writesOf } from "../plan/change.ts";
import type { Disk } from "../plan/disk.ts";
import type { PlanInput } from "../plan/input.ts";
import { entryFor, formatLock, type Lock, newerRelease } from "../plan/lock.ts";
import { plan } from "../plan/plan.ts";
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

export type PersonalOutcome = Omit<Outcome, "answers">;

/** What a run would change, with paths from the agent folder. */
export async function previewPersonal({
  verb,
  rules = true,
  choose,
}: PersonalRequest): Promise<PersonalOutcome> {
  const disk = personalDisk();
  const withRules = verb === "init" ? rules || !!disk.read(RULES_FILE) : hasPersonalRules();
  const catalog = personalCatalog(withRules);
  const rendered = renderPersonal(catalog);
  const { lock, state } = loadPersonalLock(disk);
  const isOurs = disk.read(PERSONAL_EXTENSION)?.text.includes("lib/harness-personal");
  if (verb !== "init" && !lock.has(PERSONAL_EXTENSION) && !isOurs) throw notInstalled();
  // With the lock lost, what is here counts as written by this release, and any difference as an edit.
  for (const file of isOurs && state !== "whole" ? rendered : []) {
    if (!lock.has(file.path) && disk.read(file.path)) lock.set(file.path, entryFor(file));
  }

  const modules = verb === "remove" ? [] : [PERSONAL_MODULE];
  const planned = await plan({
    catalog,
    modules,
    files: verb === "remove" ? [] : rendered,
    answersText: "",
    lock,
    disk: { ...disk, read: (file) => (file === ANSWERS ? undefined : disk.read(file)) },
    restore: verb === "init" ? modules : [],
    // Not even --force replaces a file that was here before.
    choose: (file) => (lock.has(file.path) ? choose?.(file) : undefined),
  }).catch((error) => {
    if (error instanceof UserError)
      error.message = error.message.replace(/^\.pi\//gm, () => `${inAgentFolder()}/`);
    throw error;
  });
  const files = planned.filter(({ path }) => path !== ANSWERS && path !== LOCK);
  const warnings = files.flatMap((change) => warningsOf(change, disk, state === "absent"));
  const ours = files.map((change) => (change.foreign ? disowned(change) : change));
  const changes = [...ours, ...planLock(ours, disk), planTrace(disk)].map(relocated);
  for (const write of writesOf(changes)) writeTarget(agentFolder(), write.path, !write.bytes);

  const hidden = verb !== "remove" && whyNotLoaded();
  if (hidden) warnings.push({ code: "not-loaded", message: hidden });
  return { modules, changes, warnings };
}

export const notInstalled = (): UserError =>
  new UserError(
    `There is no personal guard in ${agentFolder()}. Install it with \`npx create-harness init --global\`.`,
  );

function loadPersonalLock(disk: Disk): { lock: Lock; state: string } {
  const newer = newerRelease(disk.read(LOCK)?.text ?? "");
  if (!newer) return loadLock(disk);
  throw new UserError(
    `${inAgentFolder(PERSONAL.lock)}  was written by release ${newer}, whose files this one would take back: upgrade create-harness.`,
  );
}

/** The lock has no claim on a file that was here before, so no later run changes or deletes it. */
const disowned = (change: Change): Change => ({ ...change, foreign: false, entry: undefined });

/** It goes with the last of our files. */
function planLock(changes: Change[], disk: Disk): Change[] {
  const entries = changes.flatMap(({ path, entry }) => (entry ? [[path, entry] as const] : []));
  const [old, text] = [disk.read(LOCK), formatLock(new Map(entries))];
  const lock = { path: LOCK, module: "harness" };
  if (entries.length === 0)
    return old ? [{ ...lock, action: "delete", writes: [{ path: LOCK }] }] : [];
  if (old?.text === text) return [{ ...lock, action: "unchanged", writes: [] }];
  const writes = [{ path: LOCK, bytes: Buffer.from(text) }];
  return [{ ...lock, action: old ? "update" : "create", writes }];
}

function planTrace(disk: Disk): Change {
  const trace = { path: PERSONAL_TRACE.replace(PERSONAL.data, ".harness"), module: "harness" };
  if (disk.read(trace.path)) return { ...trace, action: "unchanged", writes: [] };
  const text =
    "While this file is here, `init` and `update` do not put back a personal guard that you removed.\n";
  return { ...trace, action: "create", writes: [{ path: trace.path, bytes: Buffer.from(text) }] };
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
