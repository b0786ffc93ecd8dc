// Chooses the model that a child runs on.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { assignment } from "../shared/lineage.ts";
import { type Persona, ROLES } from "./personas.ts";

export const modelRoles = (pi: ExtensionAPI): Record<string, string> =>
  assignment?.roles ?? Object(pi.getSettings()).harness ?? {};

/** Gives provider/id. `--model` would settle for a near match, so the exact one is looked up here. */
export function chooseModel(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  { name, model }: Persona,
): string {
  const isRole = model !== undefined && ROLES.includes(model);
  const wanted =
    (isRole ? modelRoles(pi)[model] : model) ||
    (ctx.model && `${ctx.model.provider}/${ctx.model.id}`);
  if (!wanted) throw new Error(`${name} has no model to run on. Choose one with /model.`);
  if (ctx.modelRegistry.getAvailable().some(({ provider, id }) => `${provider}/${id}` === wanted))
    return wanted;
  const place = isRole ? `harness.${model} in .pi/settings.json` : "the persona's model";
  throw new Error(
    `${name} needs ${wanted}, which Pi does not have. Log in to its provider, or change ${place}.`,
  );
}
