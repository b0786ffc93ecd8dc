// One person's settings, from `.pi/harness.local.yaml` and from `harness.yaml` in Pi's agent folder.
// They are read at each use, so an edit needs no `update` and no /reload.
import fs from "node:fs";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { oneLine } from "../../shared/text.ts";
import { tellOnce } from "./command.ts";
import { projectRoot } from "./lineage.ts";
import {
  type Gate,
  type PersonalSettings,
  readSettings,
  stackSettings,
} from "./settings-format.ts";
import { parseYaml } from "./yaml.ts";

/** Never throws. The user is told of a mistake once, and the key that has it is passed over. */
export function personalSettings(ctx: ExtensionContext): PersonalSettings {
  const settings = stackSettings(projectRoot(ctx.cwd), getAgentDir(), settingsIn);
  const lines = settings.mistakes.slice(0, 10).map((mistake) => oneLine(mistake, 500));
  if (lines.length > 0) tellOnce(ctx, `${lines.join("\n")}\nUntil then, that is passed over.`);
  return settings;
}

export const personalGate = (ctx: ExtensionContext): Gate | undefined => personalSettings(ctx).gate;

function settingsIn(file: string, label: string): PersonalSettings {
  let text: string;
  try {
    if (!fs.existsSync(file)) return { routing: {}, mistakes: [] };
    // Reading a pipe would hang the session.
    if (!fs.statSync(file).isFile()) throw new Error("It is not a file");
    text = new TextDecoder("utf-8", { fatal: true }).decode(fs.readFileSync(file));
  } catch (error) {
    const mistake = `${label}  cannot be read (${error}). Save it as UTF-8 text, or delete it.`;
    return { routing: {}, mistakes: [mistake] };
  }
  return readSettings(text, label, parseYaml);
}
