import { realpathSync } from "node:fs";
import path from "node:path";
import { readSettings } from "./installed.ts";
import { agentFolder } from "./locate.ts";

/** Whether the user's Pi loads a project unasked. The nearest folder with a decision settles it; with none, their default does. */
export function piTrusts(root: string): boolean {
  const decisions = readSettings(agentFolder(), "trust.json");
  for (let folder = realpathSync(root); ; folder = path.dirname(folder)) {
    const decision = decisions[folder];
    if (typeof decision === "boolean") return decision;
    if (folder === path.dirname(folder))
      return readSettings(agentFolder()).defaultProjectTrust === "always";
  }
}
