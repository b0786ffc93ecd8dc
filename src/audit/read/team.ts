// What keeps a persona of our team from starting, or from doing its job, though its file is sound.
import path from "node:path";
import { readPersonal } from "../../generate/answers/personal.ts";
import { committedModels, LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import type { Persona } from "../../runtime/team/personas.ts";
import { asRecord } from "../../shared/narrow.ts";
import { broken, design, type Judgement, lineWith } from "../judgement.ts";
import type { Harness } from "./harness.ts";
import { keysOf } from "./prose.ts";

export function whyUnfit(file: string, persona: Persona, harness: Harness): Judgement | undefined {
  const text = harness.files.text(file) ?? "";
  return (
    sameName(file, persona, harness) ??
    noCommand(persona, text, harness.records.fresh.get(file)?.text) ??
    noLocalModel(persona, text, harness)
  );
}

/** Of the two, the file that is not named for the agent is at fault. */
function sameName(
  file: string,
  { name }: Persona,
  { entries, files }: Harness,
): Judgement | undefined {
  const isSame = (other: unknown) => String(other).toLowerCase() === name.toLowerCase();
  const stem = (place: string) => path.posix.parse(place).name;
  if (isSame(stem(file))) return undefined;
  const twin = [...entries.keys()].find(
    (other) =>
      other !== file &&
      /^\.pi\/agents\/([^/]+|expertise\/[^/]+-lead)\.md$/i.test(other) &&
      files.isFile(other) &&
      isSame(keysOf(files.text(other) ?? "").name ?? stem(other)),
  );
  if (!twin) return undefined;
  const reason = `${twin} has the name ${name} too, so neither can start.`;
  return broken(
    "same-name",
    reason,
    "Change its name: line.",
    lineWith(files.text(file) ?? "", "name:"),
  );
}

function noCommand(
  { name, tools, commands = {} }: Persona,
  text: string,
  generated?: string,
): Judgement | undefined {
  const hasShell = !tools || tools.includes("bash") || tools.includes("powershell");
  const hasRunner = tools?.includes("run_check");
  if (hasShell || (hasRunner && Object.keys(commands).length > 0)) return undefined;
  // In a project that has no check to give it, reading is all that a verifier can do.
  const hasNoChecks = generated !== undefined && !keysOf(generated).commands;
  if (!hasRunner && (hasNoChecks || name.toLowerCase() !== "verifier")) return undefined;
  return design(
    "no-command",
    "It has no command to run, so it can only read what it is to check.",
    "Give it run_check in tools, and a line such as commands: { test: make test }.",
    lineWith(text, "tools:"),
  );
}

function noLocalModel({ model }: Persona, text: string, harness: Harness): Judgement | undefined {
  if (model !== "local" || readPersonal(harness.files.root).routing.local) return undefined;
  const roles = {
    ...asRecord(harness.global.settings.harness),
    ...asRecord(harness.settings.harness),
  };
  if (committedModels(roles, "local").length > 0) return undefined;
  return design(
    "no-model",
    "It cannot start: it needs a local model, and none is set.",
    `Set routing.local in ${LOCAL_SETTINGS}.`,
    lineWith(text, "model:"),
  );
}
