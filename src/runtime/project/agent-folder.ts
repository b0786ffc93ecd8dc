// Pi's own folder, and what the personal guard has in it.

import { homedir } from "node:os";
import path from "node:path";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { lstat, resolve } from "../../shared/disk.ts";

/** From the agent folder. `data` holds its backups. */
export const PERSONAL = {
  extension: "extensions/personal-guard.ts",
  rules: path.basename(RULES_FILE),
  lock: "personal-guard.lock",
  data: "personal-guard",
};

/** Written with the personal guard and left when it goes, so that a removal of any kind is remembered. */
export const PERSONAL_TRACE = `${PERSONAL.data}/was-installed`;

/** Installs the personal guard with no rules of its own, and changes nothing in the project. */
export const INSTALL_PERSONAL_GUARD = "npx create-harness init --global --no-rules";

export function inAgentFolder(...names: string[]): string {
  const folder = process.env.PI_CODING_AGENT_DIR || "~/.pi/agent";
  return resolve(
    folder.replace(/^~(?=$|[\\/])/, () => homedir()),
    ...names,
  );
}

/** `declined`: it was there once, and the user removed it. */
export function personalGuardState(): "installed" | "declined" | "absent" {
  const has = (name: string) => lstat(inAgentFolder(name));
  if (has(PERSONAL.extension)) return "installed";
  return has(PERSONAL_TRACE) || has(PERSONAL.lock) ? "declined" : "absent";
}
