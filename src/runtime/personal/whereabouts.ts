// Which project a working folder belongs to, and whether the user trusts it.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Place } from "../rules/activity.ts";
import { inAgentFolder, PERSONAL } from "../rules/agent-folder.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { quote } from "../rules/glob.ts";
import { placeAt } from "../rules/paths.ts";
import { RULES_FILE } from "../rules/rules.ts";
import { attempt, child, lstat, real } from "../shared/disk.ts";

/** The guard itself, and the files in which it could be turned off or a project be trusted. */
const OWN_FILES = [...Object.values(PERSONAL), "extensions", "lib", "settings.json", "trust.json"];

/** The folder and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** Its root is the nearest folder with rules, or else the repository's top, or else the working folder. */
export function personalPlace(workingFolder: string, parentsRoot?: string): Place {
  const { cwd, home } = placeAt(workingFolder);
  const withRules = foldersUpFrom(cwd).find((folder) => holdsRules(folder, home));
  const root = parentsRoot || withRules || checkoutOf(cwd)?.top || cwd;
  // A new .pi/ on the way up would take the place of the project's.
  const onTheWay = foldersUpFrom(cwd).map((folder) => child(folder, ".pi"));
  const harness = [...onTheWay, ...OWN_FILES.map((name) => inAgentFolder(name))].map(quote);
  return { ...placeAt(cwd, root), personal: { harness, inWorktree: !!parentsRoot } };
}

/** Pi's own folders are no project's. */
export function holdsRules(folder: string, home: string): boolean {
  const isPisOwn = folder === home || child(folder, ".pi") === real(inAgentFolder());
  return !isPisOwn && !!lstat(child(folder, RULES_FILE));
}

/** The nearest folder with a decision settles it; with none, the user's default does. */
export function isTrustedOnRecord(root: string): boolean {
  const decisions = agentJson("trust.json");
  const decision = foldersUpFrom(root)
    .map((folder) => decisions?.[path.normalize(folder)])
    .find((value) => typeof value === "boolean");
  return decision ?? agentJson("settings.json")?.defaultProjectTrust === "always";
}

function agentJson(name: string): Record<string, unknown> | undefined {
  return attempt(() => JSON.parse(readFileSync(inAgentFolder(name), "utf8").trim()));
}
