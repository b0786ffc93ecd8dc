// The interview in a project that has a harness. It asks only what is new, or what the user picks.

import { log } from "@clack/prompts";
import type { Answers } from "../../generate/answers/schema.ts";
import { moduleNames, withNeeds } from "../../generate/modules/catalog.ts";
import { valueAt } from "../../shared/narrow.ts";
import { modulesText } from "../report/modules.ts";
import * as ask from "./ask.ts";
import { askAll, ownQuestion, questionsOf, type Setting } from "./interview.ts";
import { moduleChoices } from "./questions.ts";
import type { Replies } from "./replies.ts";

/** Gives the keys that were asked. `added` skips the menu. */
export async function revisit(
  stored: Answers,
  added: string[] | undefined,
  setting: Setting,
): Promise<Replies> {
  ask.begin();
  if (added) return askForModules(stored, added, setting);
  const { catalog } = setting;
  const installed = moduleNames(catalog, stored.modules);
  const available = catalog.modules.filter((module) => !installed.includes(module.name));
  log.message(
    `${stored.name ?? "This project"} has a harness.\n${modulesText(catalog, installed)}`,
  );

  const wish = await ask.select("What next?", [
    { value: "update", label: "Update", hint: "merge in new templates and edited answers" },
    ...(available.length > 0 ? [{ value: "add", label: "Add modules" }] : []),
    { value: "change", label: "Change answers" },
  ]);
  if (wish === "update") return {};
  if (wish === "add") {
    const modules = await ask.multiselect(
      "Modules to add (Space to toggle)",
      moduleChoices(available),
    );
    return { ...(await askForModules(stored, modules, setting)), modules };
  }
  const keys = ["name", ...questionsOf(withNeeds(catalog, installed))].filter(
    (key) => !ownQuestion(catalog, key)?.once,
  );
  if (installed.includes("tools") && Object.keys(stored.commands ?? {}).length > 0)
    keys.push("done");
  const picked = await ask.multiselect(
    "Answers to change (Space to toggle)",
    keys.map((key) => ({ value: key, label: key })),
  );
  return askKeys(stored, picked, setting);
}

function askForModules(stored: Answers, added: string[], setting: Setting): Promise<Replies> {
  const { catalog } = setting;
  const installed = moduleNames(catalog, stored.modules);
  const arriving = withNeeds(catalog, added).filter((module) => !installed.includes(module.name));
  // Guarded paths were detected whether or not the guard was chosen, so the user has yet to see them.
  const keys = questionsOf(arriving).filter(
    (key) => valueAt(stored, key.split(".")) === undefined || key === "guard",
  );
  return askKeys(stored, keys, setting);
}

async function askKeys(stored: Answers, keys: string[], setting: Setting): Promise<Replies> {
  const answers = await askAll(stored, keys, setting);
  const changed = [
    ...keys.map((key) => key.split(".")[0]),
    ...(keys.includes("guard") ? ["declined"] : []),
  ];
  const fields = Object.fromEntries(changed.map((key) => [key, answers[key as keyof Answers]]));
  return { ...fields, personal: answers.personal };
}
