import { readSettings } from "../../pi/installed.ts";
import type { Warning } from "../../report/warning.ts";
import { foldersAbove } from "../inventory/files.ts";
import type { Harness } from "../read/harness.ts";

/** The nearest folder with a decision in trust.json settles it; with none, the user's default does. */
export function isTrusted({ files, global }: Harness): boolean {
  const decisions = readSettings(global.folder, "trust.json");
  const root = files.real(".");
  const nearest = [root, ...foldersAbove(root)]
    .map((folder) => decisions[folder])
    .find((value) => typeof value === "boolean");
  return nearest ?? global.settings.defaultProjectTrust === "always";
}

export const UNTRUSTED: Warning = {
  code: "untrusted",
  message:
    "Pi does not trust this folder, so `pi -p` skips all of .pi/ without a word. Start pi here and choose Trust, or pass it --approve.",
};
