// Pi's own folder, and what the personal guard has in it.

import { homedir } from "node:os";
import path from "node:path";
import { resolve } from "../shared/disk.ts";
import { pathHash } from "./paths.ts";
import { RULES_FILE } from "./rules.ts";

/** From the agent folder. `data` holds its backups. */
export const PERSONAL = {
  extension: "extensions/personal-guard.ts",
  rules: path.basename(RULES_FILE),
  lock: "personal-guard.lock",
  data: "personal-guard",
};

export function inAgentFolder(...names: string[]): string {
  const folder = process.env.PI_CODING_AGENT_DIR || "~/.pi/agent";
  return resolve(
    folder.replace(/^~(?=$|[\\/])/, () => homedir()),
    ...names,
  );
}

/** Where the personal guard of release 0.2 kept the copies for a folder that is not in git. */
export function personalStore(root: string): string {
  return inAgentFolder(PERSONAL.data, "undo", pathHash(root));
}
