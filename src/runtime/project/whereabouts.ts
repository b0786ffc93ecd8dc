// Which project's rules hold in a working folder, and whether the user trusts that project.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Place } from "../../guard/rules/activity.ts";
import { checkoutOf, sharedGitFolder } from "../../guard/rules/checkout.ts";
import { quote } from "../../guard/rules/glob.ts";
import type { ParseYaml } from "../../guard/rules/rules-format.ts";
import {
  attempt,
  child,
  folderAndParents,
  lstat,
  parentOf,
  real,
  startOfText,
  within,
} from "../../shared/disk.ts";
import { inAgentFolder, PERSONAL } from "./agent-folder.ts";
import { harnessAbove } from "./harness-root.ts";
import { placeAt } from "./place.ts";

/** The personal guard, and the files in which it could be turned off or a project be trusted. */
const OWN_FILES = [...Object.values(PERSONAL), "extensions", "lib", "settings.json", "trust.json"];
/** With the second alone, the rules are missing, and so broken. */
const GUARD_SIGNS = ["damage-control-rules.yaml", "extensions/damage-control.ts"];

/** The nearest folder with a guard. A worktree whose branch has none takes that of the main checkout. */
export function guardedProject(cwd: string): string | undefined {
  const [own, checkout] = [harnessAbove(cwd, GUARD_SIGNS), checkoutOf(cwd)];
  if (own || !checkout) return own && !hasRemovedGuard(own) ? own : undefined;
  const shared = sharedGitFolder(checkout.gitFolder);
  if (shared === checkout.gitFolder) return undefined;
  return harnessAbove(real(parentOf(shared)) + cwd.slice(checkout.top.length), GUARD_SIGNS);
}

/** `remove guard` leaves rules that were edited. The lock then lists them without their extension. */
function hasRemovedGuard(root: string): boolean {
  if (lstat(child(root, ".pi/extensions/damage-control.ts"))) return false;
  const lock = startOfText(child(root, ".pi/harness.lock"));
  const lists = (file: string) => lock.includes(`\n  .pi/${file}:`);
  return lists("damage-control-rules.yaml") && !lists("extensions/damage-control.ts");
}

/** With no project, its root is the repository's top, or else the working folder. */
export function guardPlace(
  workingFolder: string,
  project: string | undefined,
  parseYaml: ParseYaml,
): Place {
  const { cwd } = placeAt(workingFolder);
  const place = placeAt(cwd, project ?? checkoutOf(cwd)?.top, process.env, parseYaml);
  // A new .pi/ on the way up would take the place of the project's.
  const onTheWay = folderAndParents(cwd).map((folder) => child(folder, ".pi"));
  const harness = [...onTheWay, ...OWN_FILES.map((name) => inAgentFolder(name))].map(quote);
  const inSubfolder =
    within(cwd, place.root) && checkoutOf(cwd)?.top === checkoutOf(place.root)?.top;
  const protectedPaths = [...place.host.protectedPaths, ...harness];
  return { ...place, host: { ...place.host, protectedPaths }, inSubfolder };
}

/** The nearest folder with a decision settles it; with none, the user's default does. */
export function isTrustedOnRecord(root: string): boolean {
  const decisions = agentJson("trust.json");
  const decision = folderAndParents(root)
    .map((folder) => decisions?.[path.normalize(folder)])
    .find((value) => typeof value === "boolean");
  return decision ?? agentJson("settings.json")?.defaultProjectTrust === "always";
}

function agentJson(name: string): Record<string, unknown> | undefined {
  return attempt(() => JSON.parse(readFileSync(inAgentFolder(name), "utf8").trim()));
}
