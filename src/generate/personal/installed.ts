// Which guards a Pi started in some folder would load, found by reading.
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import { extensionCode } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import { userResources } from "../../pi/resources.ts";
import { piTrusts } from "../../pi/trust.ts";
import { inAgentFolder, PERSONAL } from "../../runtime/project/agent-folder.ts";
import { hasPersonalRules } from "../../runtime/project/layers.ts";
import { Files } from "../../shared/input/files.ts";

export const hasPersonalGuard = (): boolean =>
  existsSync(inAgentFolder(PERSONAL.extension)) && !whyNotLoaded();

/** What in the agent folder keeps Pi from loading the personal guard, if anything. */
export function whyNotLoaded(): string | undefined {
  const files = new Files(agentFolder());
  const extensions = userResources(files, agentFolder()).filter(
    ({ type }) => type === "extensions",
  );
  const guard = extensions.find(({ path: file }) => file === PERSONAL.extension);
  if (guard?.turnedOffBy)
    return `${inAgentFolder("settings.json")} turns the personal guard off. Remove "${guard.turnedOffBy}" there.`;
  if (guard?.hiddenBy)
    return `${files.at(guard.hiddenBy)} hides the personal guard from Pi. Take its pattern out of that file.`;
  const index = extensions.find(({ path: file }) => /^extensions\/index\.[jt]s$/.test(file));
  return index && !guard
    ? `${files.at(index.path)} hides the files beside it from Pi. Move it into a folder of its own.`
    : undefined;
}

export const NO_GUARD = "this project has no guard extension. Run `npx create-harness add guard`";

/** Why a Pi started in `folder` would not load the guard of the project at `root`. Undefined if it would. */
function whyUnguarded(root: string, folder: string, hasOwnGuard: boolean): string | undefined {
  const guards = extensionCode(path.join(root, ".pi")).filter(
    ([file, code]) => code.includes("tool_call") && /damage-control|GuardSession/.test(file + code),
  );
  if (guards.length === 0 && !hasOwnGuard) return NO_GUARD;
  if (realpathSync(folder) !== realpathSync(root))
    return `it loads .pi/ only at ${root}. Start it there`;
  if (!piTrusts(root))
    return "it does not trust this folder, so `pi -p` skips .pi/. Start pi and choose Trust";
}

/** One line for the user, if no guard at all would watch a Pi started in `folder`. */
export function unguardedNotice(
  root: string,
  folder: string,
  hasOwnGuard = false,
): string | undefined {
  return unguardedBecause(root, whyUnguarded(root, folder, hasOwnGuard));
}

/** The same, for a reason that is known. The personal guard makes up for any. */
export function unguardedBecause(root: string, why?: string): string | undefined {
  const hasRules = existsSync(path.join(root, RULES_FILE)) || hasPersonalRules();
  return why && !(hasRules && hasPersonalGuard())
    ? `A Pi started here would be unguarded: ${why}, or guard every folder with \`npx create-harness init --global\`.`
    : undefined;
}
