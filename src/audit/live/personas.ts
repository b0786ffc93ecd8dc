// Personas that would not start in the user's own Pi, though the scripted model serves them all.

import { existsSync } from "node:fs";
import path from "node:path";
import { registersProviders } from "../../pi/installed.ts";
import { agentFolder } from "../../pi/locate.ts";
import { PI_TOOLS } from "../../pi/names.ts";
import { LOCAL_SETTINGS } from "../../runtime/shared/settings-format.ts";
import { CHILD_ONLY_TOOLS } from "../../runtime/team/personas.ts";
import type { Survey } from "../finding.ts";
import type { Inspection } from "../in-pi/log.ts";
import { broken, design, type Judgement, lineWith, unknown } from "../judgement.ts";
import { modelsWanted, personasOf } from "../probe/team-facts.ts";
import { unregistered } from "../read/persona-tools.ts";
import type { Results } from "./results.ts";
import type { Routing } from "./routing.ts";

/** `hasAllTools`: Pi ran with every extension that it would at the user's. */
export function markUnstartable(
  results: Results,
  routing: Routing,
  inspection: Inspection,
  hasAllTools: boolean,
): void {
  const { survey } = results;
  const mark = (file: string, judgement: Judgement | undefined, word: string) => {
    const finding = results.get(file);
    const line = lineWith(survey.texts.get(file) ?? "", word);
    if (judgement && finding?.status === "built") Object.assign(finding, judgement, { line });
  };
  for (const { path: file, model } of modelsWanted(survey))
    mark(file, whyNoModel(model, survey, routing, inspection), model);

  const registered = [...inspection.tools.map(({ name }) => name), ...CHILD_ONLY_TOOLS];
  for (const { path: file, value } of hasAllTools ? personasOf(survey) : []) {
    const tool = value.tools?.find(
      (name) => ![...registered, ...PI_TOOLS].includes(name) && !/^mcp|[^\w-]/.test(name),
    );
    if (tool) mark(file, unregistered(tool), tool);
  }
}

function whyNoModel(
  model: string,
  { texts }: Survey,
  { own }: Routing,
  { unknownModels, providers }: Inspection,
): Judgement | undefined {
  // The session's model stands in for the other roles.
  const wanted = model === "local" ? own.local.models : [model];
  if (wanted.length === 0 || !wanted.every((name) => unknownModels.includes(name)))
    return undefined;
  const names = wanted.join(" or ");
  const reason = `It cannot start: your Pi does not have ${names}.`;
  const next =
    model === "local"
      ? `Set routing.local in ${LOCAL_SETTINGS} to one that \`pi --list-models\` shows.`
      : "Name one that `pi --list-models` shows, or a role: strong, cheap or local.";

  const mayBeAdded =
    registersProviders() || [...texts.values()].some((text) => text.includes(".registerProvider("));
  if (mayBeAdded)
    return unknown("no-model", `It cannot start unless an extension adds ${names}.`, next);
  if (model === "local") return design("no-model", reason, next);
  // A Pi that nobody has set up, as in CI, lacks every provider of the team's own.
  const isSure =
    providers.includes(model.split("/")[0] ?? "") ||
    existsSync(path.join(agentFolder(), "models.json"));
  return (isSure ? broken : unknown)("no-model", reason, next);
}
