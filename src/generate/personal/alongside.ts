// `init` and `update` in a project also install the personal guard, or bring it up to date.
import { existsSync } from "node:fs";
import os from "node:os";
import { agentFolder } from "../../pi/locate.ts";
import { inAgentFolder, PERSONAL, personalGuardState } from "../../runtime/project/agent-folder.ts";
import { isFolder, readBytes, within } from "../../shared/disk.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { textOrNone } from "../../shared/input/text.ts";
import { inPackage } from "../../shared/package.ts";
import { isUnfinished, writing } from "../pipeline.ts";
import { type Change, writesOf } from "../plan/change.ts";
import { isOfThisRelease, newerRelease } from "../plan/lock.ts";

export interface PersonalGuardResult {
  action: "installed" | "updated" | "current" | "newer" | "declined" | "skipped" | "failed";
  folder: string;
  /** Why it failed. */
  reason?: string;
  /** For the user, if anything happened. */
  line?: string;
}

/** It never throws, since the project's own files are written by now. */
export async function keepPersonalGuard(
  modules: string[],
  { global, dryRun }: { global?: boolean; dryRun?: boolean },
): Promise<PersonalGuardResult> {
  const folder = agentFolder();
  if (global === false) return { action: "declined", folder };
  if (process.env.CI || !modules.includes("guard") || !isFolder(folder))
    return { action: "skipped", folder };
  try {
    const action = isUnfinished(folder) ? undefined : reasonToLeave();
    if (action) return { action, folder };
    const planned = () => settle(folder, dryRun);
    return (await (dryRun ? planned() : writing(folder, planned))).result;
  } catch (error) {
    const reason = messageOf(error).replace(/\s+/g, " ");
    const line = `The personal guard in ${shortName(folder)} was not written: ${reason} --no-global skips it.`;
    return { action: "failed", folder, reason, line };
  }
}

/** Most runs end here, so this renders and parses nothing. */
function reasonToLeave(): "declined" | "newer" | "current" | undefined {
  if (personalGuardState() === "declined") return "declined";
  const lock = textOrNone(inAgentFolder(PERSONAL.lock));
  if (newerRelease(lock)) return "newer";
  const libraries = lock.match(/(?<=^ {2}\.pi\/)lib\/[\w.-]+(?=:$)/gm) ?? [];
  const isAsShipped = (file: string, folder: string) => {
    const shipped = readBytes(inPackage(`${folder}/${file}`), Infinity);
    return shipped && readBytes(inAgentFolder(file), shipped.length + 1)?.equals(shipped);
  };
  const isCurrent =
    isOfThisRelease(lock) &&
    libraries.length > 0 &&
    libraries.every((file) => isAsShipped(file, "dist")) &&
    isAsShipped(PERSONAL.extension, "templates/personal");
  return isCurrent ? "current" : undefined;
}

async function settle(
  folder: string,
  dryRun = false,
): Promise<{ changes: Change[]; result: PersonalGuardResult }> {
  // Asked again, since another run may have written there meanwhile.
  const state = personalGuardState();
  if (state === "declined") return { changes: [], result: { action: "declined", folder } };
  const isNew = state === "absent";
  if (isNew && existsSync(inAgentFolder(PERSONAL.rules)))
    throw new UserError(
      `it would enforce your ${PERSONAL.rules} there in every folder. If you want that, run \`npx create-harness init --global\`.`,
    );
  const { previewPersonal } = await import("./preview.ts");
  const verb = existsSync(inAgentFolder(PERSONAL.lock)) ? "update" : "init";
  const { changes, warnings } = await previewPersonal({ verb, rules: false });
  if (changes.some(({ action }) => action === "conflict"))
    throw new UserError(
      "your edits conflict with this release. Run `npx create-harness update --global`.",
    );
  if (writesOf(changes).length === 0) return { changes, result: { action: "current", folder } };

  const [done, planned] = isNew ? ["Installed", "install"] : ["Updated", "update"];
  const purpose = isNew ? ", so that a harness also holds in subfolders and fresh clones" : "";
  const copies = changes.flatMap(({ copy }) => copy ?? []);
  const sentences = [
    `${dryRun ? `It would ${planned}` : done} the personal guard in ${shortName(folder)}${purpose}.`,
    copies.length > 0 && `What you had changed is kept in ${copies.join(", ")}.`,
    warnings.find(({ code }) => code === "not-loaded")?.message,
    dryRun ? "--no-global declines." : "To remove it: npx create-harness remove --global",
  ];
  const line = sentences.filter(Boolean).join(" ");
  return { changes, result: { action: isNew ? "installed" : "updated", folder, line } };
}

const shortName = (folder: string): string =>
  within(folder, os.homedir()) ? `~${folder.slice(os.homedir().length)}` : folder;
